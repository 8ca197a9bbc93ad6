"""Rust: macros, modules and values have separate names; and the ways in which a type shows."""

import pytest

from tests.analysis.graphs import callees, callers


def test_macros_have_their_own_names(ask):
    code = ask(
        {
            "src/m.rs": "macro_rules! say { () => {} }",
            "src/lib.rs": """
        #[macro_use] mod m;
        fn write() {}
        fn formats() { write!(out, "a"); }
        fn calls() { write(); }
        fn speaks(say: i32) { say!(); }
    """,
        }
    )
    assert callers(code, "write") == {"calls"}
    assert callers(code, "say") == {"speaks"}


@pytest.mark.parametrize("call", ["config::save()", "assert!(config::save())", "assert!(config::save::<u8>())"])
def test_a_variable_hides_no_module(ask, call):
    code = ask(
        {
            "src/config.rs": "pub fn save() {}",
            "src/lib.rs": "mod config;\nstruct Config;\nimpl Config { fn save(&self) {} }\n"
            f"fn user(config: Config) {{ {call}; }}",
        }
    )
    assert callees(code, "user") == {"save"}


@pytest.mark.parametrize(
    "user",
    [
        "fn user(r: Result<A>) { r?.go() }",
        "fn user(r: Result<A>) { match r { Ok(a) => a.go(), Err(_) => () } }",
        "fn user(p: Pair<'_, B, A>) { p.second.go() }",
        "fn user(a: Arc<Mutex<A>>) { a.lock().unwrap().go() }",
        "fn user(a: A) { Arc::new(a).go() }",
        "fn user(all: HashMap<B, A>) { all.get(&B).unwrap().go() }",
        "fn user(all: Vec<A>) { for (i, a) in all.iter().enumerate() { a.go() } }",
        "fn user(a: A) { <A as Go>::go(&a) }",
    ],
)
def test_where_a_type_shows(ask, user):
    types = """
        type Result<T> = std::result::Result<T, B>;
        struct Pair<'a, X, Y> { first: &'a X, second: Y }
        struct A;
        struct B;
        impl Go for A { fn go(&self) {} }
        impl B { fn go(&self) {} }
    """
    assert callees(ask({"src/lib.rs": types + user}), "user") == {"A.go"}


@pytest.mark.parametrize("heading", ["<T>(t: T) where T: Go", "(t: impl Go + Send)", "(t: Box<dyn Go + 'static>)"])
def test_bounds(ask, heading):
    code = ask({"src/lib.rs": f"trait Go {{ fn go(&self); }}\nfn user{heading} {{ t.go() }}"})
    assert callers(code, "go") == {"user"}


def test_a_closures_parameter_in_a_macro_hides_a_function(ask):
    code = ask(
        {
            "lib.rs": """
        fn run() {}
        fn inside() { assert!(all(|a, run: F| { a(); run() })); }
        fn after() { assert!(all(|run| run.ok()), run()); }
        fn beside() { assert!(all(|a| a | run())); }
    """
        }
    )
    assert callers(code, "run") == {"after", "beside"}
