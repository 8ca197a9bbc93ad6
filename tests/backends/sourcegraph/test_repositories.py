"""Questions that are put to several repositories, of which some cannot answer. The replies are hand-made."""

import pytest

import codeintel
from codeintel import GapKind, NotFound, Unavailable
from tests.backends.sourcegraph import handmade as h
from tests.fixture.answers import gap_kinds, pages
from tests.fixture.standin import reply

CLONING = "repository does not exist (clone in progress): cloning"
SIGNED = {"message": "M", "author": {"date": "2024-01-01T00:00:00Z", "person": {"name": "A", "email": "a@b"}}}
NO_DIFF = {"fileDiffs": {"rawDiff": "", "nodes": []}, "commits": {"nodes": []}}


def repositories(*names, fails=lambda row: row["repo"] == "cloning", error=CLONING, paths=("a.txt",)):
    """An `answer` in which `r` has the paths and every revision but `gone`, and `other` has only its head."""

    def one(row):
        if "rev" not in row:
            return {"name": row["repo"], "branches": h.page([]), "tags": h.page([])}
        if row["rev"] == "gone" or (row["repo"] == "other" and row["rev"] not in ("HEAD", h.HEAD)):
            return {"name": row["repo"], "commit": None}
        node = h.blob(row, "text")["commit"]["path"] if row["repo"] == "r" and row.get("path") in paths else None
        node = {"__typename": "GitTree", "entries": []} if row.get("path") == "" else node
        whole = h.commit(row, path=node, ancestors=h.page([]), parents=[], diff=NO_DIFF, **SIGNED)
        return whole | {"base": {"oid": h.HEAD}, "ahead": NO_DIFF, "behind": NO_DIFF}

    def answer(request):
        if h.asks(request, "repositories("):
            return h.each_row(request, lambda row: h.page([{"name": name} for name in names]))
        if not h.asks(request, "repository("):
            return None
        errors = [{"message": error, "path": [f"a{n}"]} for n, row in enumerate(h.rows(request)) if fails(row)]
        return h.each_row(request, one, errors=errors)

    return answer


CHANGES = {
    "show": lambda code, rev: code.show(rev),
    "diff": lambda code, rev: code.diff("v1", rev),
    "stretch": lambda code, rev: code.what_changed(base="v1", rev=rev),
}


@pytest.mark.parametrize("question", CHANGES)
async def test_a_repository_that_failed_is_a_gap_and_one_that_lacks_the_revision_is_not(serve, question):
    code, _ = await serve(repositories("cloning", "other", "r"))
    [gap] = (await CHANGES[question](code, "v2")).gaps
    assert (gap.kind, "clone in progress" in gap.message) == (GapKind.UNAVAILABLE, True)
    code, _ = await serve(repositories("other", "r"))
    assert (await CHANGES[question](code, "v2")).complete


@pytest.mark.parametrize("method", ["read", "outline", "dependency_map"])
async def test_a_file_that_one_repository_has_comes_with_the_gap_of_one_that_failed(serve, method):
    code, _ = await serve(repositories("cloning", "other", "r", paths=["a.py"]))
    for client in (code, codeintel.connect(codeintel.Together(code.backend))):
        assert gap_kinds(await getattr(client, method)("a.py", rev="v2")) == [GapKind.UNAVAILABLE]
    assert (await getattr(code, method)("a.py", repo="r")).complete


@pytest.mark.parametrize("question", CHANGES)
async def test_a_revision_that_is_not_found_tells_of_the_repositories_that_were_not_asked(serve, monkeypatch, question):
    code, _ = await serve(repositories("a", "cloning", "r"))
    with pytest.raises(Unavailable, match=r"No revision.*clone in progress"):
        await CHANGES[question](code, "gone")

    monkeypatch.setattr("codeintel.backends.sourcegraph.files.MOST_REPOS", 1)
    first = h.page([{"name": "r"}], "more")
    code, _ = await serve(
        lambda r: h.each_row(r, lambda row: first) if h.asks(r, "repositories(") else repositories()(r)
    )
    with pytest.raises(NotFound, match=r"No revision.*not all were asked"):
        await CHANGES[question](code, "gone")


@pytest.mark.parametrize("fails", [lambda row: True, lambda row: "under" in row], ids=["path", "log"])
async def test_a_path_that_is_not_found_tells_of_a_repository_that_failed(serve, fails):
    code, _ = await serve(repositories("cloning", "r", fails=lambda row: row["repo"] == "cloning" and fails(row)))
    with pytest.raises(NotFound, match="clone in progress") as caught:
        await code.history("b.txt")
    assert isinstance(caught.value, Unavailable)
    assert str(caught.value).count("clone in progress") == 1


@pytest.mark.parametrize(
    ("error", "kind"),
    [
        ('git command [git rev-parse v2^0] failed (stderr: ""): connection refused', Unavailable),
        ("""git command [git rev-parse v2^0] failed (stderr: "fatal: no upstream"): exit status 128""", NotFound),
        ('ResolveRevision: got bad commit "*^0" for repo "r" at revision "*^0"', NotFound),
    ],
    ids=["down", "refused", "pattern"],
)
async def test_a_git_server_that_is_down_does_not_show_that_a_revision_is_missing(serve, error, kind):
    code, _ = await serve(repositories("r", fails=lambda row: True, error=error))
    with pytest.raises(kind):
        await code.read("a.txt", repo="r", rev="v2")


async def test_pages_miss_no_repository_that_the_server_sorts_in_another_way(serve):
    def answer(request):
        if "stream" in request.path:
            found = [h.match("a.txt", "needle", repo=name) for name in ("apple", "Zebra")]
            return h.stream(h.event("matches", found), h.DONE)
        return repositories("apple", "Zebra")(request)

    code, _ = await serve(answer)
    found = await pages(code.search, "needle", rev="v2", limit=1)
    assert [hit.repo for page in found for hit in page] == ["Zebra", "apple"]


async def test_parted_branches_differ_in_a_file_that_became_a_folder_and_at_the_end_of_a_binary_one(serve):
    start = b"\0" * 200_000
    raw = {
        "old": {"x": b"file\n", "z.bin": start + b"1"},
        "new": {"x": b"y", "x/y": b"inside\n", "z.bin": start + b"2"},
    }

    def one(row):
        patch = "".join(f"diff --git {p} {p}\nBinary files {p} and {p} differ\n" for p in raw["new"])
        kind = "GitBlob" if (row["rev"], row.get("path")) == ("old", "x") else "GitTree"
        sides = {"ahead": {"fileDiffs": {"rawDiff": patch}}, "behind": {"commits": {"nodes": [{"oid": "1"}]}}}
        return h.commit(row, oid=row["rev"], path={"__typename": kind}) | {"base": {"oid": row.get("old", "")}, **sides}

    def answer(request):
        if request.body:
            return h.each_row(request, one)
        rev, _, path = request.path.partition("@")[2].partition("/-/raw/")
        return reply(raw[rev][path], kind="text/plain") if path in raw[rev] else reply(status=404)

    code, _ = await serve(answer)
    diff = await code.diff("old", "new", repo="r")
    assert [(file.path, file.status) for file in diff.files] == [
        ("x", "deleted"),
        ("x/y", "added"),
        ("z.bin", "modified"),
    ]
