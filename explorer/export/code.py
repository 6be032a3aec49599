"""A model as a Python module that needs nothing but the standard library."""

import inspect
from dataclasses import fields

from explorer.engine.table import reading
from explorer.export.labels import visible
from explorer.export.program import PythonProgram, function, literal
from explorer.export.subject import Subject

# No user's text goes in the first two lines, where Python would obey a "coding:" in a comment.
OPENING = '''"""A model from Forest Explorer.

Call predict(row) with a dict of features by name, or a list in the order of FEATURES.
Values are read as the training rows were, so they may be text, such as a csv.DictReader gives.
None, NaN and empty text count as missing, and so does a category that the model has not seen.
A missing number fails every comparison, so "not x < 3" reads "x is at least 3, or missing".
"""
'''

READ = '''
def read(row):
    """Return a row as a dict: numbers (NaN if missing), categories, and places in an order."""
    if not hasattr(row, "keys"):
        row = dict(zip(FEATURES, row, strict=True))
    values = {}
    for name, column in COLUMNS.items():
        keys = [name] if name in row else [k for k in row.keys() if bare_name(k) == bare_name(name)]
        if len(keys) != 1:
            raise KeyError(name)
        try:
            value = column.read(row[keys[0]])
        except (TypeError, ValueError) as error:
            raise ValueError(f"Cannot read {name!r}: {error}.") from None
        if not column.numeric:
            value = None if math.isnan(value) else column.categories[int(value)]
        values[name] = value
    return values


def place(name, category):
    """Return where a category stands in its feature's order, counting from 0."""
    return COLUMNS[name].codes[category]
'''


def code(subject: Subject) -> str:
    data = subject.data
    program = PythonProgram(data, [f"row[{name!r}]" for name in data.names])
    imports, reader = _reader()
    lines = [OPENING, imports, "", f"# {visible(subject.title)}"]
    lines += [*[f"# {visible(data.caveat)}"] * bool(data.caveat), "FEATURES = {"]
    lines += [f"    {feature.name!r}: {feature.kind!r}," for feature in data.features]
    lines += ["}"]
    if data.classes is not None:
        lines += [f"CLASSES = [{', '.join(map(literal, data.classes.tolist()))}]"]
    whole = function("predict", ["row = read(row)", *subject.form.code(subject, program, "")])
    helpers = [READ, *program.helpers, reader]
    columns = [f"    {feature.name!r}: {_reading(feature)}," for feature in data.features]
    helpers.append("\n".join(["COLUMNS = {", *columns, "}"]))
    parts = ["\n".join(lines), whole, *program.definitions, *map(str.strip, helpers)]
    return "\n\n\n".join(parts) + "\n"


def _reader() -> tuple[str, str]:
    """Return the imports and the rest of the engine's own file that reads a cell."""
    source = inspect.getsource(reading).split('"""\n\n', 1)[1]
    imports, _, rest = source.partition("\n\n")
    return imports, f"# The rest reads a cell, whatever its spelling or its type.\n\n{rest}"


def _reading(feature: reading.Reading) -> str:
    values = ((field, getattr(feature, field.name)) for field in fields(reading.Reading))
    given = [f"{field.name}={literal(value)}" for field, value in values if value != field.default]
    return f"Reading({', '.join(given)})"
