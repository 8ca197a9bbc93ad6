from tests.analysis.graphs import callees, callers


def test_s7_go_methods_belong_to_a_type_in_another_file(ask):
    code = ask(
        {
            "go.mod": "module example.com/m",
            "q/queue.go": "package q\ntype Queue[T any] struct{}\nfunc Copy() {}",
            "q/push.go": 'package q\nimport "io"\nfunc (q *Queue[T]) Push(v T) { io.Copy(w, r) }\nfunc own() { Copy() }',
            "main.go": """
            package main
            import "example.com/m/q"
            func main() {
                jobs := &q.Queue[int]{}
                jobs.Push(1)
                q.Copy()
            }
            func Copy() {}
        """,
        }
    )
    assert callers(code, "Queue.Push") == callers(code, "(*Queue).Push") == {"main"}
    assert callers(code, "q.Copy") == {"own", "main"}
    assert callers(code, "Copy", defined_in="main.go") == set()


def test_go_embedding_interfaces_and_shadowing(ask):
    code = ask(
        {
            "a.go": """
        package a
        type Closer interface {
            Close()
        }
        type File struct{}
        func (f File) Close() {}
        type Log struct {
            File
        }
        func helper() {}
        func embedded(l Log) { l.Close() }
        func through(c Closer) { c.Close() }
        func before() {
            helper := helper()
        }
        func after(helper func()) { helper() }
    """
        }
    )
    assert callers(code, "File.Close") == {"embedded", "through possible"}
    assert callers(code, "helper") == {"before"}


def test_s9_java_overloads_stay_apart(ask):
    code = ask(
        {
            "A.java": """
        class A {
            void log() { log(1); }
            void log(int n) { flush(); }
            void flush() {}
        }
    """
        }
    )
    first, second = code.definitions("A.log")
    assert [(e.caller, e.callee) for e in code.call_graph("log").edges] == [(first, second)]
    assert [edge.caller for edge in code.call_graph("flush").edges] == [second]


def test_s4_java_imports_packages_and_method_references(ask):
    code = ask(
        {
            "src/main/java/jobs/Job.java": "package jobs; public class Job { public void run() {} static void all() {} }",
            "src/main/java/app/App.java": """
            package app;
            import jobs.Job;
            import static jobs.Job.all;
            class App {
                private Job field;
                void byReference(List<Job> xs) { xs.map(Job::run); }
                void byField() { field.run(); }
                void byVar() { var job = new Job(); job.run(); }
                void byStatic() { int all = 1; all(); }
                void byText(String s) { s.run(); }
            }
        """,
            "src/test/java/jobs/JobTest.java": "package jobs; class JobTest { void test() { new Job().run(); } }",
        }
    )
    assert callers(code, "Job.run") == {"App.byReference reference", "App.byField", "App.byVar", "JobTest.test"}
    assert callers(code, "all") == {"App.byStatic"}


def test_s8_rust_calls_inside_macros(ask):
    code = ask(
        {
            "src/lib.rs": """
        fn valid(x: u8) -> bool { true }
        fn check(x: u8) { assert!(valid(x), "valid(x)"); }
        fn hidden(valid: fn()) { assert!(valid()); }
        #[cfg(test)]
        mod tests {
            use super::*;
            fn case() { valid(1); }
        }
    """
        }
    )
    assert callers(code, "valid") == {"check", "tests.case"}


def test_rust_paths_impls_and_traits(ask):
    code = ask(
        {
            "Cargo.toml": '[package]\nname = "my-crate"',
            "src/lib.rs": "pub mod db;\nmod extra;",
            "src/db.rs": """
            pub struct Pool { size: usize }
            pub trait Close { fn close(&self); }
            impl Pool {
                pub fn new() -> Self { Pool { size: 0 } }
                pub fn size(&self) -> usize { self.size }
            }
            impl Close for Pool { fn close(&self) { self.grow(); } }
            fn any(it: &dyn Close) { it.close(); }
        """,
            "src/extra.rs": "use crate::db::Pool;\nimpl Pool { pub fn grow(&self) { self.size(); } }",
            "tests/it.rs": "fn case() { let pool = my_crate::db::Pool::new(); pool.size(); Vec::new(); }",
        }
    )
    assert callers(code, "Pool::size") == {"Pool.grow", "case"}
    assert callers(code, "Pool::grow") == {"Pool.close"}
    assert callers(code, "Pool::close") == {"any possible"}
    assert callees(code, "case") == {"Pool.new", "Pool.size"}


def test_go_code_reaches_a_tests_type_only_by_a_call_through_an_interface(ask):
    code = ask(
        {
            "a.go": """
        package a
        import "net/http"
        func Calls(w http.ResponseWriter) { w.Header() }
        func Reads(r *http.Request) { print(r.Header) }
    """,
            "a_test.go": "package a\ntype fake struct{}\nfunc (f fake) Header() {}\n",
        }
    )
    assert callers(code, "fake.Header") == {"Calls name_only"}
