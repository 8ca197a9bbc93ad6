import itertools
import textwrap

import pytest

import codeintel
from tests.fixture import checkout


class Repo:
    """A checkout whose commits are a day apart, from 2024-01-01."""

    def __init__(self, folder):
        self.folder = checkout.init(folder, "trunk")
        self.code = codeintel.sync.connect(folder)
        self._days = itertools.count(1)

    def write(self, files):
        texts = {path: textwrap.dedent(t).lstrip("\n") if isinstance(t, str) else t for path, t in files.items()}
        checkout.write(self.folder, texts)

    def commit(self, message, files):
        self.write(files)
        return checkout.commit(self.folder, message=message, date=self._date())

    def git(self, *args):
        return checkout.git(self.folder, *args, date=self._date() if args[0] == "merge" else "2024-01-01T00:00:00Z")

    def _date(self):
        return f"2024-01-{next(self._days):02}T12:00:00+00:00"


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo")
