"""`fit`: no reply is over its budget, and the parts of an answer add up to it."""

import json
import re

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

import codeintel
from codeintel import QueryError, fit, from_json
from tests.fixture.checkout import checkout, commit
from tests.fixture.generated import examples

BUDGET = 4096
USERS = {
    f"app/user{n:03}.py": f"import os\nfrom core import hub\n\ndef near{n}():\n    hub()\n\ndef far{n}():\n    near{n}()\n"
    for n in range(120)
}
STEPS = "".join(
    f"    if step == {n}:\n        # Step {n}.\n        first_{n} = work({n})\n        second_{n} = work(first_{n})\n"
    for n in range(100)
)
FILES = {
    **USERS,
    "core.py": "def hub(): ...\n",
    "long.py": f'def long(\n        step,\n        other,\n):\n    """Take a step."""\n{STEPS}    return step\n\nlong(1, 2)\n',
    "rows.txt": "".join(f"row {n} é\n" for n in range(1, 3001)),
    "wide.txt": f"before\n{'w' * 50_000}\nafter\n",
}


@pytest.fixture(scope="module")
def code(tmp_path_factory):
    folder = checkout(tmp_path_factory.mktemp("big") / "big", FILES)
    rows = "".join(f"row {n} {'changed' if n % 10 or n > 2000 else 'é'}\n" for n in range(1, 3001))
    commit(folder, {"rows.txt": rows, "z.txt": "last\n"}, "Change the rows\n\n" + "Because.\n" * 5000)
    return codeintel.sync.connect(folder)


def parts(ask, budget=BUDGET, **options):
    """Every reply, by following the cursors. `ask` takes a cursor."""
    replies, cursor = [], None
    while len(replies) < 1000:
        replies.append(fit(ask(cursor), budget, cursor=cursor, **options))
        assert len(replies[-1].encode()) <= budget
        if not (found := re.search(r"cursor=([\w~.-]+)", replies[-1])):
            return replies
        cursor = found[1]
    raise AssertionError("The cursors never end.")


def values(answer, budget=BUDGET):
    return [from_json(reply, type(answer)) for reply in parts(lambda _: answer, budget, json=True)]


def rows(replies):
    return [(int(n), text) for reply in replies for n, text in re.findall(r"(?m)^(\d+)[:-](.*)$", reply)]


def test_an_answer_that_fits_is_whole(code):
    assert fit(code.read("core.py")) == "core.py\n1:def hub(): ..."
    graph = code.call_graph("near1")
    assert from_json(fit(graph, json=True), codeintel.CallGraph) == graph


@examples(15)
@given(budget=st.integers(4096, 40_000), limit=st.sampled_from([None, 170, 999]))
def test_hits_come_once_each_across_parts_and_pages(code, budget, limit):
    replies = parts(lambda cursor: code.search("row 1", path="rows.txt", limit=limit, cursor=cursor), budget)
    assert [n for n, _ in rows(replies)] == [n for n in range(1, 3001) if str(n)[0] == "1"]


@examples(15)
@given(budget=st.integers(4096, 40_000))
def test_a_file_is_cut_between_lines(code, budget):
    whole = code.read("rows.txt")
    replies = parts(lambda _: whole, budget)
    assert rows(replies) == list(whole.numbered())
    assert all(len(reply.encode()) > budget - 400 for reply in replies[:-1])
    assert "\n".join(part.text for part in values(whole, budget)) == whole.text


def test_a_page_in_json_names_the_cursor_of_its_cut(code):
    first = json.loads(fit(code.search("hub"), BUDGET, json=True))
    rest = json.loads(fit(code.search("hub", cursor=first["cursor"]), BUDGET, cursor=first["cursor"], json=True))
    given_ = [(hit["path"], hit["line"]) for hit in first["items"] + rest["items"]]
    assert given_ == [(hit.path, hit.line) for hit in code.search("hub", limit=len(given_))]


def test_a_line_too_long_for_any_reply_is_clipped(code):
    replies = parts(lambda _: code.read("wide.txt"))
    assert [text[-6:] for _, text in rows(replies)] == ["before", "wwwww…", "after"]
    assert "clipped" in replies[1]


def test_a_hit_with_too_much_context_keeps_the_nearest(code):
    [reply] = parts(lambda _: code.search("row 1500 ", context=1000, path="rows.txt"))
    assert all(text.startswith(f"row {n} ") for n, text in rows([reply]))
    assert {1499, 1500, 1501} <= {n for n, _ in rows([reply])}


def test_a_graph_gives_every_edge_nearest_first(code):
    graph = code.call_graph("hub", depth=2)
    assert [edge for part in values(graph, 8192) for edge in part.edges] == list(graph.edges)
    replies = parts(lambda _: graph)
    assert re.findall(r": ((?:near|far)\d+) ", "\n".join(replies)) == [edge.caller.name for edge in graph.edges]
    assert "none found" not in "".join(replies)
    assert "clipped" not in "".join(replies)


@pytest.mark.parametrize("direction", ["uses", "both"])
def test_a_map_gives_every_import(code, direction):
    found = code.dependency_map("app", direction=direction)
    for field in ("edges", "external"):
        assert [item for part in values(found) for item in getattr(part, field)] == list(getattr(found, field))
    text = "\n".join(parts(lambda _: found))
    assert (text.count(" core.py"), text.count("external: os")) == (120, 120)
    assert "clipped" not in text


def test_a_context_gives_every_caller(code):
    context = code.symbol_context("hub")
    assert [edge for part in values(context, 8192) for edge in part.callers] == list(context.callers)
    assert f"{len(context.callers) - 30} more in the call graph" in fit(context)
    assert len(re.findall(r"near\d+", "".join(parts(lambda _: context, verbose=True)))) == len(context.callers)


def test_a_hunk_that_is_cut_keeps_its_line_numbers(code):
    diff = code.diff("HEAD~1", "HEAD")
    old, new = (code.read("rows.txt", rev=rev).text.split("\n") for rev in ("HEAD~1", "HEAD"))
    hunks = [hunk for part in values(diff) for file in part.files if file.path == "rows.txt" for hunk in file.hunks]
    assert [line for hunk in hunks for line in hunk.lines] == [line for h in diff.files[0].hunks for line in h.lines]
    for hunk in hunks:
        for lines, start, length, mark in (
            (old, hunk.old_start, hunk.old_lines, "-"),
            (new, hunk.new_start, hunk.new_lines, "+"),
        ):
            assert [line[1:] for line in hunk.lines if line[0] in (" ", mark)] == lines[start - 1 :][:length]


def test_a_cut_commit_names_its_other_files_and_clips_its_message(code):
    change = code.show()
    replies = parts(lambda _: change, 16384)
    assert "z.txt +1 -0" in replies[0]
    assert "Change the rows" in replies[0]
    assert "+last" in replies[-1]
    assert len(replies) < 15


def test_blame_is_cut_inside_a_long_run(code):
    runs = code.blame("rows.txt", start=2001)
    assert list(re.findall(r"(?m)^ (\d+):", "\n".join(parts(lambda _: runs, verbose=True)))) == [
        str(n) for n in range(2001, 3001)
    ]


@pytest.mark.parametrize("method", ["read", "symbol_context"])
def test_a_long_function_keeps_its_signature_and_skeleton(code, method):
    [reply] = parts(lambda _: getattr(code, method)("long"))
    shown = dict(rows([reply]))
    assert [shown[n].strip() for n in (1, 2, 3, 4, 406)] == ["def long(", "step,", "other,", "):", "return step"]
    assert sum("if step ==" in text for text in shown.values()) == 100
    assert "# Step 50." not in reply
    assert "\n…\n" in reply
    assert "start and end" in reply
    assert ("(top level) 408" in reply) == (method == "symbol_context")


def test_a_folded_function_keeps_the_lines_that_were_asked_for(code):
    excerpt = code.read("long.py:300", expand=True)
    [folded] = values(excerpt)
    shown = dict(folded.numbered())
    assert {1, *range(290, 311)} <= shown.keys()
    assert shown.items() < dict(excerpt.numbered()).items()
    assert (folded.start, folded.end, folded.complete) == (1, 406, False)


def test_many_gaps_do_not_crowd_out_the_answer(code):
    found = code.batch_search([f"row {n}" for n in range(1, 61)], limit=1)
    replies = parts(lambda _: found)
    assert len(re.findall(r"(?m)^# row", "\n".join(replies))) == 60
    assert "clipped" in replies[0]


def test_a_cursor_of_another_answer_is_refused(code):
    [cursor] = re.findall(r"cursor=(\S+)", fit(code.read("rows.txt"), BUDGET))
    with pytest.raises(QueryError, match="another question"):
        fit(code.read("rows.txt", start=2), BUDGET, cursor=cursor)


@examples(50)
@given(st.text("0123456789.~-x", min_size=1))
def test_a_made_up_cursor_is_refused(code, place):
    with pytest.raises(QueryError, match="cursor"):
        fit(code.read("core.py"), cursor=f"~{place}")


def test_a_budget_too_small_for_anything_is_refused(code):
    with pytest.raises(QueryError, match="4,096"):
        fit(code.read("core.py"), 100)


@pytest.mark.parametrize("as_json", [False, True])
def test_a_page_whose_cursor_is_long_goes_on(tmp_path, as_json):
    path = "/".join(["a-folder-with-a-long-name"] * 7) + "/rows.txt"
    code = codeintel.sync.connect(checkout(tmp_path / "deep", {path: f"row {'x' * 100}\n" * 45}))
    for limit in range(1, 9) if as_json else range(30, 40):
        replies = parts(lambda cursor, limit=limit: code.search("row", limit=limit, cursor=cursor), json=as_json)
        assert "".join(replies).count(f"row {'x' * 100}") == 45


def test_a_cut_batch_still_says_that_a_query_has_more(code):
    found = code.batch_search(["row 1", "row 2"], path="rows.txt", limit=300)
    replies = parts(lambda _: found)
    assert len(replies) > 1
    assert "'row 2': Showing 1 to 300 of 1,111. Raise the limit, or search for it alone." in replies[-1]


def test_a_cut_query_keeps_its_total(code):
    found = code.batch_search(["row 11"], path="rows.txt", limit=200)
    assert {json.loads(reply)["items"][0]["hits"]["total"] for reply in parts(lambda _: found, json=True)} == {111}


def test_a_batch_with_a_query_that_is_not_utf8_is_written(code):
    assert "# \\ud800 (failed)" in fit(code.batch_search(["def hub", "\ud800"]))


def test_what_is_clipped_is_named(code):
    assert fit(code.history(message="rows"), BUDGET, verbose=True).endswith("clipped: message.")
    assert "clipped: lines. A search shows any part of a line." in fit(code.read("wide.txt:2"), BUDGET)


def test_a_clipped_hit_says_so_and_keeps_its_spans_inside(code):
    [hit] = code.search("def hub")
    long = attrs.evolve(hit, text="hub " * 5000, spans=(codeintel.Span(0, 9000), codeintel.Span(9000, 9003)))
    [short] = from_json(fit(codeintel.Results.whole([long]), BUDGET, json=True), codeintel.Results[codeintel.Hit])
    assert short.clipped
    assert short.spans == (codeintel.Span(0, len(short.text) - 1),)


def test_a_match_with_long_commits_is_clipped(code):
    [hit] = code.search("def hub")
    found = codeintel.Results.whole([codeintel.FileMatch(*hit.where, (), ("Because. " * 1000,))])
    assert "clipped: commits." in fit(found, BUDGET, json=True)


def test_clipping_gaps_keeps_the_cursor(code):
    page = code.search("row", limit=1)
    gaps = [codeintel.Gap(codeintel.GapKind.SKIPPED, "local", f"{n} {'unread ' * 30}") for n in range(100)]
    page = attrs.evolve(page, gaps=[*gaps[:50], *page.gaps, *gaps[50:]])
    assert fit(page, BUDGET).endswith(f"cursor={page.cursor}")


def test_an_overview_gives_each_thing_once(code):
    view = attrs.evolve(code.overview("app"), imports=tuple(f"module{n}" for n in range(900)))
    for field in ("commits", "imports", "entries"):
        assert [item for part in values(view) for item in getattr(part, field)] == list(getattr(view, field))


def test_a_context_gives_its_last_change_once(code):
    context = code.symbol_context("hub")
    first, *others = values(context, 8192)
    assert (first.last_change, {part.last_change for part in others}) == (context.last_change, {None})


def test_folding_loses_no_match(code):
    found = code.search_and_read("work(", path="long.py", limit=200)
    replies = parts(lambda _: found)
    assert [n for n, text in rows(replies) if "work(" in text] == [hit.line for one in found for hit in one.hits]


@pytest.mark.parametrize("method", ["read", "outline"])
def test_a_cursor_of_a_page_is_refused_where_there_are_no_pages(code, method):
    for cursor in ("123.45", code.search("row", limit=1).cursor):
        with pytest.raises(QueryError, match="cursor"):
            fit(getattr(code, method)("core.py"), cursor=cursor)


def test_a_slice_of_a_result_is_written_like_a_result(code):
    hits = code.search("hub()", limit=None)
    assert fit(hits[:1]) == "1 hit in 1 file\napp/user000.py\n5:hub()"
    assert len(json.loads(fit(hits[:2], json=True))["items"]) == 2
