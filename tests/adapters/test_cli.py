"""The installed command, as a process."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import sysconfig

import pytest

import codeintel

COMMAND = shutil.which("codeintel", path=sysconfig.get_path("scripts"))
FILES = {
    "pool.py": "LIMIT = 3\n\n\ndef take():\n    return LIMIT\n",
    "app.py": "import os\nfrom pool import take\n\n\ndef run(other):\n    take()\n    print(take)\n\n\n"
    "def main(other):\n    run(other)\n    other.take()\n",
    "list.c": "p->next\x1b[2J\n",
}
posix = pytest.mark.skipif(sys.platform == "win32", reason="Needs a pty and signals.")


@pytest.fixture
def folder(project):
    return project(FILES, git=True)


def cli(folder, *words, **options):
    done = subprocess.run([COMMAND, *words], cwd=folder, capture_output=True, encoding="utf-8", **options)
    return done.returncode, done.stdout, done.stderr


def on_terminal(folder, *words, **env):
    import pty

    ours, theirs = pty.openpty()
    env = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **env}
    subprocess.run([COMMAND, *words], cwd=folder, stdout=theirs, env=env, check=True)
    os.close(theirs)
    with open(ours, "rb", buffering=0) as terminal:
        return terminal.read(65536).decode().replace("\r\n", "\n")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("search LIMIT", "pool.py:1:LIMIT = 3\npool.py:5:    return LIMIT\n"),
        ("stream LIMIT", "pool.py:1:LIMIT = 3\npool.py:5:    return LIMIT\n"),
        ("search -C1 return", "pool.py-4-def take():\npool.py:5:    return LIMIT\n"),
        ("search -- ->next", "list.c:1:p->next\x1b[2J\n"),
        ("search-and-read return", "pool.py-4-def take():\npool.py:5:    return LIMIT\n"),
        ("batch-search return --regex -t py", "# return (1 hit)\npool.py:5:    return LIMIT\n"),
        ("files *.py -g !app.py", "pool.py\n"),
        ("ls", "app.py\nlist.c\npool.py\n"),
        ("repos", "project\n"),
        ("read take", "pool.py:4:def take():\npool.py:5:    return LIMIT\n"),
        ("outline pool.py", "pool.py:4:take (function, 4-5)  def take()\n"),
        ("references take", "app.py:6:    take()\napp.py:7:    print(take)\napp.py:12:    other.take()  [name_only]\n"),
        (
            "calls take --depth 2",
            "take  pool.py:4\n  called by run  app.py:6\n    called by main  app.py:11\n"
            "  used as a value by run  app.py:7\n  1 caller by name only; --guesses lists them\n",
        ),
        (
            "call-graph main --direction callees --guesses",
            "main  app.py:10\n  calls run  app.py:5  (at 11)\n"
            "  calls take  pool.py:4  (at 12)  [name_only: the receiver's type is unknown]\n",
        ),
        ("deps app.py --direction both", "app.py\n  imports pool.py  (at 2)\n  external: os\n  no importers found\n"),
        ("history", "ID 2024-01-01 Author One: Add files\n"),
        ("blame pool.py:1", "pool.py:1: ID 2024-01-01 Author One: Add files\n  1:LIMIT = 3\n"),
        ("refs", "ID branch main\n"),
        ("contributors", "Author One <one@example.com>: 1 commit, 2024-01-01 to 2024-01-01\n"),
    ],
)
def test_text_in_a_pipe(folder, words, expected):
    status, output, errors = cli(folder, *words.split())
    assert (status, re.sub(r"\b[0-9a-f]{10}\b", "ID", output), errors) == (0, expected, "")


def test_context_has_each_part(folder):
    output = cli(folder, "context", "take")[1]
    assert output.startswith("take (function)  pool.py:4-5\n4:def take():\n")
    assert re.findall(r"(?m)^([A-Z][a-z ]+):$", output) == ["Constants", "Callers", "Tests", "Last change"]


def test_a_question_needs_no_quotes(folder):
    bare = cli(folder, "explore", "who", "takes", "the", "limit", "-n", "1")
    assert bare == cli(folder, "explore", "who takes the limit", "-n", "1")
    assert bare[1].startswith("pool.py:4-5 take")


def test_a_diff_can_be_applied(folder):
    (folder / "pool.py").write_bytes(b"LIMIT = 4\r\n")
    patch = subprocess.run([COMMAND, "diff"], cwd=folder, capture_output=True).stdout
    subprocess.run(["git", "apply", "--reverse"], cwd=folder, input=patch, check=True)
    assert (folder / "pool.py").read_text() == FILES["pool.py"]


@posix
def test_a_terminal_gets_headings_colour_and_no_foreign_escapes(folder):
    assert on_terminal(folder, "search", "LIMIT", NO_COLOR="1") == "pool.py\n1:LIMIT = 3\n5:    return LIMIT\n"
    assert on_terminal(folder, "search", "next") == (
        "\x1b[35mlist.c\x1b[0m\n\x1b[32m1\x1b[0m:p->\x1b[1;31mnext\x1b[0m\\x1b[2J\n"
    )


def test_json_is_the_librarys_value_and_a_stream_is_one_hit_a_line(folder):
    expected = codeintel.sync.connect(folder).search("LIMIT")
    assert (
        codeintel.from_json(cli(folder, "--json", "search", "LIMIT")[1], codeintel.Results[codeintel.Hit]) == expected
    )
    assert list(map(json.loads, cli(folder, "stream", "LIMIT", "--json")[1].splitlines())) == expected.to_records()


def test_gaps_and_the_cursor_go_to_standard_error(folder):
    status, first, errors = cli(folder, "search", "LIMIT", "-n", "1")
    assert (status, first) == (0, "pool.py:1:LIMIT = 3\n")
    assert "Showing 1 to 1 of 2" in errors
    assert cli(folder, "search", "LIMIT", "-n", "all", *errors.split()[-2:]) == (0, "pool.py:5:    return LIMIT\n", "")


@pytest.mark.parametrize(
    ("words", "status", "complaint"),
    [
        ("search absent", 1, ""),
        ("stream absent", 1, ""),
        ("batch-search absent missing", 1, ""),
        ("definitions absent", 1, ""),
        ("calls main", 1, ""),
        ("diff", 1, ""),
        ("search --regex f(", 2, "not closed"),
        ("batch-search --regex take f(", 2, "not closed"),
        ("context absent", 2, "No definition of absent"),
        ("read pol.py", 2, "Did you mean pool.py"),
        ("-s absent health", 2, "not a folder"),
        ("search x --limit many", 2, "invalid limit"),
        ("search x --langauge go", 2, "--langauge go\nFor the options, see: codeintel search --help"),
        ("search def take", 2, "unrecognized arguments: take\nPut quotes round"),
    ],
)
def test_exit_statuses(folder, words, status, complaint):
    got, _, errors = cli(folder, *words.split())
    assert got == status
    assert complaint in errors if complaint else not errors
    assert "Traceback" not in errors


def test_with_several_repositories_what_is_printed_is_accepted_back(corpus, tmp_path):
    place = cli(tmp_path, "-s", corpus, "search", "-n1", "--glob", "AGENTS.md", "-e", ".")[1]
    assert place.startswith(("beacon/", "harbor/"))
    assert cli(tmp_path, "read", place.rstrip("\n"), "-s", corpus)[1] == place


@pytest.mark.parametrize("operation", codeintel.operations(), ids=lambda operation: operation.name)
def test_every_method_is_a_command_with_its_own_help(tmp_path, operation):
    status, output, _ = cli(tmp_path, operation.name.replace("_", "-"), "--help", env={**os.environ, "COLUMNS": "300"})
    assert status == 0
    assert all(text in output for text in [operation.summary, *(p.help for p in operation.parameters)])


@posix
@pytest.mark.parametrize("ending", ["close", "interrupt"])
def test_it_is_quiet_when_its_reader_leaves_or_on_ctrl_c(project, ending):
    folder = project({f"{n}.txt": "hit\n" * 5000 for n in range(100)})
    with subprocess.Popen(
        [COMMAND, "stream", "hit"], cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as child:
        child.stdout.readline()
        if ending == "close":
            child.stdout.close()
        else:
            child.send_signal(signal.SIGINT)
            child.stdout.read()
        assert (child.wait(), child.stderr.read()) == (0 if ending == "close" else 130, b"")


@pytest.mark.skipif(not shutil.which("bash"), reason="Needs bash.")
@pytest.mark.parametrize(
    ("typed", "expected"), [("codeintel cal", "calls"), ("codeintel calls x --defi", "--defined-in")]
)
def test_bash_completes_commands_and_flags(tmp_path, typed, expected):
    script = """eval "$(codeintel completion bash)"; COMP_LINE=$1 COMP_POINT=${#1} COMP_TYPE=9
        $(complete -p codeintel | grep -o '_python_argcomplete[a-z_]*') codeintel; echo "${COMPREPLY[@]}" """
    env = {**os.environ, "PATH": os.pathsep.join([os.path.dirname(COMMAND), os.environ["PATH"]])}
    done = subprocess.run(["bash", "-c", script, "-", typed], cwd=tmp_path, env=env, capture_output=True, text=True)
    assert expected in done.stdout.split()
