"""The command's options, in groups. Each is named as the library's keyword is."""

import csv
from collections.abc import Callable
from typing import Any, TypeAlias

import click

Decorator: TypeAlias = Callable[[Callable[..., Any]], Callable[..., Any]]


def assignments(_context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> Any:
    """`NAME=VALUE` options as a dictionary."""
    found: dict[str, Any] = {}
    for text in given:
        name, equals, value = (
            text.partition("=") if option.name == "order" else text.rpartition("=")
        )
        if not equals:
            raise click.BadParameter(f"{text!r} is not {option.metavar}")
        entry = _commas(value) if option.name == "order" else value
        if found.setdefault(name, entry) != entry:
            raise click.BadParameter(f"{name!r} is given two different {option.name}")
    return found


def _granulations(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> Any:
    parts = (text.rpartition("@") if "@" in text else (text, "", "1") for text in given)
    return tuple((_commas(names), threshold) for names, _, threshold in parts)


def _commas(text: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([text.replace("\n", " ")]), [])]


def _delimiter(_context: click.Context, _option: click.Parameter, given: str | None) -> str | None:
    return "\t" if given in ("tab", r"\t") else given


def repeated(name: str, metavar: str, help: str, **more: Any) -> Decorator:
    """An option that may be given several times."""
    return click.option(
        *name.split(), metavar=metavar, multiple=True, help=f"{help} Repeatable.", **more
    )


TABLE: list[Decorator] = [
    click.argument("table"),
    click.option("--decision", metavar="COL", help="By default the file's own, or the last."),
    click.option("--no-decision", is_flag=True, help="The table has no decision column."),
    click.option("--id", metavar="COL", help="The column that names the rows."),
    repeated("--ignore", "COL", "A column to leave out."),
    click.option(
        "--header/--no-header",
        default=None,
        help="Whether the first row names the columns. If not, they become a1, a2, ...",
    ),
    repeated("--missing", "TEXT", "What marks a gap, in place of ?, NA, N/A and NaN."),
    click.option(
        "--case",
        type=click.Choice(["keep", "fold"]),
        help="Whether values that differ only in letter case are two or one.",
    ),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
    click.option("--delimiter", metavar="CHAR", callback=_delimiter, help="Such as ; or tab."),
    click.option("--encoding", metavar="NAME", help="Such as cp1250; found if it is a common one."),
    click.option("--sheet", metavar="NAME", help="Of a workbook; by default the first."),
    click.option("--cuts", metavar="FILE", help="Apply the cuts that discretize saved."),
    click.option("--intervals-from-points", metavar="TAU", help="Widen each value by TAU spreads."),
    click.option("--spread", metavar="NAME", help="For that: std (the default) or variance."),
]
NOMINAL = repeated("--nominal", "COL", "A column to compare for equality.")
PREFERENCES: list[Decorator] = [
    repeated("--lower-is-better", "COL", "For dominance: a cost."),
    repeated("--order", "COL=A,B,C", "For dominance: levels, worst first.", callback=assignments),
]
RELATION: list[Decorator] = [
    click.option(
        "--relation",
        metavar="NAME",
        help="How rows are compared: equality (the default), tolerance, similarity, "
        "characteristic, limited-tolerance, valued-tolerance, neighborhood, interval, dominance "
        "or fuzzy.",
    ),
    repeated("--relation-for", "COL=NAME", "One column's own relation.", callback=assignments),
    NOMINAL,
    click.option("--lost", metavar="TEXT", help="What marks a lost value; by default ?."),
    click.option("--dont-care", metavar="TEXT", help="What marks a free one; by default *."),
    click.option("--threshold", metavar="W", help="For valued-tolerance: the least chance."),
    click.option("--variant", metavar="NAME", help="For that: uniform or data-driven."),
    click.option("--epsilon", metavar="E", help="For neighborhood: the greatest difference."),
    click.option("--relative", is_flag=True, help="For that: as a share of the other value."),
    click.option("--theta", metavar="T", help="For interval: the least Jaccard similarity."),
    *PREFERENCES,
    click.option("--incomplete", metavar="NAME", help="For dominance: tolerance or similarity."),
]
CRITERION: list[Decorator] = [
    click.option(
        "--preserve",
        metavar="NAME",
        help="What a reduct keeps: positive-region (the default; for cuts, decision-pairs), "
        "generalized-decision, "
        "approximations, distribution, max-distribution, decision-pairs, indiscernibility (the "
        "default without a decision), lower-approximation, upper-approximation, upward-unions, "
        "downward-unions, beta-distribution, beta-upper-distribution, beta-quality, three-way or "
        "yao-zhao.",
    ),
    click.option("--target", metavar="CLASS", help="The class whose approximation is kept."),
    click.option("--beta", metavar="B", help="The precision; for three-way, the share to reject."),
    click.option("--alpha", metavar="A", help="For three-way and yao-zhao: the share to accept."),
    click.option(
        "--loss",
        metavar="PP,BP,NP,NN,BN,PN",
        callback=lambda _context, _option, text: text and _commas(text),
        help="The losses, in place of --alpha and --beta.",
    ),
]
MODEL: list[Decorator] = [
    *RELATION,
    repeated(
        "--granulation granulations", "A,B@W", "Attributes and a threshold.", callback=_granulations
    ),
    click.option("--grade", type=int, metavar="K", help="For those: the exceptions allowed."),
    click.option("--pessimistic", is_flag=True, help="For those: all must agree."),
    *CRITERION,
    click.option("--separating", is_flag=True, help="Keep rows with different labels apart."),
]
OVER = click.option("--over", metavar="WHAT", help="attributes (the default) or granulations.")
LIMITS: list[Decorator] = [
    click.option(
        "--time-limit", type=float, metavar="SECONDS", help="Stop then, with the best so far."
    ),
    click.option("--jobs", type=int, metavar="N", help="Threads; by default one for each core."),
    click.option("--scheduler", metavar="ADDRESS", help="Run long searches on a Dask cluster."),
]
COSTS: list[Decorator] = [
    click.option(
        "--cost",
        "costs",
        metavar="NAME=NUMBER",
        multiple=True,
        callback=assignments,
        help="An attribute's cost, if it is not 1. Repeatable.",
    ),
]
ENGINE: list[Decorator] = [
    click.option(
        "--engine", metavar="NAME", help="auto (the default), maxsat, sat, search or sympy."
    )
]
CONSTRAINTS: list[Decorator] = [
    repeated("--require", "NAME", "An attribute that every answer holds."),
    repeated("--forbid", "NAME", "An attribute that no answer holds."),
]
SEARCH = MODEL + COSTS + CONSTRAINTS + ENGINE + LIMITS
WITHIN: list[Decorator] = [
    repeated("--within", "NAMES", "Use only these attributes, such as those of a reduct.")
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
    click.option("--kind", metavar="NAME", help="For dominance: certain, possible or both."),
    *WITHIN,
    *RELATION,
    *ENGINE,
    *LIMITS,
]
SAVE_TABLE = click.option(
    "--save-table",
    metavar="FILE",
    help="Write the resulting table: .csv, .arff, .xlsx or .parquet.",
)
FILE: list[Decorator] = [
    click.option("-o", "--output", metavar="FILE", help="Write the answer to a file.")
]
OUTPUT: list[Decorator] = [
    click.option("--json", is_flag=True, help="Answer in JSON, as -o NAME.json does."),
    *FILE,
]
