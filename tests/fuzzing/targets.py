"""Each target makes one input from its seed and reads it. It may raise one of our errors, and nothing else."""

import base64
import json
import shutil
import subprocess
from contextlib import contextmanager, suppress
from datetime import UTC
from functools import cache
from pathlib import Path

import attrs

import codeintel
from codeintel.backends.opengrok import lucene, pages, rest
from codeintel.backends.patches import parse_patch
from codeintel.backends.sourcegraph import commits, events, graphql, queries
from codeintel.backends.zoekt import clauses, patterns
from codeintel.backends.zoekt import wire as zoekt_wire
from codeintel.model.code import File
from codeintel.model.text import decode
from codeintel.query.commits import CommitFilter
from codeintel.query.matcher import Matcher
from codeintel.query.pattern import Pattern
from codeintel.query.scope import Scope
from codeintel.syntax.parsed import parse
from codeintel.transport.http import Reply
from codeintel.transport.unkept import Partial
from tests.faults.network import mistyped_body
from tests.faults.recorded import replies
from tests.fixture import opengrok, sourcegraph, zoekt
from tests.fixture.checkout import git, init, write
from tests.fuzzing.mutations import VALUES, as_bytes, damaged, damaged_bytes, retyped, soup
from tests.fuzzing.samples import COMPILING, CONFIG, MANIFESTS, PATCH
from tests.syntax.test_outlines import CASES, source

REGEX = r"""a b pool K ſ 1 _ - & ~ && -- ~~ . ^ $ | * + ? ( ) (?: (?i) (?-i) (?s) (?x) (?U) (?-u) (?-m) (?P<n> [ ] [^ { } {2}
{1,3} {0} {2,} , # : \ \w \W \d \s \b \B \A \z \< \b{start} \pL \p{Lu} \P{Greek} \p{ \x41 \x{10FFFF} \u00e9 \n \t [:alpha:]
[a-z] [^a] [\x00-\x{10FFFF}] " / AND OR"""


@attrs.frozen
class Ground:
    corpus: Path
    """What `tests.fixture.build` makes."""
    scratch: Path
    server: codeintel.sync.Client | None = None
    """That indexes the same."""
    more_code: Path | None = None

    @property
    def code(self):
        return codeintel.sync.connect(self.corpus)

    def folder(self, files):
        shutil.rmtree(self.scratch / "p", ignore_errors=True)
        (self.scratch / "p").mkdir()
        write(self.scratch / "p", {path: as_bytes(text) for path, text in files.items()})
        return self.scratch / "p"


@contextmanager
def _answered(*about):
    try:
        yield
    except codeintel.Error as error:
        raise AssertionError(*about, error) from error


def regexes(chance, ground):
    """And every server's query for each."""
    flags = {name: chance.random() < 0.5 for name in ("case_sensitive", "word")}
    pattern = Pattern.of(soup(chance, REGEX), regex=chance.random() < 0.9, **flags)
    Matcher(pattern).hits(File("o", "r", None, "p", None), "a pool\nKé 1_b-\n")
    lucene.candidates(pattern, leading_wildcards=chance.random() < 0.5)
    queries.content(pattern, Scope())
    patterns.candidates(pattern)


def scopes(chance, ground):
    path, glob, piece = (
        soup(chance, "a b.py / ** * ? [ ] [! { } , {1..3} ! . - @( ) | : \\ [[:alpha:]] z-a") for _ in "123"
    )
    scope = Scope.of(path=chance.choice([path, None]), glob=glob, path_contains=piece)
    scope.narrow(["a/b.py", "b.py"])
    lucene.in_path(scope.path), queries.paths(scope), clauses.in_path(scope)


def dates(chance, ground):
    def moment():
        sound = ["0001-01-01", "9999-12-31T23:59-23:00", "0001-01-01T00:00+01:00", "5 March 2024", "7d", "2 years ago"]
        return damaged(chance, chance.choice(sound), "0 1 9 - / . : T Z + W")

    wanted = CommitFilter.of(**{end: moment() for end in chance.sample(["since", "until"], chance.choice([1, 1, 2]))})
    # As the backends spell them.
    assert all(end.astimezone(UTC).isoformat() for end in (wanted.since, wanted.until) if end)


def cursors(chance, ground):
    method, text = chance.choice([("search", "berth"), ("find_files", "*"), ("history", None), ("count", "berth")])
    ask = getattr(ground.server or ground.code, method)
    cursor = ask(text, limit=2).cursor
    changed = json.dumps(retyped(chance, json.loads(base64.urlsafe_b64decode(cursor + "=="))))
    ask(
        text,
        limit=2,
        cursor=chance.choice([damaged(chance, cursor), base64.urlsafe_b64encode(changed.encode()).decode()]),
    )


def names(chance, ground):
    words = "Pool acquire . :: -> # : 12 0 - harbor/pool.py harbor/pool.py:12 native/ring.c (*Pool) operator () ` = @{ HEAD ^ ~"
    method = chance.choice(
        ["read", "definitions", "references", "blame", "outline", "ls", "call_graph", "show", "history"]
    )
    options = (
        {chance.choice(["rev", "repo"]): soup(chance, words, 2)} if chance.random() < 0.2 and method != "show" else {}
    )
    getattr(ground.server or ground.code, method)(soup(chance, words, 5), **options)


def configs(chance, ground):
    text = damaged(chance, CONFIG, "[ ] { } = , . # true 1 nan 1979-05-27 [[ ]] ''' @ : ~ ~x")
    file = ground.folder({"config.toml": text, "secret": "s"}) / "config.toml"
    config = codeintel.ConfigFile(file)
    before = config.names
    for name in before:
        with suppress(codeintel.Error):
            codeintel.sync.connect(name, config=file)
    config.save(
        name := chance.choice(["lab", "all", "new"]), {"folder": "."}, replace=True, default=chance.random() < 0.5
    )
    assert set(config.names) == {*before, name}


_READERS = {
    b"/api/v1/search": rest.rows,
    b"/api/v1/history": rest.log,
    b"/api/v1/annotation": rest.annotations,
    b"/api/v1/list": rest.folder,
    b"/api/v1/suggest?": rest.suggestions,
    b"/api/v1/projects": rest.names,
    b"/indextime": rest.moment,
    b"/source/ ": pages.home,
    b"/source/search": pages.rows,
    b"/source/more": pages.more,
    b"/source/history": pages.log,
    b"?a=true": pages.annotations,
    b"/source/xref": pages.folder,
    b"/source/rss": pages.feed,
    b".api/graphql": graphql.Answers(graphql.KIND, 1),
    b".api/search/stream": events.Whole(60),
    b"/api/list": zoekt_wire.catalog,
    b"/api/search": zoekt_wire.found,
}


@cache
def _recorded():
    found = {}
    for setup in (*opengrok.RECORDED[1:3], sourcegraph.RECORDED[1], zoekt.RECORDED[1]):
        for key, reply in replies(setup.cassette).items():
            if (read := next((read for part, read in _READERS.items() if part in key), None)) and reply.body:
                found.setdefault(read, []).append(reply)
    return [*found.items()]


def server_replies(chance, ground):
    read, samples = chance.choice(_recorded())
    sent = chance.choice(samples)
    words = "{ } [ ] , : < > </a> <b> </table> <!-- <![CDATA[ &#0; &#xd800; &#99999999999; & 0 null href="
    body = chance.choice(
        [
            lambda: mistyped_body(sent, chance, VALUES),
            lambda: damaged_bytes(chance, sent.body, words),
            lambda: damaged_bytes(chance, b"", words),
        ]
    )()
    with suppress(Partial):
        read(Reply("http://server.test", sent.status, sent.headers["content-type"].partition(";")[0], body))


def patches(chance, ground):
    text = damaged(chance, PATCH, '@@ + - , 0 \\ \\x \\7 \\u \\N{ " a/ b/')
    parse_patch(chance.choice([as_bytes, lambda text: commits.as_git(as_bytes(text).decode(errors="replace"))])(text))


def histories(chance, ground):
    """What real git prints of commits that no porcelain would make."""
    folder = ground.folder({})
    init(folder)

    def plumbing(*words, data):
        return subprocess.run(["git", *words], cwd=folder, input=data, capture_output=True, check=True).stdout.strip()

    def odd(words):
        return as_bytes(soup(chance, words, 4).replace("\0", "")[:200])

    name, parent = odd('a b/ " \\ : ? [ -- @@ .py').replace(b"/", b"").strip(b".\\") or b"a", b""
    for _ in range(2):
        blob = plumbing("hash-object", "-w", "--stdin", data=odd("x\n +y -- @@ \\ diff"))
        entry = b"%s blob %s\t%s\0" % (chance.choice([b"100644"] * 4 + [b"100755", b"120000"]), blob, name)
        tree = plumbing("mktree", "-z", data=entry)
        when = chance.choice([b"1700000000 +0100", b"0 +2359", b"99999999999999 +0000", b"1 +9999", odd("1 + - 0 9")])
        person = b"%s <%s> %s" % (odd("A < > ,"), odd("a @ >"), when)
        coding = chance.choice([b"", b"", b"encoding latin1\n", b"encoding none\n", b"encoding UTF-16\n"])
        text = b"tree %s\n%sauthor %s\ncommitter %s\n%s\n%s" % (tree, parent, person, person, coding, odd("Fix it"))
        commit = plumbing("hash-object", "-w", "-t", "commit", "--literally", "--stdin", data=text)
        parent = b"parent %s\n" % commit
    git(folder, "update-ref", "HEAD", commit.decode())
    code = codeintel.sync.connect(folder)
    with _answered():
        assert len(code.history()) == 2
        assert code.contributors()
        assert code.refs()
        first = code.show("HEAD~")
        [path] = first.commit.files
        assert first.diff.files[0].path == path
        path = f"./{path}"  # A name such as a:\b would be taken for a Windows path.
        assert code.history(path, rev="HEAD")
        codeintel.to_json(code.show("HEAD")).encode()
        if entry.startswith(b"100"):
            assert all(run.commit for run in code.blame(path, rev="HEAD"))


def manifests(chance, ground):
    files = dict(chance.choice([*MANIFESTS, COMPILING]))
    first, *others = files
    path = chance.choice([path for path in others if files[path]] + [first])
    if path.endswith(".json") and chance.random() < 0.7:
        files[path] = json.dumps(retyped(chance, json.loads(files[path])))
    else:
        files[path] = damaged(chance, files[path], "[ ] { } ( ) = , . .. :: * ** ! => / // @ # -I -D ; $ mod super")
    code = codeintel.sync.connect(ground.folder(files))
    codeintel.to_json(code.dependency_map(first, depth=2)).encode()
    code.dependency_map(others[-1], direction="used_by")
    if first.endswith(".c"):
        codeintel.to_text(code.compile_info(first)).encode()


@cache
def _files_by_ending(folder):
    found = {}
    for file in sorted(folder.rglob("*")):
        if file.suffix in {Path(path).suffix for path in CASES} and file.is_file():
            found.setdefault(file.suffix, []).append(file)
    return [*found.values()]


def _damaged_code(chance, ground):
    text = source(path := chance.choice(sorted(CASES)))
    if ground.more_code and chance.random() < 0.8:
        file = chance.choice(chance.choice(_files_by_ending(ground.more_code)))
        path, text = file.name, file.read_text(errors="replace")
        text = text[chance.choice([0, chance.randrange(len(text) + 1)]) :][:3000]
    return path, damaged(chance, text, "{ } ( ) [ ] < > , ; : :: . = => # /* */ // ` $ @ & f class if #if #endif")


def extraction(chance, ground):
    path, text = _damaged_code(chance, ground)
    parsed = parse(path, text := decode(as_bytes(text)))
    for definition in parsed.definitions:
        assert 1 <= definition.start_line <= definition.line <= definition.end_line <= text.count("\n") + 1
        parsed.signature(definition), parsed.type_parameters(definition), parsed.routine(definition.code)
        for extent in filter(None, [definition.type, definition.value]):
            parsed.expression(extent, is_type=extent is definition.type)
    for use in parsed.uses_in(None):
        assert use.name
        assert 1 <= use.line <= text.count("\n") + 1


def sources(chance, ground):
    """And all that is built on their extraction."""
    path, text = _damaged_code(chance, ground)
    code = codeintel.sync.connect(ground.folder({path: text}))
    lines = code.read(path).text.split("\n")
    code.dependency_map(path)
    symbols = code.outline(path)
    assert all(1 <= s.start_line <= s.line <= s.end_line <= len(lines) for s in symbols)
    for symbol in chance.sample([*symbols], min(len(symbols), 2)):
        code.call_graph(symbol, direction="both")


def searches(chance, ground):
    """A real server takes our query, and its answer is a checkout's."""
    lines = (ground.corpus / "harbor" / chance.choice(["harbor/pool.py", "native/ring.c", "odd/é b.txt"])).read_text()
    line = chance.choice([line for line in lines.split("\n") if line])
    text = line[(at := chance.randrange(len(line))) : at + chance.randint(1, 20)]
    options = {name: chance.random() < 0.4 for name in ("case_sensitive", "word")} | {"regex": chance.random() < 0.7}
    if options["regex"]:
        pieces = [f"\\{char}" if char in "()[]{}.*+" else char for char in text]
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(pieces))
            pieces[at : at + chance.randrange(2)] = [chance.choice(REGEX.split())]
        text = "".join(pieces)
    right = ground.code.search(text, repo="harbor", limit=None, **options)
    with _answered(text, options):
        found = ground.server.search(text, repo="harbor", limit=None, **options)
    ours, theirs = ({(hit.path, hit.line, hit.spans) for hit in hits} for hits in (found, right))
    assert ours == theirs or (ours < theirs and found.gaps), f"{text!r} {options}: {sorted(ours ^ theirs, key=str)[:2]}"


TARGETS = {
    target.__name__: target
    for target in (
        regexes,
        scopes,
        dates,
        cursors,
        names,
        configs,
        server_replies,
        patches,
        histories,
        manifests,
        extraction,
        sources,
    )
}
