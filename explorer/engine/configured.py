"""The base of every layer: an object that is its settings, as scikit-learn expects."""

from dataclasses import dataclass, fields
from functools import cache
from inspect import get_annotations
from typing import Any, Self

import numpy as np

from explorer.engine.errors import InputError
from explorer.engine.habits import no_such_setting
from explorer.engine.options import Option


@dataclass(repr=False, eq=False)
class Configured:
    """A dataclass of settings that checks them, and prints as the code that builds it."""

    def __new__(cls, *_: Any, **given: Any) -> Self:
        # A subclass with an __init__ of its own may take anything.
        if given and "__dataclass_fields__" in vars(
            next(c for c in cls.__mro__ if "__init__" in vars(c))
        ):
            settings = [f.name for f in fields(cls)]
            for name in (name for name in given if name not in settings):
                raise no_such_setting(cls.__name__, name, settings)
        return super().__new__(cls)

    def __post_init__(self) -> None:
        self.check()

    @classmethod
    @cache
    def options(cls) -> dict[str, Option]:
        return {f.name: f.metadata["option"] for f in fields(cls) if f.metadata}

    def check(self) -> None:
        """Refuse settings that make no sense, alone or together."""
        for name, option in self.options().items():
            vars(self)[name] = option.check(name, getattr(self, name))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the settings by name; with `deep`, those of the parts too, as `part__name`."""
        params = {f.name: getattr(self, f.name) for f in fields(self)}
        for name, part in list(params.items()):
            if deep and isinstance(part, Configured):
                params |= {f"{name}__{key}": value for key, value in part.get_params().items()}
        return params

    def set_params(self, **params: Any) -> Self:
        """Change settings, named as in `get_params`. If one is refused, none changes."""
        vars(self).update(self._with(params).get_params(deep=False))
        return self

    def _with(self, params: dict[str, Any]) -> Self:
        own = self.get_params(deep=False)
        inner: dict[str, dict[str, Any]] = {}
        for key, value in params.items():
            name, _, rest = key.partition("__")
            if name not in own:
                raise no_such_setting(type(self).__name__, name, own)
            if rest:
                inner.setdefault(name, {})[rest] = value
            else:
                own[name] = value
        for name, changes in inner.items():
            if not isinstance(own[name], Configured):
                raise InputError(f"{name} is {own[name]!r}, which has no settings to change.")
            own[name] = own[name]._with(changes)
        return type(self)(**own)

    def python(self, prefix: str = "") -> str:
        """Return Python that builds this object, with `prefix` ("ex.") before each class."""
        arguments = []
        # The class's own settings come first, then those that it inherits.
        names = [name for cls in type(self).__mro__ for name in get_annotations(cls)]
        for f in sorted(fields(self), key=lambda f: (bool(f.kw_only), names.index(f.name))):
            value = getattr(self, f.name)
            nested = isinstance(value, Configured)
            with np.printoptions(legacy="1.25"):  # 1 for np.int64(1), as in class weights
                text = value.python(prefix) if nested else repr(value)
            if nested and not f.kw_only:
                arguments.append(text)
            elif nested or np.any(value != f.default):
                arguments.append(f"{f.name}={text}")
        ours = type(self).__module__.startswith("explorer.")
        return f"{prefix * ours}{type(self).__name__}({', '.join(arguments)})"

    def __repr__(self) -> str:
        return self.python()
