"""How long after its time limit each engine answers."""

import time

import boolrough as br
from common import heading, planted, row, table_path

LIMIT = 1.5


def overrun(call, table, **options):
    start = time.perf_counter()
    call(table, time_limit=LIMIT, **options)
    return max(0.0, time.perf_counter() - start - LIMIT)


if __name__ == "__main__":
    tables = {
        name: br.read_table(table_path(name)) for name in ("splice", "semeion", "lymphoma", "adult")
    }
    noise = planted(1_000_000)[0].drop(columns="decision")
    tables["noise, 1,000,000 x 39"] = br.Table(noise)
    engines = ["auto", "maxsat", "sat", "search"]
    selections = ["cover", "shortest", "all", "indiscernibility"]
    heading("table", *(f"{name}, s" for name in engines + selections))
    for name, table in tables.items():
        calls = br.minimum_reduct, br.count_reducts
        searches = [max(overrun(call, table, engine=each) for call in calls) for each in engines]
        row(name, *searches, *(overrun(br.rules, table, select=each) for each in selections))
