"""python -m tests.benchmarks [SECTION ...] prints each section as a Markdown table."""

import os
import sys
import tempfile
from importlib import import_module

# JAX does not bear forking, so the section that loads it comes last.
SECTIONS = (
    "startup",
    "link",
    "keys",
    "frames",
    "reading",
    "reading_rows",
    "solving",
    "grid_settings",
    "items",
    "processes",
    "planning",
    "prediction",
    "runs",
    "results",
    "metrics",
    "curves",
    "charts",
    "examples",
    "pictures",
    "learners",
    "r_max",
    "agents",
    "verdicts",
    "watching",
    "tables",
    "named_tables",
    "targets",
    "loop",
)


def main(wanted):
    if unknown := set(wanted) - set(SECTIONS):
        sys.exit(f"unknown: {', '.join(unknown)}. The sections are {', '.join(SECTIONS)}.")
    # An installed package has its bytecode.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    for name in wanted or SECTIONS:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["XDG_STATE_HOME"] = folder
            rows = import_module(f"tests.benchmarks.{name}").measure(folder)
            heading = next(rows)
            print(f"\n## {name}\n\n| {' | '.join(heading)} |\n|{'---|' * len(heading)}")
            for row in rows:
                print(f"| {' | '.join(row)} |", flush=True)


main(sys.argv[1:])
