"""Fuzz the parsers and the query builders: `nox -s bench -- fuzz [TARGET]...`. See docs/benchmarks.md."""

import argparse
import itertools
import os
import random
import tempfile
import time
import traceback
from pathlib import Path

import codeintel
from tests.fixture.build import build
from tests.fuzzing.targets import TARGETS, Ground, cursors, names, searches

SLOW = 5


def cpu_time():
    """With that of rg and git, so that a busy machine tries as many inputs as a quiet one."""
    return sum(os.times()[:4])


def fuzz(target, ground, seeds, seconds):
    """How many inputs it took and refused, and each place that failed."""
    tried, refused, failures, end = 0, 0, set(), cpu_time() + seconds
    for seed in itertools.takewhile(lambda _: cpu_time() < end, seeds):
        tried, started = tried + 1, time.process_time()
        try:
            target(random.Random(seed), ground)
        except codeintel.Error:
            refused += 1
        except Exception as error:
            frames = [frame for frame in traceback.extract_tb(error.__traceback__) if "-packages" not in frame.filename]
            place = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames[:-4:-1])
            if place not in failures or target is searches:
                print(f"{target.__name__} {seed}: {ascii(error)[:250]} at {place}", flush=True)
            failures.add(place)
        if (taken := time.process_time() - started) > SLOW and tried > 1:
            print(f"{target.__name__} {seed}: took {taken:.0f} seconds", flush=True)
            failures.add("slow")
    print(f"{target.__name__}: {tried:,} inputs, {refused:,} refused, {len(failures)} kinds of failure", flush=True)
    return failures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", choices=TARGETS, help="default: all")
    parser.add_argument(
        "--source", help="a server of the fixture, to fuzz searches, cursors and names on in place of those"
    )
    parser.add_argument("--code", type=Path, help="a folder of source files to damage, beside the tests' own")
    parser.add_argument("--seconds", type=float, default=120, help="of CPU time, for each target")
    parser.add_argument("--seed", type=int, default=0, help="of the first input; each next one has one more")
    given = parser.parse_args()
    targets = [searches, cursors, names] if given.source else [TARGETS[name] for name in given.targets or TARGETS]
    with tempfile.TemporaryDirectory() as corpus, tempfile.TemporaryDirectory() as scratch:
        server = given.source and codeintel.sync.connect(given.source)
        ground = Ground(build(Path(corpus)), Path(scratch), server, given.code)
        failures = [fuzz(target, ground, itertools.count(given.seed), given.seconds) for target in targets]
    return any(failures)


if __name__ == "__main__":
    raise SystemExit(main())
