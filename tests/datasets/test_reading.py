"""Files as people save them give the same table as a clean one, or a message with the cause."""

import re

import pandas as pd
import pytest

import explorer as ex
from explorer.datasets import read, read_text
from explorer.datasets.catalogue import TABLES
from explorer.engine.errors import InputError

CLEAN = (TABLES / "penguins.csv").read_text()
FRAME = pd.read_csv(TABLES / "penguins.csv")
ROWS = FRAME.astype(object).where(FRAME.notna(), None).values.tolist()
HEADER, *LINES = CLEAN.splitlines()


def inserted(at, *lines):
    return "\n".join([HEADER, *LINES[:at], *lines, *LINES[at:]])


def thousands(text, mark):
    return re.sub(r"\b([2-6])(\d\d[05])(?=[.,]0\b)", rf"\1{mark}\2", text)


EUROPEAN = FRAME.to_csv(index=False, sep=";", decimal=",")
SAVED = {
    "decimal commas": EUROPEAN,
    "thousands points": thousands(EUROPEAN, "."),
    "thousands points alone": thousands(EUROPEAN, ".").replace(",0;", ";"),
    "thousands spaces": thousands(EUROPEAN, "\xa0"),
    "thousands commas": thousands(FRAME.to_csv(index=False, quoting=1), ","),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "Mac line ends": CLEAN.replace("\n", "\r"),
    "double spacing": CLEAN.replace("\n", "\r\r\n"),
    "byte-order mark": "\ufeff" + CLEAN,
    "spaces": CLEAN.replace(",", " , "),
    "NULs": CLEAN.replace("Dream", "Dream\0"),
    "NA": FRAME.to_csv(index=False, na_rep="NA"),
    "question marks": FRAME.to_csv(index=False, na_rep=" ?"),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "title": "Penguins, by island\n\n" + CLEAN,
    "padded title": "Penguins,,,,,,,\n,,,,,,,\n" + CLEAN,
    "export details": "sep=,\nExported by:,Ann\nRows:,344\n" + CLEAN,
    "group names": ",bill,,body,,,,\n" + CLEAN,
    "units row": inserted(0, ",mm,mm,mm,g,,,"),
    "empty rows": inserted(100, "", ",,,,,,,", "   "),
    "second section": inserted(200, "", "Second season", HEADER),
    "padded second section": inserted(9, "Second season,,,,,,,", HEADER),
    "totals and source": CLEAN + "Total,15021.3,5865.7,68713,1437000,,,\nSource: Gorman, 2014\n",
    "a slip of case": CLEAN.replace("female", "Female", 1).replace("Dream", "Dream.", 1),
    "units": re.sub(r"(?m)^(\w+,[\d.]+)", r"\1 mm", CLEAN),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_resaved_file_reads_as_pandas_reads_the_clean_one(how):
    assert SAVED[how] != CLEAN
    table = read(SAVED[how].encode())
    assert table.names == list(FRAME)
    assert table.head(999) == ROWS


@pytest.mark.parametrize("name", ["penguins", "weather", "car", "house_votes", "auto_mpg", "sonar"])
def test_a_file_with_no_header_keeps_its_first_row(name):
    path = TABLES / f"{name}.csv"
    table = read_text(path.read_text().partition("\n")[2])
    assert table.head(9999) == read(path).head(9999)
    assert table.names[:2] == ["column 1", "column 2"]
    assert "no header" in table.notes[0]


@pytest.mark.parametrize("names", ["0,1,2", "2019,2020,kind", "400,410,kind"])
def test_numbers_can_be_names(names):
    assert read_text(names + "\n3.5,1,a\n2,7.5,b" * 5).names == names.split(",")


def test_the_user_can_say_whether_there_is_a_header():
    assert read_text("7,3\n1,2\n3,4", header=True).names == ["7", "3"]
    assert read_text("a,b\nc,d", header=False).head() == [["a", "b"], ["c", "d"]]


@pytest.mark.parametrize(
    ("encoding", "name", "label"),
    [
        ("cp1252", "größe", "café"),
        ("cp1252", "año", "niño"),
        ("cp1252", "temp °C", "µm"),
        ("cp1252", "price £", "città"),
        ("cp1252", "m²", "Sète"),
        ("utf-16", "気温", "雨"),
        ("utf-8", "µm", "°"),
    ],
)
def test_encodings(encoding, name, label):
    table = read(f"{name},kind\n1,{label}\n2,other\n".encode(encoding))
    assert (table.names[0], table.head(1)) == (name, [[1, label]])


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("cp1250", "płeć"), ("cp1251", "рост"), ("cp932", "気温、湿度"), ("mac-roman", "Chloë")],
)
def test_other_code_pages_are_read_when_named_and_never_misread_in_silence(encoding, name):
    content = f"{name},kind\n1,a\n2,b\n".encode(encoding)
    assert read(content, encoding=encoding).names[0] == name
    try:
        said = " ".join(read(content).notes)
    except InputError as error:
        said = str(error)
    assert "set the encoding" in said


def test_one_late_accent_decides_the_encoding():
    assert read((CLEAN + "\n".join(LINES * 20) + "é").encode())["species"].cells()[-1][-1] == "é"


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["None", "Mild", "NA", "?"], ["None", "Mild", None, None]),
        (["None", "1", "2"], ["None", "1", "2"]),
        (["None", "1.5", "2.5", "-"], [None, 1.5, 2.5, None]),
        (["Na", "K", "-"], ["Na", "K", "-"]),
        (["2", "4", "more"], ["2", "4", "more"]),
        (["2WD", "4WD"], ["2WD", "4WD"]),
        (["1_1", "1_2"], ["1_1", "1_2"]),
        (["AA", "Aa", "MBps", "Mbps"], ["AA", "Aa", "MBps", "Mbps"]),
        (["no", "Yes", "yes", "NO", "yes", "ｙｅｓ."], ["no", "yes", "yes", "no", "yes", "yes"]),
        (["$1,200.50", "-$4", "($3)"], [1200.5, -4, -3]),
        (["12%", "1.5 %"], [12, 1.5]),
        (["−1e3", "１２", "#DIV/0!"], [-1000, 12, None]),
        (["1.234", "2.345"], [1.234, 2.345]),
        (["e\u0301", "é"], ["é", "é"]),
    ],
)
def test_cells(cells, expected):
    table = read_text("v,kind\n" + "".join(f'"{cell}",a\n' for cell in cells))
    assert table["v"].cells().tolist() == expected


def test_odd_names_stay_as_typed():
    table = read_text('R&D <b>,<5,in\\,pipe 3",$x$,{a|b},x,x\n1,2,3,4,5,6,7,<5\n2,3,4,5,6,7,8,in\\')
    assert table.names == ["R&D <b>", "<5", "in\\", 'pipe 3"', "$x$", "{a|b}", "x", "x (column 8)"]
    assert table.dataset().y.tolist() == ["<5", "in\\"]


def test_notes_say_what_was_done():
    table = read_text("Trial\nx;kind\n1,5;a\nNA;b\n\nMore\nx;kind\n2,5;?\n")
    assert table.dataset().notes == (
        "Skipped line 1, above the table.",
        "Skipped lines 6 and 7: headings, remarks or totals, not data.",
        "Read commas in numbers as decimal marks.",
        "Read 'NA' and '?' as missing, in 2 cells.",
        "Dropped 1 row with no value for 'kind'.",
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (" \n,,\n", "empty"),
        ("x,y\n", "no rows"),
        ("x\nNew York\n", "Only one column"),
        ("x,y\n1,\n2,\n", "two columns with values"),
        ("x,y\n1,a\n\n2,5,b\n3,a\n", "Line 4 has 3 cells.*column 3 holds 'b'"),
        ("x,y,z\n1,2,a\n3,b\n4,5,a\n", "Line 3 stops at column 2"),
        ("x,y,z\n1,2,a\n3;4;b\n4,5,a\n", "Line 3 stops at column 1"),
        ('x,y\n1,a\n2,"b\n3,c\n', "from line 3 on has a quotation mark"),
        ("x;y\n7;a\n1.234;b\n", "Line 3, column 'x': '1.234' may be 1234"),
        ("x\ty\n1,234\ta\n", "Line 2, column 'x': '1,234' may be 1234"),
        ("x\ty\n950\ta\n1.250\tb\n", "Line 3, column 'x': '1.250' may be 1250"),
        ("x,y\n1.5,a\n2.5,b\nabout 3,a\n", "Line 4, column 'x': 'about 3' is not a number"),
        ("x;y\n1.5;a\n2,5;b\n3,5;a\n", "Line 2, column 'x': '1.5' is not a number"),
        ("x,y\n1.5 kg,a\n2 kg,b\n300 g,a\n", "Line 4, column 'x': '300 g'"),
        ("x,y\n1,a\n-inf,b\n", "Line 3, column 'x': '-inf'"),
        ('x,z,y\n1.125,"1,5",a\n', "Line 2, column 'x': '1.125' may be"),
        ("x,y\n1,a\n1e999,b\n", "Line 3, column 'x': '1e999'"),
        ("% by Ann\n\n@RELATION lenses\n@data\na,b\n", "ARFF"),
        ('[{"x": 1, "y": 2}]', "JSON"),
        ("<!DOCTYPE html><p>a, b", "HTML"),
    ],
)
def test_a_refusal_names_the_cause(text, cause):
    for reader, source in ((read_text, text), (read, text.encode())):
        with pytest.raises(InputError, match=cause):
            reader(source).dataset()


def test_the_user_can_settle_the_decimal_mark():
    assert read_text("x;y\n1.234;a", decimal="point").head() == [[1.234, "a"]]
    assert read_text("x;y\n1.234;a", decimal="comma").head() == [[1234, "a"]]


def test_other_formats_are_refused_by_name(tmp_path):
    with pytest.raises(InputError, match="Parquet"):
        read(b"x,y\n1,2", name="table.PARQUET")
    with pytest.raises(InputError, match="neither text nor a workbook"):
        read(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    with pytest.raises(InputError, match="Cannot read"):
        read(tmp_path)


def test_a_dataframe_keeps_its_types():
    assert read(FRAME).head(999) == ROWS
    frame = pd.DataFrame(
        {
            "count": pd.array([1, None, 3], dtype="Int64"),
            "code": pd.Categorical([7, 8, None]),
            "text": [" 1.5", None, "2"],
            "sold": [True, False, True],
        }
    )
    data = read(frame).dataset()
    assert [feature.categories for feature in data.features] == [None, (7, 8), None]
    assert read(frame).head(2) == [[1, 7, 1.5, True], [None, 8, None, False]]
    assert data.y.dtype == bool


@pytest.mark.parametrize("codes", [["02139", "10027"], ["9007199254740992", "9007199254740993"]])
def test_codes_keep_every_digit(codes):
    data = ex.load(f"code,y\n{codes[0]},a\n{codes[1]},b\n".encode())
    assert data.X[:, 0].tolist() == codes
    assert "looks like a code" in data.notes[0]


@pytest.mark.parametrize(("last", "rows"), [("15,30.5", 5), (",30.5", 5), ("15,30", 6)])
def test_a_last_row_of_sums_is_skipped_even_with_no_label(last, rows):
    assert len(ex.load(f"x,y\n1,2\n2,4\n3,6\n4,8\n5,10.5\n{last}\n".encode())) == rows


@pytest.mark.parametrize(
    ("y", "task"),
    [([120, 950, 400, 310], "regression"), ([0, 100, 0, 100], "classification")],
)
def test_a_file_and_arrays_give_the_same_task(y, task):
    text = "x,y\n" + "".join(f"{i}.5,{value}\n" for i, value in enumerate(y))
    assert ex.load(text.encode()).task == ex.Dataset.of([[0]] * 4, y).task == task


def test_spaces_part_the_cells_where_nothing_else_does():
    table = read_text('"home town" "age" "y"\n"New York"  71 "a"\n"Oslo" 8 "b"\n')
    assert (table.names, table.head(1)) == (["home town", "age", "y"], [["New York", 71, "a"]])


BODY = "water,light,grew\n1,5,yes\n2,6,no\n3,7,yes\n4,8,no\n"


@pytest.mark.parametrize(
    "title", ["Plant growth, Class 7b, March 2024", "Bean trial,Mrs Okoro,Biology"]
)
def test_a_title_as_wide_as_the_table_is_skipped(title):
    table = read_text(f"{title}\n{BODY}")
    assert (table.names, len(table)) == (["water", "light", "grew"], 4)


def test_a_dated_title_over_a_short_table_of_words_is_skipped():
    table = read_text("Beans, Class 7b, March 2024\nwater,light,grew\nlots,sun,yes\nno,shade,no\n")
    assert table.names == ["water", "light", "grew"]


def test_a_first_row_of_dashes_is_no_header():
    assert len(read_text("Ann,-,-,absent\nBo,1,2,pass\nCy,2,2,fail\nDi,3,4,pass\n")) == 4


def test_names_over_units_are_no_title():
    table = read_text("Plant height,Leaf mass,Grew in 2024\ncm,grams,yes/no\n1,5,a\n2,6,b\n3,7,a\n")
    assert (table.names[0], len(table)) == ("Plant height", 3)


def test_the_header_row_can_be_chosen():
    text = f"a,b,c\n\n{BODY}"
    table = read_text(text, header_row=3)
    assert (table.names, len(table)) == (["water", "light", "grew"], 4)
    assert list(table.outset.items())[:2] == [(1, "a, b, c"), (3, "water, light, grew")]
    for how, cause in [({"header_row": 2}, "Line 2 is empty"), ({"header_row": 0}, "at least 1")]:
        with pytest.raises(InputError, match=cause):
            read_text(text, **how)


@pytest.mark.parametrize("first", ["Ann,-,-,absent", "Ann,none,none,absent", "Ann,ill,ill,absent"])
def test_a_first_row_with_no_numbers_is_data(first):
    table = read_text(f"name,p,q,result\n{first}\nBo,1.5,2,pass\nCy,2.5,3,fail\nDi,3.5,4,pass\n")
    assert [row[0] for row in table.head()] == ["Ann", "Bo", "Cy", "Di"]


@pytest.mark.parametrize(
    ("cells", "kind"), [("1 year/2 years/3 years", "number"), ("1 year/2 years/long", "category")]
)
def test_a_note_on_units_agrees_with_the_kind(cells, kind):
    table = read_text("age,y\n" + "".join(f"{cell},a\n" for cell in cells.split("/")))
    for kinds, wanted in [
        ({}, kind),
        ({"age": "category"}, "category"),
        ({"age": "number"}, "number"),
    ]:
        data = table.dataset(kinds=kinds)
        assert data.features[0].kind == wanted
        assert any("without the unit" in note for note in data.notes) == (wanted == "number")
