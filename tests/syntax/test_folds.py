"""Bodies are left out by the look of the text, which must never change an answer."""

import pytest

import codeintel
from tests.analysis.graphs import callers

PYTHON = "\ndef hit(): ...\ndef user(a):\n    {}\n    return hit()\n"
GO = "package a\nfunc hit() {{}}\nfunc user() {{\n\t{}\n\thit()\n}}\n"
C = "void hit(void) {{}}\nvoid user(void) {{\n\t{}\n\thit();\n}}\n"
CASES = [
    ("a.py", PYTHON, "pass", []),
    ("a.py", PYTHON, 'a = """\nmargin\ndef fake():\n    hit()\n"""', []),
    ("a.py", PYTHON, "a = [\n1,\n]", []),
    ("a.py", PYTHON, "a = 1 + \\\n2", []),
    ("a.py", PYTHON, "pass\n# A comment at the margin.", []),
    ("a.py", PYTHON, "def inner():\n        pass", ["user.inner"]),
    ("a.py", PYTHON, "class Inner: pass", ["user.Inner"]),
    ("a.go", GO, "print()", []),
    ("a.go", GO, "print(`\n}\nfunc fake() {\n\thit()\n}\n`)", []),
    ("a.go", GO, "/*\n}\n*/", []),
    ("a.go", GO, "type inner struct{}", ["user.inner"]),
    ("a.c", C, "again:\n\tif (1) {\n}", []),
    ("a.c", C, "/*\n}\nvoid fake(void) {\n*/", []),
    ("a.c", C, "struct inner { int a; };", ["user.inner"]),
    ("a.c", C, "\n#define INNER(a) a\n", ["INNER"]),
]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("path", "template", "code", "inner"), CASES)
def test_a_body_ends_where_it_does_and_keeps_what_it_defines(project, path, template, code, inner, newline):
    text = template.format(code)
    asked = codeintel.sync.connect(project({path: text.replace("\n", newline).encode()}))
    outline = asked.outline(path)
    assert [symbol.qualname for symbol in outline] == ["hit", "user", *inner]
    assert outline[1].end_line == text.count("\n")
    assert callers(asked, "hit") == {"user"}


@pytest.mark.parametrize(("path", "template"), [("a.py", PYTHON), ("a.go", GO), ("a.c", C)])
def test_a_broken_body_still_has_its_calls(project, path, template):
    asked = codeintel.sync.connect(project({path: template.format("if ) ( else = ;")}))
    assert callers(asked, "hit") == {"user"}
