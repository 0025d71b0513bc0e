"""How long after its time limit each engine answers."""

import time

import boolrough as br
from common import heading, planted, row, table_path

LIMIT = 1.5


def overrun(call, table, engine):
    start = time.perf_counter()
    call(table, engine=engine, time_limit=LIMIT)
    return max(0.0, time.perf_counter() - start - LIMIT)


if __name__ == "__main__":
    tables = {name: br.read_table(table_path(name)) for name in ("splice", "semeion", "lymphoma")}
    noise = planted(1_000_000)[0].drop(columns="decision")
    tables["noise, 1,000,000 x 39"] = br.Table(noise)
    engines = ["auto", "maxsat", "sat", "search"]
    heading("table", *(f"{engine}, s" for engine in engines))
    for name, table in tables.items():
        calls = br.minimum_reduct, br.count_reducts
        row(name, *(max(overrun(call, table, engine) for call in calls) for engine in engines))
