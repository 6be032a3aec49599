"""Fit a model, and print its rules and its errors."""

import argparse
import json
from itertools import islice
from typing import Any

from explorer.cli import training
from explorer.cli.flags import add_options, parsed
from explorer.cli.progress import working
from explorer.engine.wording import amount, number, percent
from explorer.export import OPTIONS, Settings
from explorer.export.forms import subject_of
from explorer.export.labels import visible
from explorer.export.rules import heading, rules
from explorer.export.subject import Subject
from explorer.forms import form_of

SHOWN = {
    "member": OPTIONS["member"].but(help="Print one member of a forest, counting from 0."),
    "levels": OPTIONS["levels"].but(
        help="How many levels of questions to print. auto prints a model of up to 100 questions "
        "whole, and the top of a larger one."
    ),
}
SHORT, TOP_LEVELS = 100, 4
ERRORS = {"test_error": "Test", "oob_error": "Out-of-bag"}


def add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="Print a summary as JSON instead.")
    add_options(parser, "rules", SHOWN)
    training.add_flags(parser)


def run(args: argparse.Namespace) -> None:
    settings = Settings.of(parsed(args, SHOWN))
    trained = training.trained(args)
    subject = subject_of(trained.model, settings)
    with working("Scoring"):
        facts = summary(trained)
        first = (
            "Test-then-train" if trained.stream else "This table's" if args.model else "Training"
        )
        lines = [] if args.json else [*_rules(subject), "", *_scores(facts, first)]
    if args.json:
        print(json.dumps(facts, indent=2, default=str))
        return
    notes = [f"Note: {note}" for note in facts["notes"]]
    for line in [*notes, *[""] * bool(notes), *lines]:
        print(visible(line))


def summary(trained: training.Trained) -> dict[str, Any]:
    model, train, test = trained.model, trained.train, trained.test
    return {
        "data": train.name,
        "rows": model.rows if trained.stream else len(train),
        "test_rows": len(test),
        "target": train.target,
        "task": train.task,
        "classes": None if train.classes is None else train.classes.tolist(),
        "features": [{"name": feature.name, "kind": feature.kind} for feature in train.features],
        "model": repr(model),
        "questions": model.size,
        "train_error": 1 - model.accuracy if trained.stream else model.error(train),
        "test_error": model.error(test) if len(test) else None,
        "oob_error": model.oob_error,
        "root": _root(trained),
        "notes": list(train.notes),
    }


def _root(trained: training.Trained) -> dict[str, Any] | None:
    model, form = trained.model, form_of(trained.model)
    if not (form.root and model.size and trained.recipe["pivot"] in ("axis", "multiway")):
        return None
    root = form.root(model)
    question = root.question
    return {
        "feature": trained.train.names[question.column],
        "threshold": question.threshold if question.breaks and not question.ordered else None,
        "gain": root.gain,
        "branches": question.labels,
    }


def _rules(subject: Subject) -> list[str]:
    top = heading(subject)
    if subject.settings.levels != "auto" or subject.model.size <= SHORT:
        return rules(subject).splitlines()
    if subject.form.has_members:
        return [*top, "Add --member 0 for the first member's rules, or --levels all for all."]
    subject.settings.levels = TOP_LEVELS
    return [
        *top,
        *islice(subject.form.rules(subject), SHORT),
        "… Add --levels all for the whole model.",
    ]


def _scores(facts: dict[str, Any], first: str) -> list[str]:
    held_out = f", {facts['test_rows']:,} more held out" * bool(facts["test_rows"])
    lines = [
        f"{amount(facts['rows'], 'row')}{held_out}; {amount(len(facts['features']), 'feature')}; "
        f"{amount(facts['questions'], 'question')}"
    ]
    for key, name in ({"train_error": first} | ERRORS).items():
        if (error := facts[key]) is not None:
            if facts["classes"] is None:
                lines.append(f"{name} mean squared error: {number(error, 4)}")
            else:
                lines.append(f"{name} error: {percent(error)}")
    return lines
