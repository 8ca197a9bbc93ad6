"""Bad input gets a typed error that names the cause."""

import pytest

from codeintel import NotFound, QueryError, connect


@pytest.fixture
def code(corpus):
    return connect(corpus / "harbor")


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("", {}, "empty"),
        ("a\0", {}, "NUL"),
        ("\udce9", {}, "UTF-8"),
        ("a" * 20_000, {}, "20,000 characters"),
        ("a", {"context": -1}, "context"),
        ("a", {"limit": 0}, "limit"),
        ("a", {"limit": -1}, "limit"),
        ("a", {"cursor": "banana"}, "not a cursor"),
        ("a", {"cursor": "src/a+b"}, "not a cursor"),
        ("a", {"cursor": "é"}, "not a cursor"),
        ("a", {"cursor": "W10"}, "not a cursor"),
        ("a", {"language": ""}, "Unknown language"),
        ("a", {"glob": "!"}, "glob is empty"),
        ("a", {"glob": "{1..5000}"}, "too many"),
        ("a", {"skip": "everything"}, "Choose from tests"),
        ("a", {"path": "a\0"}, "NUL"),
    ],
    ids=lambda value: ascii(value)[:24],
)
async def test_a_bad_search(code, text, options, cause):
    with pytest.raises(QueryError, match=cause):
        await code.search(text, **options)


@pytest.mark.parametrize(
    ("regex", "cause"),
    [
        ("a)", "closes no group"),
        ("[a", "class is not closed"),
        ("*a", "nothing to repeat"),
        ("a{2,1}", "rising range"),
        ("[z-a]", "range must rise"),
        ("a\\", "backslash"),
        (r"\q", "means nothing"),
        (r"(a)\1", "backreferences"),
        (r"a\nb", "within one line"),
        (r"a[\r\n]+b", "within one line"),
        (r"a\x00", "NUL"),
        (r"\p{Klingon}", "(?i)property"),
        ("(" * 100 + ")" * 100, "nested"),
        ("((a{1000}){1000}){1000}", "too large"),
    ],
    ids=lambda value: value[:24],
)
async def test_a_bad_regex(corpus, local, regex, cause):
    with pytest.raises(QueryError, match=cause):
        await local(corpus).search(regex, regex=True)


@pytest.mark.parametrize(
    ("rev", "error"),
    [
        *((rev, QueryError) for rev in ["", "--all", "-p", "^main", "main..next", "a\nb", "a\0"]),
        *((rev, NotFound) for rev in ["banana", "0" * 40, "HEAD~99", "HEAD:README.md", "HEAD^{tree}", "a b", "*"]),
        *((rev, NotFound) for rev in ["main@{9999}", "main@{upstream}", "main@{push}", "nope@{u}", "@{-9}", "HEAD^@"]),
    ],
)
async def test_a_bad_revision(code, rev, error):
    for ask in (
        lambda: code.search("a", rev=rev),
        lambda: code.read("README.md", rev=rev),
        lambda: code.history(rev=rev),
        lambda: code.contributors(rev=rev),
        lambda: code.diff(rev),
        lambda: code.diff("HEAD", rev),
        lambda: code.show(rev),
    ):
        with pytest.raises(error, match="revision"):
            await ask()


@pytest.mark.parametrize(
    ("filters", "cause"),
    [
        ({"since": "banana"}, "Cannot read the date 'banana'"),
        ({"until": "2024-02-30"}, "2024-02-30"),
        ({"since": "03/05/2024"}, "day or its month"),
        ({"since": "99999999999y"}, "out of range"),
        ({"since": "2024-03-05", "until": "2024-03-01"}, "is after"),
        ({"message": ""}, "message filter is empty"),
        ({"changed": "a\nb"}, "one line"),
    ],
)
async def test_a_bad_history_filter(code, filters, cause):
    with pytest.raises(QueryError, match=cause):
        await code.history(**filters)


@pytest.mark.parametrize("method", ["read", "blame"])
@pytest.mark.parametrize(
    ("target", "lines", "cause"),
    [
        ("README.md", {"start": 0}, "count from 1"),
        ("README.md", {"end": -1}, "count from 1"),
        ("README.md", {"start": 3, "end": 2}, "before it starts"),
        ("README.md", {"start": 4}, "has 3 lines"),
        ("README.md:0", {}, "count from 1"),
        ("README.md:1-0", {}, "count from 1"),
        ("README.md:3-2", {}, "before it starts"),
        ("README.md:99", {}, "has 3 lines"),
        ("", {}, "folder"),
    ],
)
async def test_a_bad_line_range(code, method, target, lines, cause):
    with pytest.raises(QueryError, match=cause):
        await getattr(code, method)(target, **lines)


@pytest.mark.parametrize("rev", [None, "HEAD"])
@pytest.mark.parametrize("path", ["missing.py", "README.md/below", "a" * 5000, "~"], ids=lambda path: path[:20])
async def test_a_missing_path(code, path, rev):
    for ask in (code.read, code.ls, code.outline, code.blame, code.history):
        with pytest.raises(NotFound, match="No file or folder"):
            await ask(path, rev=rev)


async def test_a_symlink_that_leads_nowhere(project, local):
    folder = project({"a.txt": "hit\n"})
    (folder / "loop").symlink_to("loop")
    (folder / "broken").symlink_to("missing")
    assert (await local(folder).search("hit")).complete
    for path in ("loop", "broken"):
        with pytest.raises(NotFound):
            await local(folder).read(path)
