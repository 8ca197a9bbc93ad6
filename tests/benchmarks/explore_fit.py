"""Fits the weights in `codeintel/analysis/explore/weights.py`, and prints them. It needs numpy.

    python -m tests.benchmarks.explore_fit files|regions|confidence SEMBLE_FOLDER OTHER_FOLDER...

The folders are as `explore.py` describes. Of the first, only the tuning half is read. Confidence depends on the rest,
so fit it last.
"""

import asyncio
import sys
from pathlib import Path

import attrs
import numpy as np

import codeintel
from codeintel.analysis.explore import ranking, steps, weights
from codeintel.analysis.explore.question import Question
from codeintel.analysis.workspace import Workspace
from codeintel.query.categories import Skipper
from codeintel.query.scope import Scope
from tests.benchmarks.explore import TOP, tasks

RIDGE = 0.3


def fit(choices, names, fixed):
    """Multinomial logistic regression, by Newton's method. A choice is a weight, and signs with whether they are right."""
    given = {name: weight for name, weight in fixed.items() if name not in names}
    problems = [
        (
            weight,
            np.array([[signs.get(name, 0) for name in names] for signs, _ in options], float),
            np.array([weights.score(signs, given) for signs, _ in options]),
            np.array([right for _, right in options], float),
        )
        for weight, options in choices
        if any(right for _, right in options)
    ]
    found = np.zeros(len(names))
    for _ in range(25):
        slope, curve = RIDGE * found, RIDGE * np.eye(len(names))
        for weight, signs, offsets, right in problems:
            odds = np.exp((scores := signs @ found + offsets) - scores.max())
            chances = odds / odds.sum()
            spread = signs - chances @ signs
            slope += weight * (chances - right / right.sum()) @ signs
            curve += weight * spread.T @ (spread * chances[:, None])
        found -= 0.6 * np.linalg.solve(curve, slope)
    return {name: round(float(weight), 2) for name, weight in zip(names, found, strict=True)}


def where(place):
    return place.candidate.source.file.path, place.region.start, place.region.end


async def of_files(task, inquiry, files):
    options = [(file.signs, any(label.is_in(file.source.file.path) for label in task.labels)) for file in files]
    # Questions in plain words are few, and count for more.
    return [(2.5 if task.wants_one else 1, options)]


async def of_regions(task, inquiry, files):
    spans = [label for label in task.labels if label.start_line]
    labelled = (file for file in files if any(label.is_in(file.source.file.path) for label in spans))
    return [
        (3, [(place.signs, any(label.start_line == place.region.start for label in spans)) for place in places])
        for places in (ranking.every_place(inquiry, file) for file in labelled)
    ]


async def of_confidence(task, inquiry, files):
    ranked = await steps.best_places(inquiry, files, TOP)
    judged = zip(ranking.doubts(inquiry.question, ranked, files), task.verdicts(map(where, ranked[:TOP])), strict=False)
    return [(1, [(s, right), ({}, not right)]) for s, right in judged if right is not None]


def chosen(part, first, *others):
    public, own = list(tasks(first, "tuning")), [task for folder in others for task in tasks(folder)]
    if part == "regions":
        return own
    # semble's roots leave out the tests and docs that a user's checkout has.
    whole = [attrs.evolve(task, root=None) for task in public[::4] if task.root]
    # And a user may ask for what is not there.
    absent = [
        attrs.evolve(task, question=public[index - len(public) // 2].question, labels=())
        for index, task in list(enumerate(public))[::16]
    ]
    if part == "confidence":  # It has few weights, so a third of the public questions will do.
        return [*[*public, *whole, *absent][::3], *own]
    return [*public, *whole, *own]


async def main(part, *folders):
    observe, names, fixed = {
        "files": (of_files, weights.FILE_FITTED, weights.FILE),
        "regions": (of_regions, weights.REGION_FITTED, weights.REGION),
        "confidence": (of_confidence, weights.CONFIDENCE, {}),
    }[part]
    choices = []
    for task in chosen(part, *map(Path, folders)):
        scope = Scope.of(path=task.root)
        workspace = Workspace(codeintel.Local(task.checkout), scope)
        inquiry, files = await steps.candidates(workspace, Question.of(task.question), scope, Skipper())
        choices += await observe(task, inquiry, files) if files else []
    print(fit(choices, list(names), fixed))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
