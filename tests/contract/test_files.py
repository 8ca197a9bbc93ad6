import pytest

import codeintel
from codeintel import Ambiguous, NotFound, QueryError, Unsupported
from tests.fixture.answers import paths, subjects
from tests.fixture.harbor import CLOCK


async def test_repos_come_by_name(code):
    assert [repo.name for repo in await code.repos()] == ["beacon", "harbor"]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("POOL", ["harbor/pool.py", "tests/test_pool.py"]),
        ("light/la", ["java/light/Lamp.java"]),
        ("*.{h,tsx}", ["native/ring.h", "web/Panel.tsx"]),
        ("go/**/*.go", ["go/horn/horn.go", "go/main.go"]),
        ("[id].txt", ["odd/C#/my lib+x/[id].txt"]),
        ("kraken", []),
    ],
)
async def test_find_files_takes_part_of_a_path_or_a_glob(code, pattern, expected):
    assert sorted(paths(await code.find_files(pattern))) == expected


async def test_ls_gives_what_is_directly_in_a_folder(code):
    entries = await code.ls("go")
    assert [(e.repo, e.path, e.is_dir) for e in entries] == [
        ("beacon", "go/go.mod", False),
        ("beacon", "go/horn", True),
        ("beacon", "go/main.go", False),
    ]


async def test_ls_of_the_source_gives_its_repositories(code):
    assert [(e.repo, e.path, e.is_dir) for e in await code.ls()] == [("beacon", "", True), ("harbor", "", True)]
    assert paths(await code.ls("beacon")) == ["README.md", "go", "java", "rust", "web"]


async def test_ls_of_a_file_gives_the_file(code):
    assert [(entry.path, entry.is_dir) for entry in await code.ls("go/main.go")] == [("go/main.go", False)]


async def test_read_gives_a_whole_file(code):
    excerpt = await code.read("harbor/clock.py")
    assert (excerpt.repo, excerpt.path, excerpt.start, excerpt.end) == ("harbor", "harbor/clock.py", 1, 5)
    assert excerpt.text + "\n" == CLOCK


@pytest.mark.parametrize(
    ("target", "options", "expected"),
    [
        ("harbor/pool.py", {"start": 8, "end": 9}, (8, 9)),
        ("harbor/pool.py", {"start": 18}, (18, 19)),
        ("harbor/pool.py", {"end": 2}, (1, 2)),
        ("harbor/pool.py", {"start": 18, "end": 500}, (18, 19)),
        ("harbor/pool.py:14", {}, (14, 14)),
        ("harbor/pool.py:13-14", {}, (13, 14)),
        ("harbor/pool.py:14", {"expand": True}, (12, 16)),
        ("Pool.release", {}, (18, 19)),
        ("Pool.release", {"end": 18}, (18, 18)),
        ("harbor/__init__.py", {}, (1, 0)),
    ],
)
async def test_a_range_includes_both_ends(code, target, options, expected):
    excerpt = await code.read(target, **options)
    assert (excerpt.start, excerpt.end) == expected
    assert len(excerpt.text.splitlines()) <= excerpt.end - excerpt.start + 1


async def test_every_hit_reads_back_as_its_own_line(code):
    hits = await code.search("flotsam")
    assert len(hits) == 7
    assert [(await code.read(hit)).text for hit in hits] == [hit.text for hit in hits]


@pytest.mark.parametrize(
    ("path", "error"), [("harbor/legacy.py", NotFound), ("native", QueryError), ("odd/binary.dat", Unsupported)]
)
async def test_only_a_text_file_can_be_read(code, path, error):
    with pytest.raises(error, match=path):
        await code.read(path)


@pytest.mark.parametrize("method", ["read", "ls", "overview", "guidance", "history", "blame", "contributors"])
async def test_a_path_in_several_repositories_is_ambiguous(code, method):
    with pytest.raises(Ambiguous) as caught:
        await getattr(code, method)("README.md")
    assert caught.value.candidates == ("beacon/README.md", "harbor/README.md")


async def test_a_candidate_or_a_repository_settles_an_ambiguous_path(code):
    assert (await code.read("beacon/README.md", end=1)).text == "# Beacon"
    assert (await code.read("README.md", end=1, repo="harbor")).text == "# Harbor"


async def test_overview_of_a_folder(code):
    overview = await code.overview("native")
    assert (overview.repos, overview.files, overview.languages) == (("harbor",), 3, {"c": 2, "c++": 1})
    assert paths(overview.entries) == ["native/crane.cpp", "native/ring.c", "native/ring.h"]
    assert subjects(overview.commits) == ["Add the crane"]


async def test_overview_of_a_file(code):
    overview = await code.overview("harbor/dock.py")
    assert (overview.lines, overview.imports) == (11, ("harbor.pool",))
    assert [symbol.name for symbol in overview.symbols] == ["dock", "arrive"]


async def test_overview_of_the_source(code):
    overview = await code.overview()
    assert (overview.repos, overview.files) == (("beacon", "harbor"), 34)


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("harbor/pool.py", ["harbor/AGENTS.md", "AGENTS.md"]),
        ("native", ["AGENTS.md"]),
        ("native/not_written_yet.c", ["AGENTS.md"]),
        ("web/status.ts", []),
    ],
)
async def test_guidance_comes_nearest_first(code, path, expected):
    assert paths(await code.guidance(path)) == expected


async def test_health_says_that_the_source_can_answer(code):
    [health] = await code.health()
    assert (health.origin, health.ok, health.problems) == (code.backend.name, True, ())


async def test_every_file_is_listed_and_read_as_it_is_on_disk(code, corpus):
    files = await code.find_files("*", glob="!*.dat")
    assert len(files) == 33
    disk = codeintel.connect(codeintel.Local(corpus, name=code.backend.name))
    for file in files:
        assert await code.read(file) == await disk.read(file)


async def test_every_source_file_has_its_blame(code):
    for file in await code.find_files("*.{py,c,h,cpp,java,go,rs,js,ts,tsx}", glob="!__init__.py"):
        runs = await code.blame(file)
        assert "\n".join(run.text for run in runs) == (await code.read(file)).text
        assert all(run.commit for run in runs)
