"""The commands: each calls the library once, and hands the result to a report."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

import boolrough as br
from boolrough.cli import options
from boolrough.cli.options import Decorator

if TYPE_CHECKING:
    from boolrough.cli.report import Report
    from boolrough.cli.session import Session


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="boolrough")
def boolrough() -> None:
    """Exact reducts of a decision table, with proofs.

    TABLE is a CSV or TSV file, gzipped or not, or - for standard input.
    """


def command(*parameters: Decorator) -> Callable[[Callable[["Session"], "Report"]], click.Command]:
    """Make a command of a function from a session to a report."""

    def register(answer: Callable[["Session"], "Report"]) -> click.Command:
        @functools.wraps(answer)
        def callback(**given: Any) -> int:
            from boolrough.cli.session import Session

            with Session(given) as session:
                return session.deliver(answer(session))

        for parameter in reversed(parameters):
            callback = parameter(callback)  # type: ignore[assignment]
        return boolrough.command()(callback)

    return register


@command(
    *options.TABLE,
    *options.SEARCH,
    click.option("--certificate", metavar="FILE", help="Also write a proof that anyone can check."),
    click.option("--proof-limit", type=int, metavar="N", help="Its most steps; by default 200000."),
    *options.OUTPUT,
)
def reduct(session: "Session") -> "Report":
    """Find one minimum reduct, and the core."""
    from boolrough.cli.reduct_reports import certified, minimum_report

    path, limit = session.given["certificate"], session.take("proof_limit")
    if limit and not path:
        raise click.UsageError("--proof-limit needs --certificate")
    table = session.read_table()
    best = br.minimum_reduct(table, **session.search())
    if not path:
        return minimum_report(best)
    return certified(
        best, path, lambda: br.certify(table, best.attributes, **limit, **session.search())
    )


@command(
    *options.TABLE,
    click.option("--minimum", is_flag=True, help="Only those of least size or cost."),
    click.option("--max-size", type=int, metavar="K", help="Only those of at most K attributes."),
    click.option("--limit", type=int, metavar="N", help="Only the first N."),
    click.option("--count", is_flag=True, help="Count them by size in place of listing them."),
    *options.SEARCH,
    *options.OUTPUT,
)
def reducts(session: "Session") -> "Report":
    """List or count all the reducts."""
    from boolrough.cli.reduct_reports import count_report, listing_report

    scope = session.take("minimum", "max_size", "limit")
    if session.given["count"]:
        return count_report(
            br.count_reducts(session.read_table(), **scope, **session.search()), scope
        )
    stream = br.reducts(session.read_table(), **scope, **session.search())
    return listing_report(stream, scope, bool(session.given["require"]))


@command(*options.TABLE, *options.MODEL, *options.LIMITS, *options.OUTPUT)
def core(session: "Session") -> "Report":
    """Find the attributes in every reduct, each with two rows that need it."""
    from boolrough.cli.reduct_reports import core_report

    return core_report(br.core(session.read_table(), **session.search()))


@command(*options.TABLE, click.argument("names", nargs=-1), *options.SEARCH, *options.OUTPUT)
def verify(session: "Session") -> "Report":
    """Say whether the attributes NAMES are a reduct, and why."""
    from boolrough.candidates import names_in
    from boolrough.cli.check_reports import verification_report

    table = session.read_table()
    names = [name for text in session.given["names"] for name in names_in(table, text)]
    return verification_report(br.verify(table, names, **session.search()))


@command(
    *options.TABLE,
    click.option("--candidates", metavar="FILE", help="Claimed sets, one on each line or in JSON."),
    click.option("--base", type=int, metavar="0|1", help="They are positions that start here."),
    click.option("--all-reducts", is_flag=True, help="They claim to be all: name those missing."),
    click.option("--seed", type=int, help="For the random orders of backward elimination."),
    *options.MODEL,
    *options.COSTS,
    *options.ENGINE,
    *options.LIMITS,
    *options.OUTPUT,
)
def audit(session: "Session") -> "Report":
    """Measure heuristics, or a file of claimed reducts, against the optimum."""
    from boolrough.cli.check_reports import audit_report

    claims = session.take("candidates", "base", "all_reducts", "seed")
    return audit_report(br.audit(session.read_table(), **claims, **session.search()))


@command(
    *options.TABLE,
    click.argument("certificate_file", metavar="CERTIFICATE"),
    click.option("--unpack", metavar="FOLDER", help="Write the CNF and the proof for other tools."),
    *options.OUTPUT,
)
def check(session: "Session") -> "Report":
    """Check a certificate against its table, with no solver."""
    from boolrough.cli.check_reports import check_report

    certificate = br.load_certificate(session.given["certificate_file"])
    outcome = br.check(session.read_table(certificate.reading), certificate)
    if session.given["unpack"] and outcome.formula:
        outcome.unpack(session.given["unpack"])
    return check_report(outcome)


@command(
    *options.TABLE,
    click.option("--format", metavar="NAME", help="dimacs (the default), wcnf or hypergraph."),
    *options.MODEL,
    *options.COSTS,
    *options.CONSTRAINTS,
    *options.LIMITS,
    *options.FILE,
)
def export(session: "Session") -> "Report":
    """Write the discernibility function for other solvers."""
    from boolrough.cli.report import Report

    table = session.read_table()
    text = br.export(table, **session.take("format"), **session.search())
    return Report(text.splitlines(), notes=table.notes)
