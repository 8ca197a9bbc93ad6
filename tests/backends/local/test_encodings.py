"""Odd bytes in files and in their names."""

import sys

import pytest

from codeintel import Hit, NotFound, Results, connect, from_json, to_json
from tests.fixture.answers import paths, places, spans
from tests.fixture.checkout import commit, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs file names that other systems refuse")
at_both = pytest.mark.parametrize("rev", [None, "HEAD"])


@at_both
async def test_f1_bytes_that_are_not_utf8(project, local, rev):
    code = local(project({"latin.txt": b"caf\xe9 hit\n", b"n\xe9.txt": "hit\n", "plain.txt": "hit\n"}, git=True))
    hits = from_json(to_json(await code.search("hit", rev=rev)).encode(), Results[Hit])
    assert paths(hits) == ["latin.txt", r"n\xe9.txt", "plain.txt"]
    assert [(await code.read(hit)).text for hit in hits] == ["caf\ufffd hit", "hit", "hit"]
    assert (await code.history(hits[1]))[0].files == tuple(paths(hits))


@at_both
async def test_a_byte_that_is_not_utf8_is_in_no_class(project, local, rev):
    code = local(project({"a.txt": b"caf\xe9 hit\ncafe hit\n"}, git=True))
    assert places(await code.search("caf. hit", regex=True, rev=rev)) == ["a.txt:2"]


@at_both
async def test_f2_spans_and_names_count_characters(project, local, rev):
    code = local(project({"a.py": "é€ hit\ndef run(): ...\n"}, git=True))
    [hit] = await code.search("hit", rev=rev)
    assert spans(hit) == [(3, 6)]
    assert [(symbol.name, symbol.line) for symbol in await code.outline("a.py", rev=rev)] == [("run", 2)]


@at_both
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-8"])
async def test_f3_a_byte_order_mark_is_not_text(project, local, encoding, rev):
    code = local(project({"a.py": "\ufeffdef é_hit():\n    pass\n".encode(encoding)}, git=True))
    [hit] = await code.search("^def é_hit", regex=True, rev=rev)
    assert (hit.line, hit.text, spans(hit)) == (1, "def é_hit():", [(0, 9)])
    assert (await code.read("a.py", rev=rev)).text == "def é_hit():\n    pass"
    assert [(symbol.name, symbol.line) for symbol in await code.outline("a.py", rev=rev)] == [("é_hit", 1)]
    assert places(await code.definitions("é_hit", rev=rev)) == ["a.py:1"]


@at_both
async def test_f4_crlf_ends_a_line(project, local, rev):
    code = local(project({"a.c": "one\r\nhit;\r\ntwo\r\n"}, git=True))
    [hit] = await code.search("hit;$", regex=True, context=1, rev=rev)
    assert (hit.before, hit.text, hit.after, spans(hit)) == (("one",), "hit;", ("two",), [(0, 4)])
    assert places(await code.search("hit;\ntwo", rev=rev)) == ["a.c:2", "a.c:3"]


@at_both
async def test_f5_only_a_newline_ends_a_line(project, local, rev):
    code = local(project({"a.txt": "a\n\f\nb\u2028c\rd\nhit\n"}, git=True))
    assert places(await code.search("hit", rev=rev)) == ["a.txt:4"]
    assert (await code.read("a.txt:4", rev=rev)).text == "hit"
    assert [(run.start, run.text) for run in await code.blame("a.txt:4", rev=rev)] == [(4, "hit")]


@at_both
async def test_f6_a_huge_line_is_clipped_round_its_match(project, local, rev):
    code = local(project({"app.min.js": "x;" * 100_000 + "hit\n", "b.js": "hit\n"}, git=True))
    long, short = await code.search("hit", rev=rev)
    [(start, end)] = spans(long)
    assert (long.clipped, long.text[0], long.text[start:end], len(long.text)) == (True, "…", "hit", 1001)
    assert (short.clipped, short.text) == (False, "hit")


async def test_f7_each_answer_fits_the_disk(project, local):
    text = "def f():\n    pass\n"
    folder = project({"a.py": text}, git=True)
    code = local(folder)
    [old] = await code.outline("a.py")

    write(folder, {"a.py": "\n" * 10 + text})
    assert places(await code.definitions("f")) == ["a.py:11"]
    assert (await code.read(old)).text == text.strip()

    write(folder, {"a.py": None})
    gone = await code.definitions("f")
    assert (list(gone), gone.complete, list(await code.ls())) == ([], True, [])
    with pytest.raises(NotFound):
        await code.read(old)

    write(folder, {"a.py": text})
    assert list(await code.definitions("f")) == [old]


@at_both
async def test_a_nul_anywhere_makes_a_file_binary(project, local, rev):
    files = {"early.c": b"\0int hit;\n", "late.c": b"int hit;\n" + b"\n" * 200_000 + b"\0", "text.c": "int hit;\n"}
    code = local(project(files, git=True))
    hits = await code.search("hit", rev=rev)
    assert (paths(hits), hits.gaps) == (["text.c"], ())
    assert paths(await code.definitions("hit", rev=rev)) == ["text.c"]


NAMES = ["-", "--help", " a ", "a\nb", "a\tb", 'a"b', "a\\b", "a*", ":(top)a", ":!a", "a:1", "a: b", "#a", "!a"]


@at_both
async def test_any_file_name_leads_back_to_its_file(project, local, rev):
    names = [*NAMES, b"n\xe9", r"n\xe9"]
    code = local(project({name: f"hit {number}\n" for number, name in enumerate(names)}, git=True))
    hits = await code.search("hit", rev=rev)
    assert sorted(hit.text for hit in hits) == sorted(f"hit {number}" for number in range(len(names)))
    assert paths(await code.ls(rev=rev)) == paths(hits)
    for hit in hits:
        assert (await code.read(hit.path, rev=rev)).text == hit.text
        assert list(await code.search("hit", path=hit.path, rev=rev)) == [hit]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
async def test_blame_of_utf16_is_not_shifted_by_a_character_that_holds_a_line_feed_byte(project, encoding, newline):
    def version(heading, value, last="end = 1"):
        lines = [f"\ufeff# 上\u0a0a {heading} 上", "def f():", f"    return {value}", "", last, ""]
        return {"a.py": newline.join(lines).encode(encoding)}

    folder = project(version("old", 1), git=True)
    commit(folder, version("old", 2), "Body", date="2024-02-01T12:00:00+00:00")
    commit(folder, version("new", 2), "Heading", date="2024-03-01T12:00:00+00:00")
    write(folder, version("new", 2, "end = 2"))
    code = connect(folder)
    runs = await code.blame("a.py")
    assert [(run.start, run.end, run.commit and run.commit.subject) for run in runs] == [
        (1, 1, "Heading"),
        (2, 2, "Add files"),
        (3, 3, "Body"),
        (4, 4, "Add files"),
        (5, 5, None),
    ]
    assert "\n".join(run.text for run in runs) == (await code.read("a.py")).text
    assert [(run.text, run.commit.subject) for run in await code.blame("a.py:3", rev="HEAD")] == [
        ("    return 2", "Body")
    ]
    assert (await code.symbol_context("f")).last_change.subject == "Body"
