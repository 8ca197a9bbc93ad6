"""Where ripgrep and git grep, run in the obvious way, give wrong or different hits."""

import os
import shutil
import subprocess
import sys

import pytest

from codeintel import GapKind, Hit, QueryError, Results, from_json
from tests.fixture.answers import gap_kinds, pages, paths, places, spans
from tests.fixture.checkout import init, write

SEARCH = """
import sys, codeintel
code = codeintel.sync.connect(codeintel.Local(sys.argv[1], ripgrep=sys.argv[2] or False))
print(codeintel.to_json(code.search("hit")))
"""


def search_in_a_process(folder, engine, *launcher, **options):
    command = [*launcher, sys.executable, "-c", SEARCH, folder, engine or ""]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=60, **options)
    return from_json(done.stdout, Results[Hit])


@pytest.mark.parametrize("options", [{}, {"path": "-"}, {"rev": "HEAD"}])
@pytest.mark.parametrize("text", ["->next", "--force"])
async def test_r1_patterns_and_paths_are_never_options(project, local, text, options):
    code = local(project({"-": "p->next --force\n", "other": "next force\n"}, git=True))
    assert places(await code.search(text, **options)) == ["-:1"]


def test_r2_no_child_reads_our_standard_input(project, engine):
    read_end, write_end = os.pipe()
    with open(read_end, "rb", buffering=0) as ours, open(write_end, "wb", buffering=0) as still_open:
        still_open.write(b"hit on stdin\n")
        assert places(search_in_a_process(project({"a.txt": "hit\n"}, git=True), engine, stdin=ours)) == ["a.txt:1"]
        still_open.close()
        assert ours.read() == b"hit on stdin\n"


async def test_r3_the_users_settings_change_nothing(project, local, monkeypatch, git_config):
    settings = project({"ripgreprc": "--smart-case\n--glob=!a.py\n"})
    monkeypatch.setenv("RIPGREP_CONFIG_PATH", str(settings / "ripgreprc"))
    git_config("[grep]\npatternType = perl\nlineNumber = true\nfullName = true\n[color]\ngrep = always\n")
    code = local(project({"a.py": "hit\n", "b.py": "HIT\n"}, git=True))
    assert paths(await code.search("Hit")) == paths(await code.search("Hit", rev="HEAD")) == ["a.py", "b.py"]


async def test_r4a_no_match_is_no_error(project, local):
    assert await local(project({"a.txt": "miss\n"})).search("hit") == Results((), 0)


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions")
@pytest.mark.parametrize("kind", ["plain", "untracked", "tracked"])
@pytest.mark.parametrize("locked", ["locked", "locked/b.txt"])
def test_r4b_what_cannot_be_read_is_a_gap(project, engine, kind, locked):
    # The superuser reads anything, unless it gives up the right to.
    launcher = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    if launcher and (not shutil.which("setpriv") or subprocess.run([*launcher, "true"]).returncode):
        pytest.skip("needs an ordinary user, or setpriv")
    folder = project({"a.txt": "hit\n", "locked/b.txt": "hit\n"}, git=kind == "tracked")
    if kind == "untracked":
        init(folder)
    (folder / locked).chmod(0)
    try:
        hits = search_in_a_process(folder, engine, *launcher)
    finally:
        (folder / locked).chmod(0o700)
    assert (paths(hits), gap_kinds(hits)) == (["a.txt"], [GapKind.SKIPPED])
    assert "locked" in hits.gaps[0].message
    assert "Permission denied" in hits.gaps[0].message


@pytest.mark.parametrize(("regex", "reason"), [("f(", "not closed"), ("a(?=b)", "lookahead")])
async def test_r4cd_a_bad_regex_is_an_error_with_its_reason(project, local, regex, reason):
    with pytest.raises(QueryError, match=reason):
        await local(project({"a.txt": "ab\n"})).search(regex, regex=True)


async def test_r8_a_whole_word_may_start_with_a_sign(project, local):
    [hit] = await local(project({"a.js": "x = $el + 1\ny = $elm\nz = a$el\n"})).search("$el", word=True)
    assert (hit.line, spans(hit)) == (1, [(4, 7)])


async def test_r8_languages_have_our_names(project, local):
    code = local(project({"a.cc": "hit", "b.go": "hit", "c.tsx": "hit", "d.ts": "hit"}))
    for language, expected in {"c++": "a.cc", "golang": "b.go", "tsx": "c.tsx"}.items():
        assert paths(await code.search("hit", language=language)) == [expected]
    with pytest.raises(QueryError, match="Unknown language 'klingon'"):
        await code.search("hit", language="klingon")


@pytest.mark.parametrize("rev", [None, "HEAD"])
@pytest.mark.parametrize(("regex", "line"), [(r"class \w+:", 1), (r"foo\d+", 2), (r"\<foo\>", 3), (r"^\w{3}$", 3)])
async def test_r9_regexes_have_one_dialect(project, local, regex, line, rev):
    code = local(project({"a.py": "class Héllo:\nfoo12\nfoo\n"}, git=True))
    assert places(await code.search(regex, regex=True, rev=rev)) == [f"a.py:{line}"]


async def test_r10_order_is_stable_and_pages_join_up(project, local):
    files = {f"d{number % 7}/f{number}.txt": "hit\n" * 8 for number in range(250)}
    expected = [f"{path}:{line}" for path in sorted(files) for line in range(1, 9)]
    code = local(project(files))
    for _ in range(5):
        assert places(await code.search("hit", limit=500)) == expected[:500]
    assert [place for page in await pages(code.search, "hit", limit=500) for place in places(page)] == expected


async def test_a_total_that_was_not_counted_is_unknown(project, local):
    code = local(project({f"{number}.txt": "hit\n" * 1000 for number in range(5)}))
    found = await pages(code.search, "hit", limit=2000)
    assert [(len(page), page.total) for page in found] == [(2000, None), (2000, 5000), (1000, 5000)]


async def test_a_page_goes_on_from_its_place_when_earlier_files_change(project, local):
    folder = project({"b.txt": "hit\n", "c.txt": "hit\nhit\n"})
    first = await local(folder).search("hit", limit=2)
    write(folder, {"a.txt": "hit\n", "b.txt": None})
    assert places(await local(folder).search("hit", cursor=first.cursor)) == ["c.txt:2"]


async def test_more_files_than_fit_in_one_command(project, local):
    files = {f"src/{number:0120}.txt": "hit\n" for number in range(400)}
    code = local(project(files, git=True))
    for options in ({}, {"path": "src"}, {"rev": "HEAD"}):
        assert paths(await code.search("hit", limit=None, **options)) == sorted(files)


@pytest.mark.parametrize("pattern", [r"[\w--a]", r"[\w&&[^a]]", "[a-c&&B]", "[abc~~A]"])
async def test_case_is_folded_before_classes_are_combined(project, local, pattern):
    hits = await local(project({"a.txt": "a\nA\nb\nB\n"})).search(pattern, regex=True)
    assert [hit.text for hit in hits] == ["b", "B"]


async def test_a_file_with_very_many_hits_gives_each_with_its_context(local, project):
    lines = [f"{'hit' if number % 7 else 'other'} {number}" for number in range(1, 10_001)]
    code = local(project({"big.txt": "\n".join(lines)}))
    expected = [
        (n + 1, line, tuple(lines[max(n - 2, 0) : n]), tuple(lines[n + 1 : n + 3]))
        for n, line in enumerate(lines)
        if line.startswith("hit")
    ]
    async with code.stream("hit", context=2) as stream:
        assert [(hit.line, hit.text, hit.before, hit.after) async for hit in stream] == expected
    first = await code.search("hit", limit=5000)
    rest = await code.search("hit", limit=5000, cursor=first.cursor)
    assert [hit.line for hit in (*first, *rest)] == [line for line, *_ in expected]
