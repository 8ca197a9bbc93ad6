"""A cold `codeintel explore` beside `ctags -R`.

python -m tests.benchmarks.explore_speed DJANGO
"""

import sys
import tempfile
from statistics import median

from tests.benchmarks.local import CLI
from tests.benchmarks.measure import Table, run

QUESTIONS = (
    "how are unique constraints on model fields validated",
    "where is the session cookie set",
    "what decides the order in which migrations are applied",
    "how does a template find the value of a variable",
    "where do we send an email to the admins when a view fails",
    "QuerySet",
    "how does get_or_create handle a race",
)


def main(django):
    with tempfile.TemporaryDirectory() as folder:
        tagging = ["ctags", "-R", "-f", f"{folder}/tags"]
        pairs = [(run([CLI, "explore", question], django), run(tagging, django)) for question in QUESTIONS]
    assert all(ours.output for ours, _ in pairs)
    table = Table()
    ours, ctags = (median(done.seconds for done in runs) for runs in zip(*pairs, strict=True))
    table.ratio("Cold `explore`, median Django question", ours, ctags, "ctags", 1.5)
    table.memory("Its peak memory", max(done.megabytes for done, _ in pairs), 130)


if __name__ == "__main__":
    main(*sys.argv[1:])
