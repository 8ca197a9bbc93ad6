"""Which files may define a name, where ripgrep cannot look."""

import codeintel
from tests.fixture import checkout


def test_definitions_at_a_revision_are_found_among_many_users(tmp_path):
    files = {f"user{n}.py": "print(limit)\n" for n in range(10)}
    files |= {"plain.py": "print(limit)\r\nlimit = 1\r\n", "long.py": f"print(limit, '{'x' * 2000}'); limit = 2\n"}
    checkout.write(checkout.init(tmp_path, "trunk"), files)
    rev = checkout.commit(tmp_path, message="Add", date="2024-01-01T00:00:00Z")
    found = codeintel.sync.connect(tmp_path).definitions("limit", rev=rev)
    assert sorted((symbol.path, symbol.line) for symbol in found) == [("long.py", 1), ("plain.py", 2)]
