"""The part of scripts/bench that reads summaries, and so needs no GPU."""
import re
import signal
import sys
from pathlib import Path

from chart import chart
from summary import SummaryError, read_summary
from sweep import heat_map, sweep_tables
from tables import comparison_table, run_table

FILES = {"--show": ["SUMMARY.csv"], "--chart": ["SUMMARY.csv", "CHART.svg"], "--compare": ["OLD.csv", "NEW.csv"]}
FILES["--map"] = ["SWEEP.csv", "MAP.svg"]


def fail(message, status=1):
    print(f"bench: {message}", file=sys.stderr)
    sys.exit(status)


def read_matching(paths, pattern):
    runs = [[row for row in read_summary(path) if re.search(pattern, row.id)] for path in paths]
    if not any(runs):
        fail(f"no workload in {' or '.join(paths)} matches '{pattern}'")
    return runs


def report(mode, paths, pattern=""):
    if mode == "--compare":
        print(comparison_table(*read_matching(paths, pattern)))
    elif mode == "--show":
        print(run_table(*read_matching(paths, pattern)))
    elif not paths[1].lower().endswith(".svg"):  # Swapped arguments must not overwrite a summary.
        fail(f"the chart's name must end in .svg, but is {paths[1]}", 2)
    elif mode == "--map":
        [rows] = read_matching(paths[:1], pattern)
        Path(paths[1]).write_text(heat_map(rows), encoding="utf-8")
        print(sweep_tables(rows))
    else:
        Path(paths[1]).write_text(chart(*read_matching(paths[:1], pattern)), encoding="utf-8")


def main(mode, *arguments):
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Ends quietly in a pipe to head.
    sys.stdout.reconfigure(errors="replace")
    count = len(FILES[mode])
    if len(arguments) not in (count, count + 1):
        fail(f"usage: scripts/bench {mode} {' '.join(FILES[mode])} [FILTER]", 2)
    try:
        report(mode, arguments[:count], *arguments[count:])
    except re.error as error:
        fail(f"the filter '{error.pattern}' is not a regular expression: {error}", 2)
    except (SummaryError, OSError) as error:
        fail(error)


main(*sys.argv[1:])
