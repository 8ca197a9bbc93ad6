"""C++: which namespace a name is in, what hides it, and what runs a constructor."""

import pytest

from tests.analysis.graphs import callees, callers

TWO_SPACES = """
    namespace a { struct Pool { void go() {} }; void f(int n) {} namespace util { void g() {} } }
    namespace b { struct Pool { void go() {} }; void f(int n) {} namespace util { void g() {} } }
"""


@pytest.mark.parametrize(
    ("user", "expected"),
    [
        ("namespace a { void user(Pool p) { p.go(); f(1); util::g(); } }", {"a.Pool.go", "a.f", "a.util.g"}),
        ("using namespace b;\nvoid user(Pool p) { p.go(); f(1); }", {"b.Pool.go", "b.f"}),
        ("using b::f;\nvoid user() { f(1); }", {"b.f"}),
        ("void user() { b::util::g(); }", {"b.util.g"}),
    ],
)
def test_a_name_is_sought_in_the_namespaces_round_it(ask, user, expected):
    assert callees(ask({"a.h": TWO_SPACES, "a.cc": f'#include "a.h"\n{user}'}), "user") == expected


def test_a_type_in_the_same_file_is_the_nearest_too(ask):
    code = ask({"a.cc": TWO_SPACES + "    namespace b { void user(Pool p) { p.go(); } }"})
    assert callees(code, "user") == {"b.Pool.go"}


def test_only_an_argument_leads_into_another_namespace(ask):
    code = ask(
        {
            "a.h": "namespace n { struct K {}; void show(K k) {} int open(int fd) {} }",
            "a.cc": '#include "a.h"\nvoid user(n::K k) { show(k); open(1); }',
        }
    )
    assert callees(code, "user") == {"n.show", "n.open possible"}


def test_an_inner_class_is_not_its_namesake_outside(ask):
    code = ask(
        {
            "a.h": "struct It { void next(); };\nstruct List { struct It { void next(); }; };",
            "a.cc": '#include "a.h"\nvoid It::next() {}\nvoid List::It::next() {}',
            "b.cc": '#include "a.h"\nvoid outer(It i) { i.next(); }\nvoid inner(List::It i) { i.next(); }',
        }
    )
    assert callees(code, "outer") == {"It.next"}
    assert callers(code, "List.It.next") == {"inner"}


def test_classes_of_one_name_in_two_programs_stay_apart(ask):
    program = "struct Bench { void step() {} void run() { step(); } };"
    edges = ask({"a.cc": program, "b.cc": program}).call_graph("step").edges
    assert {(e.caller.path, e.callee.path, e.certainty) for e in edges} == {
        ("a.cc", "a.cc", "resolved"),
        ("b.cc", "b.cc", "resolved"),
    }


def test_a_field_that_a_macro_follows_or_hides(ask):
    code = ask(
        {
            "a.cc": """
        struct Log { void flush() {} };
        struct Db {
          Log* const log_ GUARDED_BY(mutex_);
          static Log MAKE_LOG(int);
          void annotated() { log_->flush(); }
          void hidden() { other_->flush(); }
        };
    """
        }
    )
    assert callers(code, "flush") == {"Db.annotated", "Db.hidden name_only"}
    assert code.definitions("MAKE_LOG")


@pytest.mark.parametrize(
    ("statement", "line"),
    [
        ("K k;", 2),
        ("K k{};", 2),
        ("K k(1);", 3),
        ("K k(n);", 3),
        ("auto k = K{1};", 3),
        ("auto k = std::make_unique<K>(1);", 3),
        ("K* k;", None),
    ],
)
def test_what_runs_a_constructor(ask, statement, line):
    code = ask({"a.cc": f"struct K {{\nK() {{}}\nK(int n) {{}}\n}};\nvoid user(int n) {{ {statement} }}"})
    found = [(edge.callee.line, edge.certainty) for edge in code.call_graph("K.K").edges]
    assert found == ([(line, "resolved")] if line else [])


def test_a_smart_pointer_has_methods_of_its_own(ask):
    code = ask(
        {
            "a.cc": "struct K { void go() {} void reset() {} };\n"
            "void user() { auto k = std::make_unique<K>(); k->go(); k.reset(); }"
        }
    )
    assert callers(code, "go") == {"user"}
    assert callers(code, "reset") == {"user possible"}


def test_what_conditions_and_structured_bindings_declare(ask):
    code = ask(
        {
            "a.cc": """
        struct K { void go() {} };
        void f() {}
        void inside(K* k) { if (auto* f = k) { f->go(); } }
        void after() { if (auto f = make()) { } f(); }
        void bound() { auto [f, n] = make(); f(); }
    """
        }
    )
    assert callers(code, "f") == {"after"}
    assert callers(code, "go") == {"inside"}


def test_a_header_with_only_structs_may_be_cpp(ask):
    code = ask(
        {
            "a.h": "struct Pool {\n  int size;  // Of the pool.\n  void go();\n};",
            "a.cc": '#include "a.h"\nvoid Pool::go() {}\nvoid user(Pool p) { p.go(); }',
        }
    )
    assert callers(code, "go") == {"user"}


def test_a_call_goes_through_a_types_own_arrow(ask):
    code = ask(
        {
            "a.cpp": """
        struct Pane { void draw() {} };
        struct Other { void draw() {} };
        struct Handle { Pane* operator->() const; };
        struct Loop { Loop operator->() const; };
        template <class T> struct Ref { T* operator->() { return p; } T* p; };
        void plain(Handle h) { h->draw(); }
        void generic(Ref<Pane> r) { r->draw(); }
        void endless(Loop l) { l->draw(); }
    """
        }
    )
    assert callers(code, "Pane.draw") == {"plain", "generic", "endless name_only"}
    assert callers(code, "Other.draw") == {"endless name_only"}


def test_an_init_capture_is_a_local(ask):
    code = ask(
        {
            "a.cpp": """
        struct Pane { void draw() {} };
        Pane make();
        void run() {}
        void user() { auto f = [run = make()]() { run.draw(); }; }
    """
        }
    )
    assert (callers(code, "Pane.draw"), callers(code, "run")) == ({"user"}, set())
