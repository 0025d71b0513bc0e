"""The commands on reducts. Each calls the library, and hands the result to a report."""

from typing import TYPE_CHECKING

import click

import boolrough as br
from boolrough.cli import options
from boolrough.cli.group import command

if TYPE_CHECKING:
    from boolrough.cli.report import Report
    from boolrough.cli.session import Session

QUICK_BETA_INTERVALS = 200_000  # rows times subsets, since no time limit covers them


@command(
    *options.TABLE,
    *options.SEARCH,
    options.OVER,
    click.option("--certificate", metavar="FILE", help="Also write a proof that anyone can check."),
    click.option("--proof-limit", type=int, metavar="N", help="Its most steps; by default 200000."),
    options.SAVE_TABLE,
    *options.OUTPUT,
)
def reduct(session: "Session") -> "Report":
    """Find one minimum reduct, and the core."""
    from boolrough.cli.reduct_reports import certified, minimum_report
    from boolrough.models import model_of

    path, limit = session.given["certificate"], session.take("proof_limit")
    if limit and not path:
        raise click.UsageError("--proof-limit needs --certificate")
    if session.given["save_table"] and session.given["over"] == "granulations":
        raise click.UsageError("--save-table needs a reduct of attributes")
    table = session.read_table()
    if path:
        from boolrough.certificates.writer import check_certifiable

        check_certifiable(model_of(table, **session.model(), **session.take("over")))
    best = br.minimum_reduct(table, **session.search())
    if best.status != "infeasible":
        session.save_table(lambda: table, best.attributes)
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
    options.OVER,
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


@command(
    *options.TABLE,
    click.argument("names", nargs=-1),
    click.option(
        "--rules", metavar="FILE", help="Check these rules in place of a set of attributes."
    ),
    *options.SEARCH,
    *options.OUTPUT,
)
def verify(session: "Session") -> "Report":
    """Say whether the attributes NAMES are a reduct, and why."""
    from boolrough.cli.check_reports import verification_report
    from boolrough.cli.rule_reports import review_report

    table, model = session.read_table(), session.model()
    if session.given["rules"]:
        if len(model) > 1 or session.take("names", "costs", "require", "forbid"):
            raise click.UsageError("--rules takes no attributes, criterion, costs or constraints")
        return review_report(br.verify_rules(table, session.given["rules"], **model))
    names, intervals = session.names(table, "names"), None
    is_quick = len(names) <= 14 and table.rows << len(names) <= QUICK_BETA_INTERVALS
    if is_quick and isinstance(model.get("preserve"), br.BetaQuality):
        intervals = br.beta_intervals(table, names, relation=model["relation"])
    return verification_report(br.verify(table, names, **session.search()), intervals)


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


@command(*options.TABLE, *options.WITHIN, *options.MODEL, *options.OUTPUT)
def approximate(session: "Session") -> "Report":
    """Find each class's approximations and regions, and the table's measures."""
    from boolrough.cli.approximation_report import approximation_report

    table = session.read_table()
    within = session.names(table, "within") if session.given["within"] else None
    return approximation_report(br.approximate(table, within, **session.model()))
