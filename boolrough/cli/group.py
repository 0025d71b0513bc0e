"""The `boolrough` group, and how a function becomes one of its commands."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from boolrough.cli.options import Decorator

if TYPE_CHECKING:
    from boolrough.cli.report import Report
    from boolrough.cli.session import Session


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="boolrough")
def boolrough() -> None:
    """Exact reducts of a decision table, with proofs.

    TABLE is CSV, TSV, .xlsx or Parquet; a file of Weka, KEEL, RSES, Rseslib, Orange, jMAF or LERS;
    or - for standard input.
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
