"""How well `explore` ranks, beside plain BM25, and how true its confidence is.

    python -m tests.benchmarks.explore FOLDER [--half tuning|held-out] [--only REPO...] [--source SOURCE]

FOLDER is laid out as `benchmarks/` in MinishLab/semble, with each checkout at its pinned commit added:

    repos.json               [{"name", "language", "benchmark_root"}]
    annotations/NAME.json    [{"query", "relevant", "secondary"}]; each label is a path, or a path and lines
    repos/NAME/

A question may have "any_of" in place of its other labels, and then one of them is a full answer.
"""

import argparse
import asyncio
import json
import math
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean

import attrs

import codeintel
from codeintel.analysis.explore.words import identifiers, split
from codeintel.query.languages import is_code

TOP = 10
BANDS = (0, 0.1, 0.3, 0.5, 0.7, 0.9)


@attrs.frozen
class Label:
    path: str
    start_line: int | None = None
    end_line: int | None = None

    def is_in(self, path):
        return f"/{path}".endswith(f"/{self.path}") or self.path.endswith(f"/{path}")

    def is_met(self, path, start, end):
        return self.is_in(path) and (not self.start_line or (start <= self.end_line and self.start_line <= end))


@attrs.frozen
class Task:
    repo: str
    language: str
    checkout: Path
    root: str | None
    question: str
    labels: tuple[Label, ...]
    wants_one: bool

    def accepts(self, label, place):
        """A long class is not the answer for having the answer somewhere in it. semble's labels have no such rule."""
        _, start, end = place
        is_vague = (
            self.wants_one and label.start_line and end - start > max(150, 2 * (label.end_line - label.start_line))
        )
        return label.is_met(*place) and not is_vague

    def ndcg(self, places, is_right):
        """As semble scores it: each label counts once, at the first place that meets it."""
        firsts = (next((i for i, place in enumerate(places[:TOP]) if is_right(x, place)), None) for x in self.labels)
        ranks = sorted({*firsts} - {None})[: 1 if self.wants_one else None]
        ideal = range(1 if self.wants_one else min(len(self.labels), TOP))
        return sum(1 / math.log2(rank + 2) for rank in ranks) / sum(1 / math.log2(rank + 2) for rank in ideal)

    def verdicts(self, places):
        """Whether each place is right; None for a further one in a file that is labelled only as a whole."""
        seen = set()
        for place in places:
            met = [label for label in self.labels if self.accepts(label, place)]
            yield None if place[0] in seen and any(not label.start_line for label in met) else bool(met)
            seen.add(place[0])


def tasks(folder, half=None):
    """Sorted by language and name, the repositories go to the two halves in turn."""
    repos = sorted(json.loads((folder / "repos.json").read_text()), key=lambda repo: (repo["language"], repo["name"]))
    for repo in {None: repos, "tuning": repos[::2], "held-out": repos[1::2]}[half]:
        name, checkout = repo["name"], folder / "repos" / repo["name"]
        if not checkout.is_dir():
            print(f"No checkout of {name}.")
            continue
        for item in json.loads((folder / "annotations" / f"{name}.json").read_text()):
            given = item.get("any_of") or item["relevant"] + item.get("secondary", [])
            labels = (Label(x) if isinstance(x, str) else Label(*map(x.get, attrs.fields_dict(Label))) for x in given)
            where = name, repo["language"], checkout, repo.get("benchmark_root")
            yield Task(*where, item["query"], tuple(labels), "any_of" in item)


class Bm25:
    """Whole files of code, with identifiers both whole and split."""

    def __init__(self, checkout, root):
        paths = [file.path for file in codeintel.sync.connect(checkout).find_files("*", path=root, limit=None)]
        texts = {path: (checkout / path).read_text(errors="replace") for path in paths if is_code(path)}
        self.counts = {path: self.tokens(text) for path, text in texts.items()}
        self.sizes = {path: counts.total() for path, counts in self.counts.items()}

    @staticmethod
    def tokens(text):
        counts = Counter()
        for identifier, times in Counter(identifiers(text)).items():
            counts.update(dict.fromkeys({identifier.lower(), *split(identifier)}, times))
        return counts

    def places(self, question):
        scores, usual = Counter(), mean(self.sizes.values())
        for token in self.tokens(question):
            holders = {path: counts[token] for path, counts in self.counts.items() if token in counts}
            rarity = math.log(1 + (len(self.counts) - len(holders) + 0.5) / (len(holders) + 0.5))
            for path, times in holders.items():
                scores[path] += rarity * times / (times + 1.2 * (0.25 + 0.75 * self.sizes[path] / usual))
        return [(path, 1, math.inf) for path, _ in scores.most_common(TOP)]


async def measure(own, source, verdicts):
    """For one repository's tasks: our score, ours if any place in a labelled file counts, and BM25's."""
    first, rows = own[0], []
    baseline = await asyncio.to_thread(Bm25, first.checkout, first.root)
    async with codeintel.connect(source or first.checkout, models=False) as code:
        for task in own:
            found = await code.explore(task.question, repo=source and task.repo, path=task.root, limit=TOP)
            places = [(one.path, one.line, one.end_line) for one in found]
            judged = zip(found, task.verdicts(places), strict=True)
            verdicts += [(rank, one.confidence, right) for rank, (one, right) in enumerate(judged) if right is not None]
            by_file = (
                task.ndcg(ranked, lambda label, place: label.is_in(place[0]))
                for ranked in (places, baseline.places(task.question))
            )
            rows.append((task.ndcg(places, task.accepts), *by_file))
    return rows


def print_row(*cells):
    print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def print_calibration(title, verdicts):
    print(f"\n| Confidence of {title} | Findings | Mean | Right |\n|---|---|---|---|")
    for low, high in zip(BANDS, (*BANDS[1:], 1), strict=True):
        if band := [(confidence, right) for _, confidence, right in verdicts if low <= confidence < high]:
            print_row(f"{low} to {high}", len(band), *(float(mean(column)) for column in zip(*band, strict=True)))


async def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--half", choices=["tuning", "held-out"])
    parser.add_argument("--only", nargs="+", metavar="REPO")
    parser.add_argument("--source", help="a server that has the repositories, under the same names")
    options = parser.parse_args()
    by_repo, rows, verdicts = defaultdict(list), [], []
    for task in tasks(options.folder, options.half):
        if task.repo in (options.only or [task.repo]):
            by_repo[task.repo].append(task)
    print("| NDCG@10 | Questions | explore | explore, by file | BM25, by file |\n|---|---|---|---|---|")
    for repo, own in by_repo.items():
        rows += (scores := await measure(own, options.source, verdicts))
        print_row(repo, len(scores), *map(mean, zip(*scores, strict=True)))
    print_row(f"all {len(by_repo)}", len(rows), *map(mean, zip(*rows, strict=True)))
    print_calibration("the first", [verdict for verdict in verdicts if not verdict[0]])
    print_calibration("any", verdicts)


if __name__ == "__main__":
    asyncio.run(main())
