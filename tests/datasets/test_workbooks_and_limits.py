import io
import zipfile
from dataclasses import replace

import openpyxl
import pytest

from explorer.datasets import APP_LIMITS, Table, load, read, read_text
from explorer.engine.errors import InputError

ROWS = [["x", "sold", "kind"], [1.234, True, "a"], ["#N/A", False, "b"], [3, True, "a"]]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_the_first_sheet_with_a_table_is_read():
    data = workbook(About=[["Read me"]], Trial=[[], ["Title"], *ROWS], Other=[["p", "q"], [1, 2]])
    table = read(data)
    assert table.head() == [[1.234, "TRUE", "a"], [None, "FALSE", "b"], [3, "TRUE", "a"]]
    assert table.notes[:2] == (
        "Read the sheet 'Trial', and not 'About', 'Other'.",
        "Skipped line 2, above the table.",
    )
    assert read(data, sheet="Other").names == ["p", "q"]
    with pytest.raises(InputError, match="no sheet 'Third'"):
        read(data, sheet="Third")


def test_typed_commas_do_not_change_a_workbooks_own_numbers():
    assert read(workbook(A=[["x", "y"], [1.234, "2,5"]])).head() == [[1.234, 2.5]]
    assert read(workbook(A=[["x", "y"], ["3.750", "2,5"]])).head() == [[3750, 2.5]]


@pytest.mark.parametrize("sheet", [[], [["x"], [1]]])
def test_a_workbook_with_no_table(sheet):
    with pytest.raises(InputError, match="no sheet with a table"):
        read(workbook(A=sheet))


def test_a_damaged_workbook_is_read_whole_or_refused():
    data = workbook(A=ROWS)
    refused = 0
    for at in range(4, len(data), 23):
        for damaged in (data[:at], data[:at] + b"\xff\x7f" + data[at + 2 :]):
            try:
                assert read(damaged).head() == read(data).head()
            except InputError:
                refused += 1
    assert refused > len(data) // 23


def test_a_workbook_is_judged_by_its_unpacked_size():
    file = io.BytesIO(workbook(A=ROWS))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", b" " * 26_000_000)
    assert len(file.getvalue()) < 100_000
    with pytest.raises(InputError, match=r"Unpacked, the workbook is 26\.1 MB.*limit of 25 MB"):
        read(file.getvalue(), limits=APP_LIMITS)


def test_a_far_off_cell_is_refused_before_its_rectangle_is_built():
    with pytest.raises(InputError, match="column XFD and row 5,004"):
        read(workbook(A=[*ROWS, *[[]] * 4999, {"XFD": 1}]), limits=APP_LIMITS)


def test_the_size_limits(tmp_path):
    with pytest.raises(InputError, match=r"25\.1 MB, over the limit of 25 MB\. The command line"):
        read(bytes(25_000_001), limits=APP_LIMITS)
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(500_000_001)
    with pytest.raises(InputError, match="limit of 500 MB"):
        load(tmp_path / "big.csv")


def test_the_row_limit_is_exact():
    limits = replace(APP_LIMITS, rows=200)
    text = "Title\nx,y\n" + "1,a\n\n" * 200
    assert len(read_text(text, limits=limits)) == 200
    for more in ("2,b", "2,b\n" * 99_999 + '"never reached'):
        with pytest.raises(InputError, match="limit of 200 rows"):
            read_text(text + more, limits=limits)
    with pytest.raises(InputError, match="limit of 200 rows"):
        Table.from_json(read_text(text + "2,b").to_json(), limits)


def test_the_column_and_class_limits_hold_in_the_app_only():
    def wide(columns):
        return {f"c{j}": [0.5, 1.5] for j in range(columns)}

    def varied(classes):
        return {"x": [0.5] * 3 * classes, "kind": [f"k{i}" for i in range(classes)] * 3}

    assert len(load(wide(500), limits=APP_LIMITS).features) == 499
    assert len(load(varied(50), limits=APP_LIMITS).classes) == 50
    for source, cause in ((wide(501), "501 columns"), (varied(51), "51 classes")):
        assert len(load(source))
        with pytest.raises(InputError, match=cause):
            load(source, limits=APP_LIMITS)
    with pytest.raises(InputError, match="501 columns"):
        read_text(",".join(wide(501)) + "\n1" + ",1" * 500, limits=APP_LIMITS)


def test_a_cell_merged_down_fills_its_rows():
    book = openpyxl.Workbook()
    for row in [
        [],
        ["id", "size", None, "kind"],
        [None, "w", "h"],
        [7, 1, 2, "a"],
        [8, 3, 4],
        [9, 5, 6],
    ]:
        book.active.append([None, *row])
    for cells in ("B2:B3", "C2:D2", "E2:E3", "E4:E5"):
        book.active.merge_cells(cells)
    book.save(file := io.BytesIO())
    table = read(file.getvalue())
    assert table.names == ["id", "w", "h", "kind"]
    assert table.head() == [[7, 1, 2, "a"], [8, 3, 4, "a"], [9, 5, 6, None]]


def test_a_formula_with_no_stored_value_gets_a_note():
    table = read(workbook(A=[["x", "twice", "y"], [1, "=A2*2", "a"], [2, "=A3*2", "b"]]))
    assert "2 formulas with no stored value as missing, from cell B2" in table.notes[0]


@pytest.mark.parametrize(
    ("value", "form"), [(-1e15, "yyyy-mm-dd"), (1e17, "[h]:mm:ss"), (3e6, "mm-dd-yy")]
)
def test_an_impossible_time_is_refused_by_its_cell(value, form):
    book = openpyxl.Workbook()
    for row in [["cost", "when"], [1e17, value], [2, 3]]:
        book.active.append(row)
    book.active["A2"].number_format = '#,##0 "dollars";[Red]0'
    book.active["B2"].number_format = form
    book.save(file := io.BytesIO())
    with pytest.raises(InputError, match="Cell B2 is formatted as a date or a time"):
        read(file.getvalue())


def test_one_long_text_in_many_cells_is_refused_before_it_is_copied():
    cell = '<c t="s"><v>0</v></c>'
    rows = f"<row>{cell * 16}</row>" * 1000
    parts = {
        "xl/sharedStrings.xml": f"<sst><si><t>{'a' * 32_000}</t></si></sst>",
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
    }
    plain = zipfile.ZipFile(io.BytesIO(workbook(A=ROWS)))
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name in {*plain.namelist(), *parts}:
            archive.writestr(name, parts.get(name) or plain.read(name))
    with pytest.raises(InputError, match="the sheet's text is 512 MB, over the limit of 25 MB"):
        read(file.getvalue())
