"""The command's options, in groups. Each is named as the library's keyword is."""

from collections.abc import Callable
from typing import Any, TypeAlias

import click

Decorator: TypeAlias = Callable[[Callable[..., Any]], Callable[..., Any]]


def _costs(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> Any:
    costs: dict[str, str] = {}
    for text in given:
        name, equals, cost = text.rpartition("=")
        if not equals:
            raise click.BadParameter(f"{text!r} is not NAME=NUMBER")
        if costs.setdefault(name, cost) != cost:
            raise click.BadParameter(f"{name!r} is given two different costs")
    return costs


def _delimiter(_context: click.Context, _option: click.Parameter, given: str | None) -> str | None:
    return "\t" if given in ("tab", r"\t") else given


def _repeated(name: str, metavar: str, help: str) -> Decorator:
    return click.option(name, metavar=metavar, multiple=True, help=f"{help} Repeatable.")


TABLE: list[Decorator] = [
    click.argument("table"),
    click.option("--decision", metavar="COL", help="The decision column; by default the last."),
    click.option("--no-decision", is_flag=True, help="The table has no decision column."),
    click.option("--id", metavar="COL", help="The column that names the rows."),
    _repeated("--ignore", "COL", "A column to leave out."),
    click.option(
        "--header/--no-header",
        default=None,
        help="Whether the first row names the columns. If not, they become a1, a2, ...",
    ),
    _repeated("--missing", "TEXT", "What marks a gap, in place of ?, NA, N/A and NaN."),
    click.option(
        "--case",
        type=click.Choice(["keep", "fold"]),
        help="Whether values that differ only in letter case are two or one.",
    ),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
    click.option("--delimiter", metavar="CHAR", callback=_delimiter, help="Such as ; or tab."),
    click.option("--encoding", metavar="NAME", help="Such as cp1250; found if it is a common one."),
]
RELATION: list[Decorator] = [
    click.option("--relation", metavar="NAME", help="How rows are compared: equality.")
]
MODEL: list[Decorator] = [
    *RELATION,
    click.option(
        "--preserve",
        metavar="NAME",
        help="What a reduct keeps: positive-region (the default), generalized-decision, "
        "distribution, max-distribution, decision-pairs, or indiscernibility (the default without "
        "a decision).",
    ),
]
LIMITS: list[Decorator] = [
    click.option(
        "--time-limit", type=float, metavar="SECONDS", help="Stop then, with the best so far."
    ),
    click.option("--jobs", type=int, metavar="N", help="Threads; by default one for each core."),
]
COSTS: list[Decorator] = [
    click.option(
        "--cost",
        "costs",
        metavar="NAME=NUMBER",
        multiple=True,
        callback=_costs,
        help="An attribute's cost, if it is not 1. Repeatable.",
    ),
]
ENGINE: list[Decorator] = [
    click.option(
        "--engine", metavar="NAME", help="auto (the default), maxsat, sat, search or sympy."
    )
]
CONSTRAINTS: list[Decorator] = [
    _repeated("--require", "NAME", "An attribute that every answer holds."),
    _repeated("--forbid", "NAME", "An attribute that no answer holds."),
]
SEARCH = MODEL + COSTS + CONSTRAINTS + ENGINE + LIMITS
WITHIN: list[Decorator] = [
    _repeated("--within", "NAMES", "Use only these attributes, such as those of a reduct.")
]
RULES: list[Decorator] = [
    click.option(
        "--select",
        metavar="NAME",
        help="Which rules: cover (the default), shortest, all, indiscernibility or completion.",
    ),
    click.option(
        "--minimize", metavar="WHAT", help="For cover: rules (the default) or conditions."
    ),
    click.option("--max-length", type=int, metavar="K", help="For all: at most K conditions."),
    click.option("--min-support", type=int, metavar="N", help="For all: at least N rows."),
    *WITHIN,
    *RELATION,
    *ENGINE,
    *LIMITS,
]
FILE: list[Decorator] = [
    click.option("-o", "--output", metavar="FILE", help="Write the answer to a file.")
]
OUTPUT: list[Decorator] = [
    click.option("--json", is_flag=True, help="Answer in JSON, as -o NAME.json does."),
    *FILE,
]
