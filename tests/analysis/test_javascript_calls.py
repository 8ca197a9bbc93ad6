import pytest

from tests.analysis.graphs import callees, callers


def test_s5_each_way_to_define_a_function_owns_its_calls(ask):
    code = ask(
        {
            "a.js": """
        function hit() {}
        exports.a = () => { hit() }
        K.prototype.b = function () { hit() }
        class L { c = () => { hit() } }
        function outer() { const d = () => { hit() } }
        export const Wrapped = memo(() => hit())
        const value = hit()
    """
        }
    )
    assert callers(code, "hit") == {"a", "K.b", "L.c", "outer.d", "Wrapped", "a.js"}


def test_s6_edges_cross_dialects_but_not_families(ask):
    code = ask(
        {
            "nav.ts": "export function Nav() {}",
            "page.tsx": 'import { Nav } from "./nav"\nfunction Page() { return <Nav><nav/></Nav> }',
            "android/Nav.java": "class Nav { void go() { new Nav(); } }",
        }
    )
    edges = code.call_graph("Page", direction="callees").edges
    assert [(edge.callee.path, [site.line for site in edge.sites]) for edge in edges] == [("nav.ts", [2])]
    assert callers(code, "Nav", defined_in="android/Nav.java") == {"Nav.go"}


def test_i4_a_default_export_is_followed_through_an_index(ask):
    code = ask(
        {
            "ui/nav.ts": "export default function Bar() {}",
            "ui/index.ts": 'export { default as Nav } from "./nav"',
            "ui/page.ts": 'import { Nav } from "."\nfunction page() { Nav() }',
            "ui/direct.ts": 'import Anything from "./nav"\nfunction direct() { Anything() }',
        }
    )
    assert callers(code, "Bar") == {"page", "direct"}


@pytest.mark.parametrize(
    ("library", "user"),
    [
        ("export function work() {}", 'import * as lib from "./lib"; function user() { lib.work() }'),
        ("export function work() {}", 'import { work as w } from "./lib"; function user() { w() }'),
        ("function work() {}\nexport { work as job }", 'import { job } from "./lib"; function user() { job() }'),
        ("function work() {}\nexport default work", 'import w from "./lib"; function user() { w() }'),
        ("exports.work = function () {}", 'const { work } = require("./lib"); function user() { work() }'),
        ("exports.work = function () {}", 'var w = require("./lib").work; function user() { w() }'),
        ("function work() {}\nmodule.exports = { work }", 'const l = require("./lib"); function user() { l.work() }'),
        ("module.exports = function work() {}", 'const w = require("./lib"); function user() { w() }'),
    ],
)
def test_each_way_to_export_and_import(ask, library, user):
    assert callers(ask({"lib.js": library, "user.js": user}), "work") - {"lib.js reference"} == {"user"}


def test_a_packages_function_is_not_ours(ask):
    code = ask({"a.js": "export function map() {}", "b.js": 'import { map } from "lodash"; map(); [1].map(f)'})
    assert callers(code, "map") == set()


def test_declared_types_lead_to_methods_and_their_implementations(ask):
    code = ask(
        {
            "a.ts": """
        interface Store { save(): void }
        class Disk implements Store {
          save() {}
          flush() { this.save() }
        }
        function through(store: Store) { store.save() }
        function made() { const disk = new Disk(); disk.save() }
    """
        }
    )
    assert callers(code, "Disk.save") == {"Disk.flush", "made", "through possible"}
    assert callees(code, "through") == {"Store.save", "Disk.save possible"}


def test_a_typed_object_has_its_signature_and_perhaps_its_own_method(ask):
    code = ask(
        {
            "a.ts": """
        import { freeze } from "lib";
        type Factory = Readonly<{ make(): void }>;
        export const Node: Factory = freeze({ make() {} });
        function user() { Node.make(); }
    """
        }
    )
    assert callees(code, "user") == {"Factory.make", "Node.make possible"}


def test_a_packages_own_build_leads_to_its_source(ask):
    code = ask(
        {
            "package.json": "{}",
            "src/pool.ts": "export class Pool { constructor() {} }",
            "test/built.ts": 'import { Pool } from "../dist/pool.js";\nfunction built() { new Pool(); }',
            "test/lost.ts": 'import { Pool } from "./pool.js";\nfunction lost() { new Pool(); }',
        }
    )
    assert callers(code, "Pool.constructor") == {"built", "lost name_only"}


@pytest.mark.parametrize("path", ["a.js", "a.ts"])
def test_a_static_member_and_its_namesake_stay_apart(ask, path):
    code = ask(
        {
            path: """
        class Pool {
            static open() {}
            open() {}
            static reopen() { this.open() }
            refill() { this.open() }
        }
        class Deep extends Pool { static open() {} }
        function ofClass() { Pool.open() }
        function ofObject() { new Pool().open() }
    """
        }
    )
    assert callers(code, f"{path}:2") == {"Pool.reopen", "ofClass"}
    assert callers(code, f"{path}:3") == {"Pool.refill", "ofObject"}
    assert callers(code, "Deep.open") == {"Pool.reopen possible"}


@pytest.mark.parametrize("path", ["a.js", "a.ts"])
def test_using_is_a_name_wherever_it_declares_nothing(ask, path):
    code = ask(
        {
            path: """
        export function using(x) { return x }
        function plain() { using(1) }
        function hidden(using) { using() }
        function both() { using held = using(3) }
    """
        }
    )
    assert callers(code, "using") == {"plain", "both"}
    assert code.outline(path).complete
