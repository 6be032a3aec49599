"""The notebooks: they run, their checks help, and writing them loses nobody's work."""

import ast
import re
import subprocess
import sys

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

import explorer as ex
from explorer import teach
from explorer.cli import main
from explorer.teach import check, course, notebooks, plot, prepared, states, table

UNITS = list(course.units().values())
EXERCISES = {name: task for unit in UNITS for name, task in unit.exercises.items()}
every_unit = pytest.mark.parametrize("unit", UNITS, ids=lambda unit: unit.stem)


def read(unit, instructor=False):
    return nbformat.reads(notebooks.notebook(unit, instructor), 4)


def source(unit):
    return (notebooks.SOURCES / f"{unit.stem}.py").read_text(encoding="utf-8")


def verdicts(cells):
    checks = [cell for cell in cells if cell.cell_type == "code" and "check(" in cell.source]
    return [cell.outputs[-1].data["text/plain"] for cell in checks]


@every_unit
def test_it_runs_blank_with_hints_and_solved_with_praise(unit, tmp_path):
    book, solved = read(unit), read(unit, instructor=True).cells
    blank = list(book.cells)
    book.cells += [nbformat.v4.new_code_cell("%reset -f"), *solved]  # one kernel starts sooner
    for number, cell in enumerate(book.cells):
        cell.id = str(number)
    NotebookClient(book, timeout=120, resources={"metadata": {"path": tmp_path}}).execute()

    tasks = [unit.exercises[name] for name in re.findall(r'check\("(.+?)"', source(unit))]
    assert len(tasks) == len(unit.exercises) >= 2
    for task, before, after in zip(tasks, verdicts(blank), verdicts(solved), strict=True):
        assert before.startswith("✗") and task.hint in before and "three dots" in before
        assert after.startswith("✓") and task.praise in after
    outputs = [output for cell in book.cells for output in cell.get("outputs", ())]
    assert not [output for output in outputs if output.get("name") == "stderr"]
    views = [html for o in outputs if "<iframe" in (html := o.get("data", {}).get("text/html", ""))]
    assert views and all("<img" in view.split("</iframe>")[-1] for view in views)


@every_unit
def test_it_has_every_part_and_students_get_no_solutions(unit):
    student, instructor = ("\n".join(c.source for c in read(unit, i).cells) for i in (False, True))
    for part in (f"# {unit.number}. {unit.title}", "By the end", "Predict.", "Recap", "Sources."):
        assert part in student
    assert 15 <= int(re.search(r"About (\d+) minutes", student)[1]) <= 25
    for part in ("Timing:", "Misconceptions:", "# solution"):
        assert part in instructor and part not in student
    assert "{{" not in student and not re.search(r"prepared\b", student)


@every_unit
def test_it_uses_only_public_names_in_short_cells(unit):
    for node in ast.walk(ast.parse(source(unit))):
        if isinstance(node, ast.ImportFrom):
            assert node.module == "math" or {name.name for name in node.names} <= {*teach.__all__}
        if isinstance(node, ast.Attribute):
            assert not node.attr.startswith("_")
            assert getattr(node.value, "id", "") != "ex" or node.attr in ex.__all__
    cells = [cell.source for cell in read(unit).cells if cell.cell_type == "code"]
    assert max(len(list(filter(None, cell.splitlines()))) for cell in cells) <= 10


@every_unit
def test_the_code_in_a_notebook_builds_the_tours_state(unit):
    for variables, name in notebooks.PREPARED.findall(source(unit)):
        names, made = variables.split(", "), {"ex": ex}
        exec(states.code(name, names), made)
        for variable, wanted in zip(names, prepared(name), strict=True):
            assert repr(made[variable]) == repr(wanted)
            if isinstance(wanted, ex.Dataset):
                np.testing.assert_array_equal(made[variable].matrix, wanted.matrix)


def test_names_are_used_once():
    assert len(UNITS) == 11
    for names in ([n for u in UNITS for n in u.pages], [n for u in UNITS for n in u.exercises]):
        assert len(names) == len(set(names))


WRONG = [None, -77, "?", [1, 2], np.ones(3), np.nan, lambda *_: 1 / 0, lambda *_: -77, ex.Tree]


@pytest.mark.parametrize("name", EXERCISES)
def test_a_wrong_answer_gets_the_hint(name):
    task = EXERCISES[name]
    for answer in [*WRONG, ex.Tree(depth=1)]:
        verdict = check(name, answer)
        assert not verdict and task.hint in verdict.text
    for slip, why in task.slips:
        assert not check(name, slip) and why in check(name, slip).text


def test_a_check_names_the_case_that_fails_and_leaves_the_model_alone():
    assert (
        "Given 3, it returns 6, but should return 8" in check("most-leaves", lambda d: 2 * d).text
    )
    assert "ZeroDivisionError" in check("most-leaves", lambda d: d / 0).text
    assert "&lt;b&gt;" in check("most-leaves", lambda d: "<b>")._repr_html_()
    tree = ex.Tree(depth=2)
    assert check("small-tree", tree) and not tree.fitted


def test_charts_and_tables_keep_text_as_text():
    chart = plot([1, 2, 3], {"<a>": [1, np.nan, 3], "b": [0, 0, 0]}, across="R&D")
    assert "&lt;a&gt;" in chart.formats["image/svg+xml"]
    assert "nan" not in chart.formats["image/svg+xml"]
    assert "<td>&lt;b&gt;</td><td>0.333</td>" in table([["<b>", 1 / 3]]).formats["text/html"]
    assert "The first 50 of 344 rows" in table(ex.load("penguins")).formats["text/html"]
    with pytest.raises(ex.InputError, match="as many in each curve"):
        plot([1, 2], {"a": [1]})


def test_writing_again_keeps_edits_and_restores_what_is_missing(tmp_path, capsys):
    folder = tmp_path / "new" / "course"
    assert main(["lessons", str(folder)]) == 0
    assert len(list(folder.glob("*.ipynb"))) == len(list(folder.glob("instructor/*"))) == 11
    for path in folder.rglob("*.ipynb"):
        nbformat.validate(nbformat.read(path, 4))
    edited, lost = folder / "01-entropy.ipynb", folder / "06-boosting.ipynb"
    original = lost.read_bytes()
    edited.write_text("my work")
    lost.unlink()
    assert main(["lessons", str(folder)]) == 0
    assert edited.read_text() == "my work" and lost.read_bytes() == original
    assert "Left 21 existing notebooks untouched" in capsys.readouterr().out


def test_a_file_in_the_folders_place_is_refused(tmp_path, capsys):
    (tmp_path / "taken").write_text("mine")
    assert main(["lessons", str(tmp_path / "taken")]) == 2
    assert "Cannot make the folder" in capsys.readouterr().err
    assert (tmp_path / "taken").read_text() == "mine"


def test_the_command_line_starts_without_the_notebook_libraries():
    code = (
        "import sys, explorer.cli as c; c.parsers(); print({'jupytext', 'bokeh'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
