"""A table's long names, shortened so that two which differ anywhere still do."""

from functools import lru_cache

from explorer.engine.question import Question
from explorer.engine.table.dataset import Dataset
from explorer.story.text import shortened

_shortened = lru_cache(maxsize=32)(shortened)


def column_name(data: Dataset, name: str, most: int) -> str:
    """Return one of the table's column names in at most so many letters."""
    return name if len(name) <= most else _shortened(tuple(data.names), most)[name]


def class_name(data: Dataset, label: str, most: int) -> str:
    """Return a class's label in at most so many letters. A predicted number stays whole."""
    if len(label) <= most or data.classes is None:
        return label
    return _shortened(tuple(map(str, data.classes)), most).get(label, label)


def in_short(text: str, question: Question, most: int) -> str:
    """Return words about a question, with the name of each column that it reads shortened."""
    data = question.pivot.data
    read = data.names if question.column is None else [data.names[question.column]]
    for name in sorted((name for name in read if len(name) > most), key=len, reverse=True):
        if name in text:
            text = text.replace(name, column_name(data, name, most))
    return text
