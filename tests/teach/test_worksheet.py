"""Each problem is solved here from its printed words alone, as a student would solve it."""

import re
from math import log2, sqrt

import pytest

from explorer.cli import main
from explorer.teach.problems import problems
from explorer.teach.worksheet import worksheet


def entropy(counts):
    """With the logarithms as the sheet prints them."""
    n = sum(counts)
    return sum(c / n * (round(log2(n), 3) - round(log2(c), 3)) for c in counts if c)


def holds(question, row):
    name, sign, threshold = str(question).split()
    assert row[name] != float(threshold)
    return (row[name] > float(threshold)) == (sign == "≥")


def new_row(words):
    return {name: int(value) for name, value in re.findall(r"(\w) = (\d+)", words)}


def an_entropy(words, _):
    return [f"{entropy([int(c) for c in re.findall(r'([0-9]+) of class', words)]):.2f}"]


def the_best_split(_, table, __):
    (_, *x), (_, *y) = table

    def cost(labels):
        return len(labels) / 8 * entropy([labels.count("A"), labels.count("B")])

    gains = sorted((cost(y) - cost(y[:i]) - cost(y[i:]), i) for i in range(1, 8))
    (second, _), (gain, i) = gains[-2:]
    assert gain > second + 0.01
    return [f"x ≥ {(x[i - 1] + x[i]) / 2:g}", f"{gain:.2f}"]


def through_a_fern(_, questions, cells, words):
    (_, *asked), (_, *worths) = questions
    cell = sum(w for q, w in zip(asked, worths, strict=True) if holds(q, new_row(words)))
    a, b = cells[1][cell + 1], cells[2][cell + 1]
    assert a != b
    return [str(cell), "A" if a > b else "B"]


def down_a_trunk(_, table, words):
    for level, *claims in list(zip(*table, strict=True))[1:]:
        a, b = (holds(claim, new_row(words)) for claim in claims)
        if a != b:
            return [str(level), "A" if a else "B"]
    return None


def a_hoeffding_decision(words, table, _):
    n, tau, log = (
        float(re.search(rf"{name} ([\d,.]*\d)", words)[1].replace(",", ""))
        for name in ("n =", "τ =", "≈")
    )
    _, second, best = sorted(map(float, table[1][1:]))
    epsilon, gap = round(sqrt(log / (2 * n)), 2), round(best - second, 2)
    assert gap != epsilon != tau
    verdict = (
        "split, by the bound" if gap > epsilon else "split, on a tie" if epsilon < tau else "wait"
    )
    return [f"{epsilon:.2f}", f"{gap:.2f}", verdict]


def a_value_in_bits(words, table, _):
    value = int(re.search(r"bucket of (\d+)", words)[1])
    bucket = sum(value >= float(edge) for edge in table[0][1:])
    return [str(bucket), f"{bucket:03b}", f"{bucket ^ bucket >> 1:03b}"]


SOLVERS = an_entropy, the_best_split, through_a_fern, down_a_trunk
SOLVERS += a_hoeffding_decision, a_value_in_bits


def test_the_key_agrees_with_a_student_on_a_hundred_different_sheets():
    sheets = [problems(seed) for seed in range(100)]
    for sheet in sheets:
        for solve, problem in zip(SOLVERS, sheet, strict=True):
            assert solve(*problem.given) == list(problem.blanks.values()), problem
    for same_kind in zip(*sheets, strict=True):
        assert len({repr(problem.given) for problem in same_kind}) > 70
    assert len({sheet[4].blanks["decision"] for sheet in sheets}) == 3


def test_the_command_writes_a_sheet_with_no_answers_and_its_key(tmp_path):
    assert main(["worksheet", "--seed", "5", "-o", str(tmp_path / "week 1.html")]) == 0
    sheet, key = ((tmp_path / f"week 1{end}.html").read_text("utf-8") for end in ("", "-key"))
    assert (sheet, key) == worksheet(5) != worksheet(6)
    answers = [answer for problem in problems(5) for answer in problem.blanks.values()]
    assert re.findall("<b>(.*?)</b>", key) == answers
    assert set(re.findall("<b>(.*?)</b>", sheet)) == {""} and 'class="working"' not in sheet


@pytest.mark.parametrize(
    ("seed", "name", "cause"),
    [
        ("-1", "a.html", "--seed must be"),
        ("1", "a.pdf", ".html"),
        ("1", "no/a.html", "Cannot write"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(seed, name, cause, tmp_path, capsys):
    assert main(["worksheet", "--seed", seed, "-o", str(tmp_path / name)]) == 2
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
