import textwrap

import pytest

import codeintel

# For each file: its text, and its outline with variables.
CASES = {
    "a.py": (
        """
        LIMIT = 3
        @decorated
        class Pool(Base):
            size: int = 0
            async def take(
                self,
            ) -> None:  # a comment
                local = 1
                def inner(): ...
        """,
        "constant LIMIT 1-1, class Pool 2-9, field Pool.size 4-4, method Pool.take 5-9, function Pool.take.inner 9-9",
    ),
    "a.c": (
        """
        #define MOST 3
        #define MIN(a, b) \\
            a
        typedef struct node { int value; } node_t;
        enum { RED };
        API int declared(void);
        static int __init
        *started(char __user *text)
        {
            int local;
        }
        void (*hook)(void);
        """,
        "constant MOST 1-1, macro MIN 2-3, type node_t 4-4, struct node 4-4, field node.value 4-4, constant RED 5-5, "
        "function declared 6-6, function started 7-11, variable hook 12-12",
    ),
    "a.h": (
        """
        namespace ui {
        template <class T>
        class API Pane {
          ~Pane();
          void lock() REQUIRES_LOCK(mu) {}
        };
        }
        """,
        "module ui 1-7, class ui.Pane 2-6, method ui.Pane.~Pane 4-4, method ui.Pane.lock 5-5",
    ),
    "A.java": (
        """
        record A(int size) {
            enum Mode { ON }
            interface Task { void run(); }
            Task make() {
                return new Task() { public void run() {} };
            }
        }
        """,
        "class A 1-7, field A.size 1-1, enum A.Mode 2-2, constant A.Mode.ON 2-2, interface A.Task 3-3, "
        "method A.Task.run 3-3, method A.make 4-6, method A.make.Task.run 5-5",
    ),
    "a.go": (
        """
        package a
        const most = 1
        type Queue[T any] struct {
            items []T
        }
        type ID = int
        func (q *Queue[T]) Push(v T) {
            var local int
        }
        """,
        "constant most 2-2, struct Queue 3-5, field Queue.items 4-4, type ID 6-6, method Queue.Push 7-9",
    ),
    "a.rs": (
        """
        enum Mode { On }
        trait Close { fn close(&self); }
        impl<T> Close for Pool<T> {
            fn close(&self) {}
        }
        macro_rules! twice { () => {} }
        mod tests { fn case() {} }
        """,
        "enum Mode 1-1, constant Mode.On 1-1, interface Close 2-2, method Close.close 2-2, method Pool.close 4-4, "
        "macro twice 6-6, module tests 7-7, function tests.case 7-7",
    ),
    "a.jsx": (
        """
        const fs = require("fs")
        export default class View { #draw() {} }
        export const App = () => <View/>
        const api = { load() {} }
        """,
        "class View 2-2, method View.#draw 2-2, function App 3-3, variable api 4-4, method api.load 4-4",
    ),
    "a.ts": (
        """
        export type Id = string
        export abstract class Shape { abstract area(): number }
        namespace Geo { export function near() {} }
        enum Unit { Metre }
        """,
        "type Id 1-1, class Shape 2-2, method Shape.area 2-2, module Geo 3-3, function Geo.near 3-3, "
        "enum Unit 4-4, constant Unit.Metre 4-4",
    ),
}


def outline(project, path, text, **options):
    return codeintel.sync.connect(project({path: text})).outline(path, **options)


def source(path):
    return textwrap.dedent(CASES[path][0]).lstrip("\n")


@pytest.mark.parametrize("path", CASES)
@pytest.mark.parametrize(("encoding", "ending"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_each_language(project, path, encoding, ending):
    found = outline(project, path, source(path).replace("\n", ending).encode(encoding), variables=True)
    assert ", ".join(f"{s.kind} {s.qualname} {s.start_line}-{s.end_line}" for s in found) == CASES[path][1]
    assert found.complete


@pytest.mark.parametrize("path", CASES)
def test_every_symbol_is_found_by_name_among_many_files(project, path):
    """With many files, a regex picks those that are worth parsing; it must not miss one."""
    code = codeintel.sync.connect(project({f"{n}/{path}": source(path) for n in range(10)}))
    for symbol in code.outline(f"0/{path}", variables=True):
        assert symbol in code.definitions(symbol.qualname)


def test_a_signature_is_the_heading_on_one_line(project):
    signatures = [symbol.signature for symbol in outline(project, "a.py", source("a.py"))]
    assert signatures == ["class Pool(Base)", "async def take(self) -> None", "def inner()"]


def test_variables_are_listed_unasked_only_if_there_is_nothing_else(project):
    assert [symbol.name for symbol in outline(project, "settings.py", "DEBUG = True")] == ["DEBUG"]
    assert [symbol.name for symbol in outline(project, "a.py", "DEBUG = True\ndef f(): ...")] == ["f"]


def test_s11_branches_that_share_a_brace(project):
    text = "void one(void) {\n#ifdef X\n  if (a) {\n#else\n  if (b) {\n#endif\n  }\n}\nvoid two(void) {}\n"
    found = outline(project, "a.c", text)
    assert [(s.name, s.line, s.end_line) for s in found] == [("one", 1, 8), ("two", 9, 9)]


def test_a_brace_hidden_in_a_macro_does_not_swallow_later_functions(project):
    text = "void one(void)\n{\n  if (a) {\n    x();\n  END_IF;\n}\n\nvoid two(void)\n{\n}\n"
    assert [(s.name, s.line, s.end_line) for s in outline(project, "a.c", text)] == [("one", 1, 6), ("two", 8, 10)]


def test_an_outline_says_when_it_is_partial(project):
    found = outline(project, "a.go", "package a\nfunc ok() {}\n}} <<<<<<< ours\n)) ==\n]] ==\n)) ==\n>>>>>>> theirs\n")
    assert [symbol.name for symbol in found] == ["ok"]
    assert "parsed only in part" in found.gaps[0].message


def test_one_bad_line_outside_a_function_is_a_gap_and_inside_one_is_not(project):
    assert not outline(project, "a.py", "X = $ 1\ndef f(): ...\n").complete
    assert outline(project, "a.py", "def f():\n    x = $ 1\n    return x\n").complete


def test_bare_carriage_returns_are_refused_by_name(project):
    with pytest.raises(codeintel.Unsupported, match="bare CR"):
        outline(project, "a.py", b"import os\rdef f(): ...\r")


def test_a_result_type_in_capitals_on_its_own_line_is_no_macro_for_fields(project):
    code = codeintel.sync.connect(project({"a.cpp": "int a;\nNT_STATUS\nPool::drain() {}\n"}))
    assert code.outline("a.cpp")[-1].signature == "NT_STATUS Pool::drain()"
