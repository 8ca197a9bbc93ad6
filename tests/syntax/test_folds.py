"""Bodies are left out by the look of the text, which must never change an answer."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import codeintel
from codeintel.syntax import trees
from codeintel.syntax.languages import rules_for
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
    ("a.py", PYTHON, "class Inner \\\n      : pass", ["user.Inner"]),
    ("a.py", PYTHON, "a = \"'''\" + '''\nmargin\n#'''", []),
    ("a.go", GO, "print()", []),
    ("a.go", GO, 'print("`", `\n}\nfunc fake() {\n\thit()\n`, "`")', []),
    ("a.go", GO, "type/**/inner int", ["user.inner"]),
    ("a.go", GO, "print(`\n}\nfunc fake() {\n\thit()\n}\n`)", []),
    ("a.go", GO, "/*\n}\n*/", []),
    ("a.go", GO, "type inner struct{}", ["user.inner"]),
    ("a.c", C, "again:\n\tif (1) {\n}", []),
    ("a.c", C, "/*\n}\nvoid fake(void) {\n*/", []),
    ("a.c", C, "struct inner { int a; };", ["user.inner"]),
    ("a.c", C, "struct /* a=b */ inner { int a; };", ["user.inner"]),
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


def test_a_body_that_closes_before_the_margin_hides_nothing(project):
    text = "void hit(void) {\n\twork(); }\n void user(void) {\n\thit();\n}\n"
    assert callers(codeintel.sync.connect(project({"a.c": text})), "hit") == {"user"}


def test_bodies_share_the_time_limit_and_past_it_still_have_their_calls(project, monkeypatch):
    monkeypatch.setattr(trees, "SECONDS", 0.2)
    # Each would take the parser half a minute.
    users = [f"void user{n}(void) {{\n\thit(); {'* < ' * 7000}\n}}\n" for n in range(30)]
    asked = codeintel.sync.connect(project({"a.c": "void hit(void) {}\n" + "".join(users)}))
    assert len(asked.call_graph("hit").edges) == 30


@pytest.mark.parametrize("junk", ["){\n ", "\n#if /*", "A_", "struct a {/*"])
def test_junk_is_no_work_for_the_repairs(project, monkeypatch, junk):
    """Each took minutes, outside the parser and so with no deadline."""
    monkeypatch.setattr(trees, "SECONDS", 0)
    with pytest.raises(codeintel.Unsupported, match="takes over"):
        codeintel.sync.connect(project({"a.h": junk * 100_000})).outline("a.h")


STATEMENTS = {
    "a.py": [
        "hit(a)",
        "hit = a",
        "a = Box(); a.open()",
        "a = lambda hit: hit()",
        "global box; box = Box()",
        "from a import hit as a",
        "é = t'{hit()}' + ')'  # (",
        "a = '#'; hit(\n)",
        'a = """\n    hit() \\"""\n"""',
        "if a:\n    \tbox.open()",
        "pass\n\f\n# hit()",
        "def inner():\n        nonlocal a; a()",
        "type \\\n     Inner = Box",
    ],
    "a.go": [
        "hit()",
        "{ hit := a; hit() }",
        "a.open()",
        "func(b Box) { b.open() }(a)",
        "print('{', \"`\") // }",
        "print(`\n}\nfunc fake() {\n`)",
        "/* é\n} */",
        "var b interface /**/ { open() }",
        "hit() }\nvar _ = func(a Box) {",
    ],
    "a.c": [
        "hit();",
        "{ void (*hit)(void); hit(); }",
        "a->open();",
        "puts(\"/*\"); putc('}'); // é {",
        "\n#if A\n\tif (a) {\n#else\n\tif (!a) {\n#endif\n\thit(); }",
        "\nagain:\n\thit();",
        "enum /* ; */ { INNER };",
        "}\n void next(struct Box *a) {",
        "}\nvoid old(a)\n\tstruct Box *a;\n{",
    ],
}
AROUND = {
    "a.py": ("def hit(): ...\nclass Box:\n    def open(self): ...\nbox = Box()\n", "def f{}(a: Box):\n    {}\n"),
    "a.go": ("package a\nfunc hit() {}\ntype Box int\nfunc (Box) open() {}\n", "func f{}(a Box) {{\n    {}\n}}\n"),
    "a.c": ("void hit(void) {}\nstruct Box { void (*open)(void); };\n", "void f{}(struct Box *a)\n{{\n    {}\n}}\n"),
}


@pytest.mark.parametrize("path", STATEMENTS)
@settings(max_examples=20, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
@given(data=st.data(), newline=st.sampled_from(["\n", "\r\n"]), mark=st.sampled_from(["", "\ufeff"]))
def test_folding_changes_no_answer(project, path, data, newline, mark):
    folder = project({path: ""})

    def answers(text):
        (folder / path).write_text(mark + text, "utf-8", newline=newline)
        asked = codeintel.sync.connect(folder)
        outline = list(asked.outline(path))
        return outline, [asked.call_graph(symbol, direction="callees").edges for symbol in outline]

    head, function = AROUND[path]
    bodies = st.lists(st.lists(st.sampled_from(STATEMENTS[path]), min_size=1, max_size=3), min_size=1, max_size=3)
    padding = f"hit({'a, ' * 20}a);"  # A file with too little to fold is parsed whole.
    text = head + "".join(
        function.format(n, "\n    ".join([padding, *body])) for n, body in enumerate(data.draw(bodies))
    )
    folded = answers(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(type(rules_for(path)), "folding", None)
        assert answers(text + "\n") == folded  # Parses are kept by their text.
