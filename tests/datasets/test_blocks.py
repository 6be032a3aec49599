"""Lines that are taken a block at a time are read as the csv module would read them."""

import csv
import io
import random

import pytest

from explorer.datasets.reader import grid, read, records
from explorer.datasets.reader.blocks import plain_columns
from explorer.datasets.reader.separators import separator_of
from explorer.engine.errors import InputError

TIDY = ["1", "2.5", "", "NA", "oak", "é", '"elm"', '"a,b"', '"""a"", b"']
CELLS = [*TIDY, '""', '""""', '"a\nb"', '5"', '"', '"a"b', '" a"', " x", "y ", "\t"]
LINES = ["", ",,", "a,b,c", "Title,,", "# a remark", "1,2", "1,2,3,4", "\xa0,\xa0,", "\0,1,2"]


def lines_of(rng, count):
    odd = rng.choice([0, 0.02, 0.2])
    for _ in range(count):
        cells = [rng.choice(CELLS if rng.random() < odd else TIDY) for _ in range(3)]
        yield rng.choice(LINES) if rng.random() < odd / 4 else ",".join(cells)


def test_a_block_is_cut_as_the_csv_module_cuts_it():
    taken = 0
    for rng in map(random.Random, range(1500)):
        end = rng.choice(["\n", "\r\n", "\r"])
        block = end.join(lines_of(rng, 3)) + end
        if columns := plain_columns(block, ",", 3):
            rows = csv.reader(io.StringIO(block, newline=""), skipinitialspace=True, strict=True)
            assert columns == ["\0".join(cells) for cells in zip(*rows, strict=True)], block
            taken += 1
    assert taken > 300


def test_blocks_change_no_table_note_or_refusal(monkeypatch):
    def outcome(data):
        try:
            return read(data).to_json()
        except InputError as error:
            return str(error)

    monkeypatch.setattr(records, "BLOCK", 30)
    monkeypatch.setattr(records, "SAMPLE_SIZE", 400)
    top = ["a,b,c", *(f"{i},{i % 7}.5,oak" for i in range(70))]
    files = ["\n".join([*top, *lines_of(random.Random(k), 60)]).encode() for k in range(40)]
    by_blocks = list(map(outcome, files))
    monkeypatch.setattr(grid, "plain_columns", lambda *_: None)
    assert by_blocks == list(map(outcome, files))


@pytest.mark.parametrize(
    ("text", "separator"),
    [
        ("1,5;2,5\n3,5;4,5", ";"),
        ("Trees, by height\nname\theight\noak, old\t1,5\nelm, old\t2,5", "\t"),
        ("1,a|b,2\n3,c|d,4", ","),
        ('name,note\noak,"a;b;c"\nelm,"d;e;f"', ","),
        ("first name,last name\nAda May,von Lee", ","),
        ("x y class\n1,5 2,5 a\n3,5 4 b", " "),
    ],
)
def test_the_separator_is_the_mark_that_gives_a_table(text, separator):
    assert separator_of(text.split("\n")) == separator
