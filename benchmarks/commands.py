"""Whole commands, each in a process of its own: beside pandas, and on small and large tables."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import boolrough as br
from common import heading, planted, row, table_path, timed

PROGRAM = [sys.executable, "-m", "boolrough"]
COMMANDS = [
    *("reduct", "reducts --count", "reducts", "core", "audit", "export", "approximate"),
    *("values --shortest", "rules", "predict TABLE", "discretize", "explain"),
]


def process(*arguments, runs=1, **environment):
    """The least seconds of some runs, and the exit status."""
    run = partial(
        subprocess.call, arguments, stdout=subprocess.DEVNULL, env=os.environ | environment
    )
    seconds, status = timed(run, runs, enough=10)
    assert status in (0, 3), arguments
    return seconds, status


def peak_megabytes(*arguments):
    """Through a small process, since a child starts with its parent's peak."""
    script = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], capture_output=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)"
    )
    return int(subprocess.check_output([sys.executable, "-c", script, *arguments]))


def generated(folder):
    words = np.array(["red", "green", "blue", "yellow"])
    for rows in 100_000, 1_000_000:
        frame = planted(rows)[0]
        frame.to_csv(path := folder / "table.csv", index=False)
        yield f"digits, {rows:,} x 40", path
    frame.apply(lambda column: words[column]).to_csv(path, index=False)
    yield "words, 1,000,000 x 40", path
    cells = np.random.default_rng(0).normal(size=(100_000, 40)).round(5)
    pd.DataFrame(cells).add_prefix("a").assign(d=cells[:, 0] > 0).to_csv(path, index=False)
    yield "measurements, 100,000 x 40", path


def beside_pandas(folder):
    heading(
        "table",
        "read_csv, s",
        "read_table, s",
        "ratio",
        "pandas process, s",
        "reduct, s",
        "ratio",
        "MB",
    )
    for name, path in generated(folder):
        theirs, ours = (timed(partial(read, path))[0] for read in (pd.read_csv, br.read_table))
        bare = process(
            sys.executable, "-c", f"import pandas; pandas.read_csv({str(path)!r})", runs=3
        )
        seconds = process(*PROGRAM, "reduct", path, runs=3)[0]
        megabytes = peak_megabytes(*PROGRAM, "reduct", path)
        row(name, theirs, ours, ours / theirs, bare[0], seconds, seconds / bare[0], megabytes)


def starting(folder):
    bare = process(sys.executable, "-c", "import pandas", runs=5)[0]
    heading("command", "seconds", "ratio to importing pandas")
    for name, command in (
        ("zoo", "reduct"),
        ("zoo", "reducts"),
        ("zoo", "rules"),
        ("vote", "reduct"),
    ):
        arguments = *PROGRAM, command, table_path(name)
        first = process(*arguments, runs=5, NUMBA_CACHE_DIR=str(folder / "never-filled"))[0]
        assert not (folder / "never-filled").exists()
        row(f"{command} {name}", first, first / bare)
    print()
    heading("command", "seconds", "first run, which compiles, s")
    for name, command in ("optdigits", "reduct"), ("lung-cancer", "reducts --count"):
        arguments = *PROGRAM, *command.split(), table_path(name)
        first, again = (process(*arguments, NUMBA_CACHE_DIR=str(folder))[0] for _ in range(2))
        row(f"{command} {name}", again, first)
    for suffix in "txt", "json":
        arguments = "reducts", table_path("lung-cancer"), "-o", folder / f"all.{suffix}"
        row(f"reducts lung-cancer -o all.{suffix}", process(*PROGRAM, *arguments)[0], "")


def each_command(names):
    heading("command", *(f"{name}, s" for name in names))
    for command in COMMANDS:
        cells = []
        for path in map(str, map(table_path, names)):
            first, *rest = command.replace("TABLE", path).split()
            limit = [] if first == "approximate" else ["--time-limit", "5"]
            seconds, status = process(*PROGRAM, first, path, *rest, *limit)
            cells.append(f"{seconds:.2f}" + " (stopped)" * (status == 3))
        row(command.removesuffix(" TABLE"), *cells)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for part in partial(beside_pandas, Path(scratch)), partial(starting, Path(scratch)):
            part()
            print()
    each_command(["zoo", "mushroom", "adult"])
