"""How the commits of a file are linked. The server is a stand-in that answers from a real git."""

import random

import pytest

import codeintel
from tests.analysis.changes.conftest import Repo
from tests.backends.sourcegraph.handmade import asks, blob, commit, each_row, page


async def test_steps_are_linked_as_git_links_them(serve, tmp_path, monkeypatch):
    monkeypatch.setattr("codeintel.backends.sourcegraph.lineage._LINKS", 3)
    repo, chance, branches = Repo(tmp_path / "r"), random.Random(1), ["trunk", "one", "two"]
    lines = [f"{n}\n" for n in range(30)]
    repo.commit("Add", {"a.txt": "".join(lines)})
    for branch in branches[1:]:
        repo.git("branch", branch)
    for day in range(24):
        own, other = chance.sample(branches, 2)
        repo.git("switch", "-q", own)
        if day % 3 == 2:
            repo.git("merge", "-q", "-m", "Merge", other)
        else:
            mark = f"\n{branches.index(own) * 10 + 5}\n"
            text = (repo.folder / "a.txt").read_text().replace(mark, f"{mark}Day {day}\n")
            repo.commit("Edit", {"a.txt": text} if day % 4 else {f"{day}.txt": "\n"})

    def ancestors(row):
        log = repo.git("log", "--format=%H %P", row["rev"], "--", row["under"]).splitlines()
        nodes = [{"oid": own, "parents": [{"oid": p} for p in rest]} for own, *rest in map(str.split, log)]
        end = (start := int(row.get("after", 0))) + row["first"]
        found = page(nodes[start:end], str(end) if nodes[end:] else None)
        return commit(row, oid=repo.git("rev-parse", row["rev"]).strip(), ancestors=found)

    async def steps(backend):
        file = codeintel.File(backend.name, "r", None, "a.txt", None)
        return {step.id: step.parents async for run in backend.steps(file) for step in run}

    code, _ = await serve(lambda request: each_row(request, ancestors) if asks(request, "ancestors") else None)
    expected = await steps(codeintel.Local(repo.folder))
    assert sum(len(parents) > 1 for parents in expected.values()) > 1
    assert await steps(code.backend) == expected


@pytest.mark.parametrize("nodes", [[], [{"oid": "1", "parents": []}]])
async def test_pages_that_bring_nothing_new_end_the_walk(serve, nodes):
    code, _ = await serve(lambda request: each_row(request, lambda row: commit(row, ancestors=page(nodes, "1"))))
    with pytest.raises(codeintel.Unavailable, match="no further"):
        async for _ in code.backend.steps(codeintel.File("graph", "r", None, "a.txt", None)):
            pass


async def test_versions_come_with_a_log_and_those_that_it_lacks_are_read(serve):
    def answer(request):
        if asks(request, "ancestors"):
            nodes = [blob({"repo": "r"}, f"logged {oid}")["commit"] | {"oid": oid} for oid in "134"]
            return each_row(request, lambda row: commit(row, ancestors=page(nodes)))
        return each_row(request, lambda row: blob(row, f"read {row['rev']}"))

    code, server = await serve(answer)
    found = await code.backend.versions([codeintel.File("graph", "r", rev, "a.txt", None) for rev in "123"])
    assert [(one.file.rev, one.text) for one in found] == [("1", "logged 1"), ("2", "read 2"), ("3", "logged 3")]
    assert len(server.requests) == 2
