"""Questions in plain words."""

import pytest

import codeintel
from codeintel.analysis.explore import steps
from codeintel.analysis.explore.gathering import MOST_READ
from tests.fixture.checkout import commit, git, write

SENDER = '''"""Talks to the store."""

import time

LIMIT = 3


class Sender:
    def connect(self):
        return self.socket.open()

    # An upload that failed is tried again.
    def retry_upload(self, blob):
        for attempt in range(LIMIT):
            time.sleep(attempt)
        raise OSError("the store will not have it")

    def close(self):
        self.socket.close()
'''
FILES = {
    "app/sender.py": SENDER,
    "app/main.py": "from app.sender import Sender\n\n\ndef main():\n    Sender().retry_upload(b'')\n",
    "app/settings.py": "def load():\n    return open('limits.toml').read()\n",
    "app/net.c": "int parse_hdr(char *buf)\n{\n    return buf[0];\n}\n",
    "tests/test_sender.py": "def test_retry_upload():\n    assert 'a failed upload'\n",
    "game/spells.lua": "local M = {}\n\nfunction M.heal(who)\n  who.hp = 9\nend\n\nfunction M.cast_fireball(at)\n  at.hp = 0\nend\n",
    "docs/guide.md": "# Start\n\nRun it.\n\n# Backups\n\nCopy the volume each night.\n",
    "limits.toml": "[queue]\ndepth = 4\n\n[quota]\ngigabytes = 10\n",
    "Dockerfile": "FROM scratch\n",
    "blob.bin": b"retry upload failed\0",
}


@pytest.fixture
def folder(project):
    return project(FILES, git=True)


@pytest.fixture
def code(folder):
    return codeintel.sync.connect(folder)


def brief(found):
    return [(one.path, one.line, one.end_line) for one in found]


def test_a_finding_has_its_symbol_lines_and_reason(folder, engine):
    found = codeintel.sync.connect(codeintel.Local(folder, ripgrep=engine)).explore("Where do we retry failed uploads?")
    first = found[0]
    assert (first.path, first.line, first.end_line, first.symbol.qualname) == (
        "app/sender.py",
        13,
        16,
        "Sender.retry_upload",
    )
    assert first.reason == "name has retry, upload; text has failed"
    assert first.text == SENDER.split("\n")[first.text_line - 1].strip()
    assert {one.path for one in found} == {"app/sender.py", "app/main.py", "tests/test_sender.py"}
    assert [one.confidence for one in found] == sorted((one.confidence for one in found), reverse=True)
    assert found.complete


@pytest.mark.parametrize(
    ("question", "place", "reason"),
    [
        ("Sender", ("app/sender.py", 8, 19), "defines Sender"),
        ("Sender.close", ("app/sender.py", 18, 19), "defines close"),
        ("retryUpload", ("app/sender.py", 13, 16), "name has retry, upload"),
        ('who says "will not have it"', ("app/sender.py", 13, 16), 'holds "will not have it"'),
        ("parsing the header", ("app/net.c", 1, 4), "name has parse, hdr"),
        ("tests for retrying uploads", ("tests/test_sender.py", 1, 2), "name has test, retry, upload"),
        ("casting fireballs", ("game/spells.lua", 7, 9), "name has cast, fireball"),
        ("cast_fireball", ("game/spells.lua", 7, 9), "seems to define cast_fireball"),
        ("how do I make backups", ("docs/guide.md", 5, 7), "name has backups"),
        ("quota in gigabytes", ("limits.toml", 4, 5), "name has quota"),
        ("dockerfile base image", ("Dockerfile", 1, 1), "path has dockerfile"),
        ("limits.toml", ("limits.toml", 1, 2), "the question names this file"),
        ("what loads limits.toml", ("app/settings.py", 1, 2), 'holds "limits.toml"'),
        ("sender.py, line 10", ("app/sender.py", 9, 10), "the question points at line 10"),
        ("sender.py:10", ("app/sender.py", 9, 10), "the question points at line 10"),
    ],
)
def test_the_best_place(code, question, place, reason):
    found = code.explore(question)
    assert brief(found)[0] == place
    assert found[0].reason.startswith(reason)


def test_a_trace_leads_to_our_frames_from_the_inside_out(code):
    found = code.explore(
        'Traceback (most recent call last):\n  File "/srv/app/main.py", line 5, in main\n'
        '  File "/srv/app/sender.py", line 10, in connect\n  File "/usr/lib/other/settings.py", line 2, in open\nOSError'
    )
    assert [(one.symbol.name, one.text_line) for one in found[:2]] == [("connect", 10), ("main", 5)]
    assert "app/settings.py" not in {one.path for one in found}


@pytest.mark.parametrize(
    ("path", "text", "frame"),
    [
        ("a.py", "def moor():\n    pass\n\n\ndef sail():\n    pass\n", '  File "/srv/a.py", line 2, in sail'),
        ("a.js", "function moor() {\n}\n\n\nfunction sail() {\n}\n", "    at async Ship.sail (/srv/a.js:2:1)"),
        ("A.java", "class A {\nvoid moor() {}\n\n\nvoid sail() {\n}\n}\n", "\tat A.sail(A.java:2)"),
        ("a.c", "void moor() {\n}\n\n\nvoid sail() {\n}\n", "#1  0x00005555 in sail (r=0x0) at a.c:2"),
    ],
)
def test_a_trace_of_another_version_leads_to_the_function_that_it_names(ask, path, text, frame):
    code = ask({path: text})
    first = code.explore(frame)[0]
    assert (first.line, first.text_line) == (5, 5)
    assert first.reason.startswith("the trace names sail, which is not at line 2 here")
    assert code.explore(frame.replace("sail", "gone"))[0].symbol.name == "moor"


def test_a_message_leads_to_where_it_is_raised(ask):
    code = ask(
        {
            "errors.py": "class Expired(Exception):\n    'A ticket is too old, by its age in seconds.'\n",
            "gate.py": "def admit(n):\n    raise Expired(f'The ticket has age {n} seconds')\n",
        }
    )
    first = code.explore("errors.Expired: The ticket has age 12 seconds")[0]
    assert first.path == "gate.py"
    assert first.reason.startswith('holds "The ticket has age"')


@pytest.mark.parametrize(
    ("best", "neighbour", "link"),
    [
        ("stow()", "pass", "; seems to be called by load_cargo"),
        ("pass", "load_cargo()", "; seems to call load_cargo"),
        ("stow()\n\n\ndef stow(): ...", "pass", ""),
        ("'stow()'", "pass", ""),
    ],
)
def test_a_definition_gains_from_a_likely_neighbour_in_the_call_graph(ask, best, neighbour, link):
    code = ask(
        {
            "a.py": f"def load_cargo():\n    {best}\n",
            "b.py": f"def heave(load_cargo_now):\n    {neighbour.replace('()', '')}\n",
            "c.py": f"def stow(load_cargo_now):\n    {neighbour}\n",
        }
    )
    found = code.explore("load the cargo")
    assert [one.path for one in found] == (["a.py", "c.py", "b.py"] if link else ["a.py", "b.py", "c.py"])
    assert next(one.reason for one in found if one.path == "c.py") == "text has load, cargo" + link
    assert [*code.explore("load the cargo", limit=2)] == [*found[:2]]


@pytest.mark.parametrize(
    ("question", "is_there"),
    [("Sender.reopen", False), ("lib/socket.py", False), ("Sender.close", True), ("retryUpload", True)],
)
def test_part_of_a_name_or_a_path_has_little_confidence(code, question, is_there):
    confidence = code.explore(question)[0].confidence
    assert confidence > 0.7 if is_there else confidence < 0.2


def test_a_number_is_not_found_in_a_longer_one(ask):
    assert [one.path for one in ask({"a.py": "x = 26379\n", "b.py": "x = 6379\n"}).explore("port 6379")] == ["b.py"]


def test_a_question_that_the_code_hardly_answers_has_little_confidence(code):
    assert code.explore("rotate the signing certificate of a volume")[0].confidence < 0.5
    assert code.explore("retry_upload")[0].confidence > 0.7
    assert code.explore("zebra") == codeintel.Findings((), 0)


def test_an_edit_a_new_file_and_a_deletion_show_in_the_next_call(code, folder):
    assert not code.explore("polish the brass")
    write(folder, {"app/new.py": "def polish_brass(): ...\n"})
    assert brief(code.explore("polish the brass")) == [("app/new.py", 1, 1)]
    write(folder, {"app/new.py": "\ndef polish_brass(): ..."})
    assert brief(code.explore("polish the brass")) == [("app/new.py", 2, 2)]
    (folder / "app/new.py").unlink()
    assert not code.explore("polish the brass")


def test_the_options_narrow_it(code, folder):
    def paths(**options):
        return {one.path for one in code.explore("retry_upload in app/main.py:5", **options)}

    assert paths(path="tests") == paths(glob="test_*") == {"tests/test_sender.py"}
    assert paths(language="c") == set()
    assert paths(skip="tests") == {"app/sender.py", "app/main.py"}
    assert "Skipping tests left out 1" in code.explore("retry", skip="tests").gaps[0].message
    git(folder, "rm", "app/sender.py")
    commit(folder, {})
    assert paths(rev="HEAD~1") - paths() == {"app/sender.py"}


def test_an_ignored_file_is_not_found_even_by_name(project, engine):
    folder = project({".gitignore": "secret.py\n", "secret.py": "token = 1\n"}, git=True)
    found = codeintel.sync.connect(codeintel.Local(folder, ripgrep=engine)).explore("token in secret.py:1")
    assert not found


@pytest.mark.parametrize(
    "save", [lambda t: "\ufeff" + t, lambda t: t.replace("\n", "\r\n"), lambda t: t.encode("utf-16")]
)
def test_how_a_file_is_saved_changes_nothing(project, engine, save):
    def answer(text):
        code = codeintel.sync.connect(codeintel.Local(project({"é b.py": text}), ripgrep=engine))
        return [(f.path, f.line, f.reason, f.confidence, f.text) for f in code.explore("retry uploads")]

    assert answer(save(SENDER)) == answer(SENDER) != []


@pytest.mark.parametrize("word", ["İstanbul", "größe", "连接池", "io"])
def test_short_and_foreign_words_are_found(ask, word):
    found = ask({"a.py": f"def one(): ...\n\n\ndef two():\n    return '{word}'\n"}).explore(word)
    assert brief(found) == [("a.py", 4, 5)]


def test_a_definition_is_found_among_many_busier_users(ask):
    users = {f"user{n}.py": "import base\n" + "base.Widget()\n" * 20 for n in range(MOST_READ + 10)}
    found = ask({**users, "zoo.py": "class Widget: ...\n"}).explore("Widget", limit=3)
    assert brief(found)[0] == ("zoo.py", 1, 1)
    assert [gap.message for gap in found.gaps] == [
        "51 files have part of the question; the 40 most promising were read.",
        "Showing the best 3 places; there are more.",
    ]


@pytest.mark.parametrize(
    "heading", ["static inline __alloc_size(1, 2) void *grab_all(int n)", "__attribute__((cold)) int grab_all(int n)"]
)
def test_a_definition_with_attributes_comes_before_a_use(ask, heading):
    found = ask({"a.c": "void grab(void)\n{\n    grab_all(1);\n}\n", "b.c": heading + "\n{\n}\n"}).explore("grab_all")
    assert found[0].path == "b.c"


def test_a_limit_keeps_the_order(code):
    every = code.explore("retry upload", limit=None)
    assert [*code.explore("retry upload", limit=2)] == [*every[:2]]
    assert every.total == len(every) > 2


def test_what_is_left_out_is_a_gap(code, monkeypatch):
    words = " ".join(f"zz{a}{b}q" for a in "bcdfg" for b in "bcdfg")
    assert code.explore(words).gaps[0].message == "The question is too long to look for: zzggq."
    monkeypatch.setattr(steps, "MOST_SCANNED", 200)
    assert code.explore("retry").gaps[0].message == "Too large to rank along with the rest: app/sender.py."


def test_a_file_with_many_places_says_that_some_are_missing(ask):
    found = ask({"a.py": "".join(f"def retry{n}(): ...\n" for n in range(30))}).explore("retry", limit=None)
    assert (len(found), found.gaps[0].message) == (20, "No more than 20 places are shown in a.py.")


def test_several_sources_are_ranked_as_one(project):
    one, two = project({"a.py": "def retry(): ...\n"}), project({"b.py": "def retry_upload(): ...\n"})
    code = codeintel.sync.connect(codeintel.Local(one, name="one"), codeintel.Local(two, name="two"))
    assert [(found.origin, found.path) for found in code.explore("retry an upload")] == [
        ("two", "b.py"),
        ("one", "a.py"),
    ]


def test_a_backend_that_cannot_survey_is_searched(code, folder):
    class Plain:
        def __init__(self, local):
            vars(self).update(
                {name: getattr(local, name) for name in dir(local) if name[0] != "_" and name != "survey"}
            )

    assert codeintel.sync.connect(Plain(codeintel.Local(folder))).explore("retry uploads") == code.explore(
        "retry uploads"
    )


def test_a_model_gets_the_reasons_of_the_likely_findings_only(code):
    found = code.explore("retry_upload", limit=2)
    assert codeintel.fit(found).split("\n")[:3] == [
        f"app/sender.py:13-16 Sender.retry_upload ({found[0].confidence:.0%}) defines retry_upload",
        " 13: def retry_upload(self, blob):",
        f"app/main.py:4-5 main ({found[1].confidence:.0%})",
    ]
