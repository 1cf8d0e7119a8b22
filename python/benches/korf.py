"""Times Korf's 100 fifteen-puzzles from Python and by the command, and prints the ratios.

Each run is a process of its own, so Python's start and the import count. The ways take turns.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

import gridrule

PRELUDE = """
import json, sys, gridrule
levels = gridrule.Rules.builtin("sliding").load_levels(sys.argv[1])
threads = int(sys.argv[2])
"""
REPORT = """
for result in results:
    print(json.dumps({"cost": result.cost, "optimal": result.optimal}))
"""
WAYS = {
    "`solve_all`": "results = gridrule.solve_all(levels, threads=threads)",
    "`solve` in a loop": "results = [gridrule.solve(level, threads=threads) for level in levels]",
}


def processor_time() -> float:
    """The seconds that finished child processes have used."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command: list[str], optima: list[int | None]) -> tuple[float, float]:
    """Runs a command, checks that it proves every optimum, and gives processor and elapsed time."""
    used, started = processor_time(), time.perf_counter()
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    times = processor_time() - used, time.perf_counter() - started
    answers = [json.loads(line) for line in output.splitlines()]
    if [(line["cost"], line["optimal"]) for line in answers] != [(cost, True) for cost in optima]:
        sys.exit(f"{command[0]} did not prove the known optima")
    return times


def main() -> None:
    """Prints a table in Markdown."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", help="an optimised gridrule, built as the package was")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--runs", type=int, default=3, help="the median is shown")
    arguments = parser.parse_args()
    if "GRIDRULE_DATA" not in os.environ:
        parser.error("set GRIDRULE_DATA to the folder that holds korf100.levels")
    file, threads = str(Path(os.environ["GRIDRULE_DATA"], "korf100.levels")), str(arguments.threads)
    optima = [level.expected_cost for level in gridrule.Rules.builtin("sliding").load_levels(file)]

    solve = [arguments.command, "solve", "sliding", file, "--json", "--threads", threads]
    commands = {"The command": solve} | {
        name: [sys.executable, "-c", PRELUDE + way + REPORT, file, threads]
        for name, way in WAYS.items()
    }
    rounds = [[measure(way, optima) for way in commands.values()] for _ in range(arguments.runs)]

    print("| Korf's 100 | Processor time | Ratio | Elapsed | Ratio |\n|---|---|---|---|---|")
    for at, name in enumerate(commands):
        cells = [name]
        for clock in range(2):
            own, base = (median(times[way][clock] for times in rounds) for way in (at, 0))
            cells += [f"{own:.2f} s", f"{own / base:.2f}"]
        print("|", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
