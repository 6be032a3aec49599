"""A recording as compact JSON. static/unpack.js is the other half."""

import base64
import json
from collections.abc import Callable, Collection, Mapping
from dataclasses import fields
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
from markupsafe import escape

from explorer.engine.arrays import Array
from explorer.engine.options import Option
from explorer.views.figures import drawn, name_of
from explorer.views.recording import Cases, Recording, Steps

_WHOLE = np.iinfo(np.uint8), np.iinfo(np.int16), np.iinfo(np.int32)


def pack(recording: Recording, known: Collection[str] = ()) -> dict[str, Any]:
    """Return the parts of a recording that are set, leaving out pictures that the browser has."""
    packed = {f.name: getattr(recording, f.name) for f in fields(recording)} | {
        "stage": _text(recording.stage),
        "narration": [_text(sentence) for sentence in recording.narration],
        "figures": {slot: name_of(picture) for slot, picture in recording.figures.items()},
        "pictures": {
            name_of(p): drawn(p) for p in recording.figures.values() if name_of(p) not in known
        },
        "tables": _each(recording.tables, partial(_each, convert=_column)),
        "props": _each(recording.props, partial(_each, convert=_plain)),
        "panels": _each(recording.panels, _text),
        "focus": _each(recording.focus, _plain),
        "switches": {name: Option.spell(value) for name, value in recording.switches.items()},
        "stops": _plain(recording.stops),
        "counter": list(recording.counter),
        "start": _plain(recording.start),
        "poster": "",
        "others": {name: pack(other) for name, other in recording.others.items()},
    }
    return {
        name: part
        for name, part in packed.items()
        if part or (part is not None and name in ("start", "only"))
    }


def dumps(message: Any) -> str:
    return json.dumps(message, separators=(",", ":"), allow_nan=False)


def _each(parts: Mapping[str, Any], convert: Callable[[Any], Any]) -> dict[str, Any]:
    return {name: _varying(part, convert) for name, part in parts.items()}


def _varying(value: Any, convert: Callable[[Any], Any]) -> Any:
    """Convert a value, or each value that it takes. One that comes again is sent once."""
    if isinstance(value, Steps):
        places: dict[Any, int] = {}
        distinct: list[Any] = []
        which = []
        for item in value.values.values():
            place = places.setdefault(item if isinstance(item, str) else id(item), len(places))
            if place == len(distinct):
                distinct.append(_varying(item, convert))
            which.append(place)
        return {"$": "steps", "at": list(map(int, value.values)), "which": which, "of": distinct}
    if isinstance(value, Cases):
        cases = {Option.spell(case): _varying(item, convert) for case, item in value.values.items()}
        default = _varying(value.default, convert)
        return {"$": "cases", "switch": value.switch, "of": cases, "default": default}
    return None if value is None else convert(value)


def _text(text: Any) -> str:
    return str(escape(text))


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not np.isfinite(value) else value


def _column(values: Any) -> Any:
    """Numbers go as bytes, words as codes; a cell may be a line's points, or an image."""
    if not isinstance(values, np.ndarray | list | tuple | range):
        return _plain(values)
    if isinstance(values, np.ndarray) and values.dtype.kind in "biuf":
        return _bytes(_narrow(values))
    cells: Any = values.tolist() if isinstance(values, np.ndarray) else values
    kinds = set(map(type, cells))
    if all(issubclass(kind, Real | np.bool_) for kind in kinds):
        return _bytes(_narrow(np.array(cells, dtype=float)))
    if all(issubclass(kind, str | None) for kind in kinds):
        codes: dict[str | None, int] = {}
        coded = np.array([codes.setdefault(cell, len(codes)) for cell in cells])
        return {"$": "words", "words": list(codes), "codes": _bytes(_narrow(coded))}
    return [_column(cell) for cell in cells]


def _narrow(numbers: Array) -> Array:
    """Return the numbers in the smallest type that draws the same."""
    if numbers.dtype == np.uint8:
        return numbers
    counting = numbers.dtype.kind in "biu"
    finite = numbers if counting else numbers[np.isfinite(numbers)]
    if not finite.size:
        return numbers.astype(np.float32)
    low, high = float(finite.min()), float(finite.max())
    whole = counting or (finite == np.rint(finite)).all()
    if whole and finite.size == numbers.size:
        for kind in _WHOLE:
            if kind.min <= low and high <= kind.max:
                return numbers.astype(kind.dtype)
    # Seven digits are too few for values that lie close together far from zero.
    size = max(-low, high)
    coarse = size > 2**24 or 0 < size < 1e-30 or (not whole and size > 100 * (high - low))
    return numbers.astype(np.float64 if coarse else np.float32)


def _bytes(numbers: Array) -> dict[str, Any]:
    data = base64.b64encode(numbers.tobytes()).decode()
    image = {"shape": numbers.shape} if numbers.ndim > 1 else {}
    return {"$": "bytes", "type": numbers.dtype.name, "data": data} | image
