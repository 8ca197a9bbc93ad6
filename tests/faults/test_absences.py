"""A failure never passes for an absence. The servers are stand-ins."""

import json
from contextlib import asynccontextmanager

import pytest

import codeintel
from codeintel import GapKind, NotFound, Unavailable
from codeintel.backends.opengrok import pages
from codeintel.transport.http import Reply
from tests.backends.sourcegraph import handmade
from tests.fixture.standin import page, reply, stand_in

NAMED = [lambda code: code.symbol_context("dock"), lambda code: code.call_graph("dock"), lambda code: code.read("dock")]


@asynccontextmanager
async def sourcegraph(answer):
    async with stand_in(answer) as server, codeintel.connect(codeintel.Sourcegraph(server.url)) as code:
        yield code


def holding(files, broken):
    """The repositories `r` and `s`, of which `r` has the files. A row for a broken path of it fails."""

    def one(row):
        if row["repo"] == "r" and row["path"] in files:
            return handmade.blob(row, files[row["path"]])
        is_folder = row["repo"] == "r" and any(path.startswith(row["path"] + "/") for path in files)
        return handmade.commit(
            row, path={"__typename": "GitTree", "entries": []} if is_folder or not row["path"] else None
        )

    def answer(request):
        if "stream" in request.path and "dock" in request.target and "type%3Apath" not in request.target:
            return handmade.stream(
                handmade.event("matches", [handmade.match("a.py", "def dock(): pass")]),
                handmade.progress(1),
                handmade.DONE,
            )
        if handmade.asks(request, "repositories("):
            return handmade.each_row(request, lambda row: handmade.page([{"name": "r"}, {"name": "s"}]))
        if not handmade.asks(request, "path(path"):
            return handmade.answering(request)
        failed = [n for n, row in enumerate(handmade.rows(request)) if (row["repo"], row["path"]) == ("r", broken)]
        return handmade.each_row(request, one, errors=[{"message": "disk on fire", "path": [f"a{n}"]} for n in failed])

    return answer


@pytest.mark.parametrize("ask", NAMED)
async def test_a_definition_in_a_file_that_cannot_be_read_is_not_missing(ask):
    async with sourcegraph(holding({"a.py": "def dock(): pass\n"}, "a.py")) as code:
        with pytest.raises(Unavailable, match="disk on fire") as caught:
            await ask(code)
    assert not isinstance(caught.value, NotFound)


@pytest.mark.parametrize("ask", NAMED)
@pytest.mark.parametrize("status", [401, 500])
async def test_a_definition_may_be_in_the_source_that_failed(project, ask, status):
    local = codeintel.Local(project({"a.py": "x = 1\n"}))
    with pytest.raises(NotFound) as caught:
        await ask(codeintel.connect(local))
    assert not isinstance(caught.value, Unavailable)
    async with (
        stand_in(lambda request: reply("", status)) as server,
        codeintel.connect(codeintel.Together(local, codeintel.Sourcegraph(server.url))) as code,
    ):
        with pytest.raises(Unavailable, match=f"HTTP {status}"):
            await ask(code)


async def test_a_file_may_be_in_the_repository_that_failed():
    async with sourcegraph(holding({"r/a.py": "", "r/AGENTS.md": "Near.", "AGENTS.md": "Far."}, "r/a.py")) as code:
        with pytest.raises(Unavailable, match="disk on fire"):
            await code.outline("r/a.py")
        [gap] = (await code.guidance("r/a.py")).gaps
    assert (gap.kind, "disk on fire" in gap.message) == (GapKind.UNAVAILABLE, True)


async def test_a_name_is_still_read_though_one_repository_cannot_say_that_it_is_no_path(project):
    async with stand_in(holding({"a.py": "def dock(): pass\n"}, "dock")) as server:
        both = codeintel.Together(codeintel.Local(project({"b.py": ""})), codeintel.Sourcegraph(server.url))
        async with codeintel.connect(both) as code:
            assert (await code.read("dock")).text == "def dock(): pass"


@pytest.mark.parametrize("lost", ["a0", "name", "commit", "oid", "path", "__typename", "content", "binary"])
async def test_a_reply_that_lacks_a_field_is_neither_used_nor_kept(lost):
    losses = [lost]

    def answer(request):
        if not handmade.asks(request, "path(path"):
            return handmade.answering(request)
        whole = json.dumps({"data": {"a0": handmade.blob({"repo": "r"}, "text")}})
        return reply(whole.replace(f'"{losses[0]}"', '"other"') if losses else whole, kind="application/json")

    async with sourcegraph(answer) as code:
        with pytest.raises(Unavailable, match="not Sourcegraph's"):
            await code.read("a.py", repo="r")
        losses.clear()
        assert (await code.read("a.py", repo="r")).text == "text"


async def test_a_commit_may_be_in_the_repository_that_failed():
    def answer(request):
        if handmade.asks(request, "repositories("):
            return handmade.each_row(request, lambda row: handmade.page([{"name": "r"}, {"name": "s"}]))
        errors = [{"message": "disk on fire", "path": ["a1"]}]
        return handmade.each_row(request, lambda row: {"name": row["repo"], "commit": None}, errors=errors)

    async with sourcegraph(answer) as code:
        with pytest.raises(Unavailable, match=r"No revision.*disk on fire"):
            await code.show("abcdef1")


async def test_a_null_in_place_of_the_repositories_is_a_failure():
    async with sourcegraph(lambda request: handmade.each_row(request, lambda row: None)) as code:
        with pytest.raises(Unavailable, match="not Sourcegraph's"):
            await code.repos()


async def test_a_folder_whose_page_fails_is_not_missing():
    def answer(request):
        return page("", 500) if "/xref/" in request.path else page("", 404) if "src" in request.target else None

    async with stand_in(answer) as server, codeintel.connect(codeintel.OpenGrok(server.url)) as code:
        with pytest.raises(Unavailable, match="/xref/"):
            await code.guidance("src", repo="p")


def _page(body):
    return Reply("url", 200, "text/html", b'<html><meta name="generator" content="OpenGrok">%s</html>' % body)


def test_a_link_that_leads_nowhere_is_a_failure():
    with pytest.raises(Unavailable, match="new way"):
        pages.rows(_page(b'<table id="results"><tr><td class="f"><a>x</a></td><td></td></tr></table>'))


def test_a_folders_names_do_not_keep_its_page_alive():
    names = pages.folder(_page(b'<table id="dirlist"><tbody><tr><td></td><td><a href="a.c">a</a></td></tr></table>'))
    assert [(name, type(name)) for name in names] == [("a.c", str)]
