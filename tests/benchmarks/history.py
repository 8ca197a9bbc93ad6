"""`symbol_history` beside `git log -L`, on seeded functions of some checkouts."""

import argparse
import os
import random
import re
import statistics
import subprocess
import time
from pathlib import Path

import codeintel
from codeintel.syntax import parsed
from tests.benchmarks.measure import Table


def functions(code, count, seed):
    files = code.find_files("*", language=["python", "go", "c"], skip=["tests", "docs", "vendored"], limit=None)
    found = [
        symbol
        for file in files
        for symbol in code.outline(file)
        if symbol.kind in (codeintel.Kind.FUNCTION, codeintel.Kind.METHOD) and not symbol.is_declaration
    ]
    return random.Random(seed).sample(found, count)


def by_git(folder, symbol):
    lines = f"-L{symbol.start_line},{symbol.end_line}:{symbol.path}"
    output = subprocess.run(
        ["git", "log", "--format=%x00%H", lines], cwd=folder, capture_output=True, check=True
    ).stdout
    return {part[:40]: part[40:] for part in output.decode(errors="replace").split("\0")[1:]}


def timed(work, *args):
    """The result, the time that passed, and the CPU time of this process and its children."""
    started, spent = time.perf_counter(), sum(os.times()[:4])
    return work(*args), time.perf_counter() - started, sum(os.times()[:4]) - spent


def by_us(code, symbol):
    parsed._parses.clear()
    return [change.commit.id for change in code.symbol_history(symbol, limit=None)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--each", type=int, default=10, help="Functions from each checkout.")
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    times, cpu, theirs_in_all, missed, astray, more = [], [], 0, 0, 0, 0
    for folder in given.folders:
        code = codeintel.sync.connect(folder)
        for symbol in functions(code, given.each, given.seed):
            ours, our_time, our_cpu = timed(by_us, code, symbol)
            theirs, their_time, their_cpu = timed(by_git, folder, symbol)
            times.append((our_time, their_time))
            cpu.append((our_cpu, their_cpu))
            # git follows line numbers, which may lead on to another function.
            lacking = {commit: patch for commit, patch in theirs.items() if commit not in ours}
            absent = [commit[:10] for commit, patch in lacking.items() if re.search(rf"\b{symbol.name}\b", patch)]
            astray += len(lacking) - len(absent)
            theirs_in_all, missed, more = (
                theirs_in_all + len(theirs),
                missed + len(absent),
                more + len({*ours} - {*theirs}),
            )
            place = f"{folder.name}/{symbol.path}:{symbol.start_line},{symbol.end_line}"
            took = "{:.0f}/{:.0f} ms".format(*(1000 * seconds for seconds in times[-1]))
            print(place, symbol.qualname, f"{len(ours)}/{len(theirs)} commits", took, *absent)
    print(f"\ngit gave {theirs_in_all} commits. We give {more} more. We lack {astray} whose lines lack the name,")
    print(f"and {missed} others, which are listed above.\n")
    table, ratios = Table(), [ours / theirs for ours, theirs in times]
    ours, theirs = zip(*times, strict=True)
    table.ratio("Median function", *map(statistics.median, (ours, theirs)), "git", 2, statistics.median(ratios))
    table.ratio("All functions", sum(ours), sum(theirs), "git", 2)
    table.ratio("CPU time of all", *map(sum, zip(*cpu, strict=True)), "git", 2)
    table.ratio("Worst function", *max(times, key=lambda pair: pair[0] / pair[1]), "git", 2)


if __name__ == "__main__":
    main()
