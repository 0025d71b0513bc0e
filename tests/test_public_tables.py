"""The exact answers for the public tables, where they are quick. A benchmark checks the rest."""

import boolrough as br
from answers import FIGURES, known_figures

SLOW = {("splice", "minimum"), ("satimage", "reducts")}


def test_known_figures(data, public):
    figures = [figure for figure in known_figures(data) if figure[:2] not in SLOW]
    tables = {name: public(name) for name in {name for name, _, _ in figures}}
    assert len(figures) > 200
    for name, figure, expected in figures:
        assert (name, figure, FIGURES[figure](tables[name])) == (name, figure, expected)


def test_the_main_job(data, run):
    answer = run("reduct", data / "tables" / "connect-4.csv.gz", "--json").json
    assert (answer["size"], answer["lower_bound"], answer["status"]) == (34, 34, "optimal")


def test_greedy_entropy_misses_the_minimum(public):
    for name, size, gap in ("letter", 12, 1), ("satimage", 8, 2):
        found = br.audit(public(name)).to_frame().loc["entropy"]
        assert (found["size"], found["gap"]) == (size, gap)
