from tests.analysis.graphs import callees, callers


def test_s10_a_static_is_seen_in_its_own_file_or_through_a_header(ask):
    code = ask(
        {
            "a.c": "static void reset(void) {}\nvoid a(void) { reset(); }",
            "b.c": "static void reset(void) {}\nvoid b(void) { reset(); }",
            "c.c": '#include "h.h"\nvoid c(void) { reset(); tiny(); }',
            "h.h": "static inline void tiny(void) {}",
        }
    )
    assert callers(code, "reset", defined_in="a.c") == {"a"}
    assert callers(code, "reset", defined_in="b.c") == {"b"}
    assert callees(code, "c") == {"tiny"}


def test_a_call_through_a_field_does_not_reach_a_function_that_a_macro_defines(ask):
    code = ask({"a.c": "HANDLER(load) { }\nvoid run(struct ops *ops) { ops->load(); }"})
    assert callers(code, "load") == set()


def test_each_platforms_definition_is_the_one_where_it_is_built(ask):
    code = ask({"unix.c": "void nap(void) {}", "win.c": "void nap(void) {}", "main.c": "int main() { nap(); }"})
    graph = code.call_graph("nap")
    assert [(e.callee.path, e.certainty) for e in graph.edges] == [("unix.c", "resolved"), ("win.c", "resolved")]


def test_s4_a_function_in_a_table_is_a_reference_and_may_be_called_through_it(ask):
    code = ask(
        {
            "a.c": """
        struct ops { int (*dev_open)(void); };
        int dev_open(void) { return 0; }
        struct ops table = { .dev_open = dev_open };
        void through(struct ops *o) { o->dev_open(); }
        void shadowed(int (*dev_open)(void)) { dev_open(); }
    """
        }
    )
    assert callers(code, "a.c:2") == {"a.c reference", "through possible"}


def test_calls_are_found_wherever_the_preprocessor_puts_them(ask):
    code = ask(
        {
            "a.c": """
        int target(void) { return 1; }
        #define TWICE() /* a comment */ \\
            (target() + 1)
        #define QUOTED "target()"
        void branches(int a) {
        #ifdef X
            if (a) {
        #else
            if (target()) {
        #endif
            }
        }
        void looped(void) {
            for_each(item, target()) {
            }
        }
        HANDLER(open, int, flags)
        {
            return target();
        }
    """
        }
    )
    assert callers(code, "target") == {"TWICE", "branches", "looped", "HANDLER.open"}


def test_s12_a_method_outside_its_class_is_the_caller(ask):
    code = ask(
        {
            "pane.h": "class View { public: void paint(); };\nclass UI_API Pane : public View { void draw(); };",
            "pane.cc": '#include "pane.h"\nvoid Pane::draw() { paint(); }\nvoid View::paint() {}',
            "user.cc": '#include "pane.h"\nvoid use(Pane* p, Unknown* u) { p->draw(); }\nvoid paint() {}',
        }
    )
    assert [(s.kind, s.path) for s in code.definitions("Pane")] == [("class", "pane.h")]
    assert callers(code, "View::paint") == {"Pane.draw"}
    assert callers(code, "Pane::draw") == {"use"}
    assert callers(code, "paint", defined_in="user.cc") == set()
    assert code.symbol_context("Pane::draw").declaration.path == "pane.h"


def test_namespaces_qualify_names(ask):
    code = ask(
        {
            "a.cc": """
        namespace one { void f() {} }
        namespace two { void f() {} }
        void user() { two::f(); std::f(); }
    """
        }
    )
    assert callees(code, "user") == {"two.f"}


def test_a_static_with_a_common_name_is_sought_only_where_its_file_is_included(ask):
    others = {f"d{n}.c": "static void probe(void) {}\nvoid d(void) { probe(); }" for n in range(110)}
    own = {"own.c": "static void probe(void) {}\nvoid own(void) { probe(); }"}
    code = ask({**others, **own, "unit.c": '#include "own.c"\nvoid unit(void) { probe(); }'})
    context = code.symbol_context("probe", defined_in="own.c")
    assert ([edge.caller.name for edge in context.callers], context.gaps) == (["own", "unit"], ())


def test_declaring_a_variable_with_arguments_calls_its_constructor(ask):
    code = ask(
        {
            "a.cc": """
        struct Key { Key(int n) {} };
        int trim(int n) { return n; }
        void parens() { Key key(1); }
        void braces() { Key key{1}; }
        void like_a_prototype(int n) { Key key(trim(n)); }
        void pointer() { Key *key = nullptr; }
    """
        }
    )
    assert callers(code, "Key.Key") == {"parens", "braces", "like_a_prototype"}
    assert callers(code, "trim") == {"like_a_prototype"}


def test_a_leading_scope_operator_passes_over_members(ask):
    code = ask({"a.cc": "void shut() {}\nstruct File { void shut() { ::shut(); } };"})
    assert callers(code, "a.cc:1") == {"File.shut"}
    assert callers(code, "File.shut") == set()


def test_a_namespace_keeps_its_functions_from_other_code(ask):
    code = ask(
        {
            "a.cc": "void run() {}\nnamespace { void hidden() {} void near() { hidden(); } }",
            "b.cc": "namespace other { void run() {} void inside() { run(); } }\nvoid outside() { run(); hidden(); }",
        }
    )
    assert callers(code, "a.cc:1") == {"outside possible"}
    assert callers(code, "other.run") == {"other.inside", "outside possible"}
    assert callers(code, "hidden") == {"near"}


def test_what_is_defined_outside_its_class_or_namespace(ask):
    code = ask(
        {
            "log.h": "namespace log { struct Writer {}; void flush(); }",
            "log.cc": '#include "log.h"\nvoid log::flush() {}',
            "db.h": "class Db { struct Writer; void put(); };",
            "db.cc": """
        #include "db.h"
        #include "log.h"
        struct Db::Writer { Writer(int n) {} };
        void Db::put() { Writer w(1); }
        namespace log { void close() { flush(); } }
    """,
        }
    )
    assert callers(code, "log.Writer") == set()
    assert callers(code, "db.cc:3") == {"Db.put", "Db reference"}
    assert callers(code, "log.cc:2") == {"log.close"}


def test_a_header_that_is_missing_does_not_stop_a_context(ask):
    code = ask({"a.h": "#define MOST 1", "a.c": '#include "made.h"\n#include "a.h"\nint f(void) { return MOST; }'})
    assert [symbol.name for symbol in code.symbol_context("f").constants] == ["MOST"]


def test_a_macro_that_stands_for_fields_leaves_its_struct_whole(ask):
    code = ask(
        {
            "a.h": """
        struct timer {
          HANDLE_FIELDS
          /* The kind. */
          kind_t kind;
          TIMER_PRIVATE_FIELDS
        };
        union any {
          TYPE_MAP(XX)
        };
        struct wide {
          SIZE_TYPE
            size;
        };
        enum mode {
          ONLY_MODE
        };
        int start(void);
    """
        }
    )
    names = [symbol.qualname for symbol in code.outline("a.h", variables=True)]
    assert names == ["timer", "timer.kind", "any", "wide", "wide.size", "mode", "ONLY_MODE", "start"]
