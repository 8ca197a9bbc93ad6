"""The first inputs of `tests.benchmarks.fuzz`, and what it has found."""

import random
import subprocess

import pytest

import codeintel
from codeintel.backends.opengrok import pages
from codeintel.backends.patches import parse_patch
from codeintel.transport.http import Reply
from tests.fixture.checkout import git, init
from tests.fuzzing.targets import TARGETS, Ground

_SLOW = {"cursors": 25, "names": 25, "histories": 4, "manifests": 15, "sources": 10, "scopes": 40}


@pytest.mark.parametrize("name", TARGETS)
def test_any_input_is_read_or_refused(name, corpus, tmp_path):
    def is_read(seed):
        try:
            TARGETS[name](random.Random(seed), Ground(corpus, tmp_path))
        except codeintel.Error:
            return False
        return True

    assert any([is_read(seed) for seed in range(_SLOW.get(name, 200))])  # noqa: C419 - Every seed is to be tried.


@pytest.mark.parametrize(
    "patch",
    [b"a/a b/a\n@@ -1,2 +1,2 @@\n same\n", b'"a/\\u" "b/\\u"\n', b"a/a b/a\n@@ -1 +1 @@\n x\n--- b\n+++ c\n"],
)
def test_a_damaged_patch_is_the_sources_failure(patch):
    with pytest.raises(codeintel.Unavailable, match="patch"):
        parse_patch(b"diff --git " + patch)


@pytest.mark.parametrize("rest", [b"<title>&#99999999999;</title></item></channel></rss>", b"<title>abc"])
def test_a_damaged_feed_is_the_servers_failure(rest):
    with pytest.raises(codeintel.Unavailable, match="feed"):
        pages.feed(Reply("", 200, "text/xml", b'<rss version="2.0"><channel><item>' + rest))


def test_a_date_that_utc_cannot_hold_is_refused(corpus):
    with pytest.raises(codeintel.QueryError, match="out of range"):
        codeintel.sync.connect(corpus).history(since="9999-12-31T23:59-23:00")


def test_a_byte_that_is_not_utf_8_is_no_edge_of_a_word(project, engine):
    code = codeintel.sync.connect(codeintel.Local(project({"a.txt": b"caf\xe9\n\xe9caf\ncaf \xe9\n"}), ripgrep=engine))
    assert [hit.line for hit in code.search("caf", word=True)] == [3]


def test_a_limit_too_large_for_a_machine_word_is_no_limit(corpus):
    code = codeintel.sync.connect(corpus)
    assert code.history(limit=10**30) == code.history(limit=None)


@pytest.mark.parametrize("method", ["history", "blame", "read", "ls"])
def test_a_path_of_thousands_of_folders_is_not_found(corpus, method):
    with pytest.raises(codeintel.NotFound):
        getattr(codeintel.sync.connect(corpus), method)("a/" * 3000 + "b")


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("0 -0800", "1969-12-31T16:00:00-08:00"),
        ("1700000000 +0530", "2023-11-15T03:43:20+05:30"),
        ("1700000000 +51800", "2023-11-14T22:13:20+00:00"),
        ("99999999999999 +0000", "1970-01-01T00:00:00+00:00"),
        ("", "1970-01-01T00:00:00+00:00"),
    ],
)
def test_a_commit_with_an_odd_date_is_listed(tmp_path, written, date):
    init(tmp_path)
    person = f"A <a@example.com> {written}"
    text = f"tree {git(tmp_path, 'write-tree').strip()}\nauthor {person}\ncommitter {person}\n\nStart\n"
    command = ["git", "hash-object", "-w", "-t", "commit", "--literally", "--stdin"]
    git(tmp_path, "update-ref", "HEAD", subprocess.check_output(command, cwd=tmp_path, input=text, text=True).strip())
    assert [commit.date.isoformat() for commit in codeintel.sync.connect(tmp_path).history()] == [date]
