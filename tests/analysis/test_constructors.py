"""A constructor has callers that never spell its name."""

from tests.analysis.graphs import callees, callers


def test_java_super_and_this(ask):
    code = ask(
        {
            "A.java": "class A {\n A(int n) {}\n A() { this(1); }\n}",
            "I.java": "interface I {}",
            "B.java": "class B extends A implements I { B(int n) { super(n); } }",
            "C.java": "class C extends B { C() { super(1); } A other; }",
        }
    )
    assert callers(code, "A.java:2") == {"A.A", "B.B"}
    assert callers(code, "A.java:3") == set()
    assert callees(code, "C.C") == {"B.B"}


def test_javascript_super_and_inheritance(ask):
    code = ask(
        {
            "a.js": "export class A { constructor() {} static make() { return new this(); } }",
            "b.js": 'import { A as Base } from "./a";\nexport default class B extends Base {}',
            "c.js": 'import X from "./b";\nclass C extends X { constructor() { super(); } }\nconst f = () => new X();',
        }
    )
    assert callers(code, "A.constructor") == {"A.make", "C.constructor", "f"}
    assert callees(code, "C.constructor") == {"A.constructor"}


def test_python_cls_and_inheritance(ask):
    code = ask(
        {
            "root.py": "class Root:\n  @classmethod\n  def any(cls): return cls()",
            "a.py": """
        from root import Root
        class A(Root):
            def __init__(self): ...
            @classmethod
            def make(cls): return cls()
            def again(self): return self()
    """,
            "sub.py": "from a import A\nclass Sub(A):\n  def m(self): super().m()\nclass Own(A):\n  def __init__(s): ...",
            "deep.py": "from sub import Sub\nclass Deep(Sub): pass",
            "app/use.py": "from deep import Deep\nfrom sub import Own\ndef deep(): Deep()\ndef own(): Own()",
        }
    )
    assert callers(code, "A.__init__") == {"A.make", "deep", "Root.any possible"}
    assert callers(code, "A.__init__", path="app") == {"deep"}
    assert callees(code, "A.make") == {"A.__init__"}


def test_too_long_a_line_of_subclasses_is_a_gap(ask):
    files = {f"m{n}.py": f"from m{n - 1} import C{n - 1}\nclass C{n}(C{n - 1}): pass" for n in range(1, 12)}
    code = ask({**files, "m0.py": "class C0:\n  def __init__(self): ..."})
    assert [gap.kind for gap in code.call_graph("C0.__init__").gaps] == ["limit"]


def test_cpp_initialiser_lists(ask):
    code = ask(
        {
            "k.h": "namespace n {\nstruct K {\n  K(int a) {}\n  K() : K(1) {}\n};\n}",
            "l.cc": """
        #include "k.h"
        using namespace n;
        struct L : K { int size; L() : K(1), size(2) {} };
        struct M : n::K { M(); };
        M::M() : n::K{1} {}
    """,
        }
    )
    assert callers(code, "k.h:3") == {"n.K.K", "L.L", "M.M"}
    assert callers(code, "k.h:4") == set()
    assert callees(code, "L.L") == {"n.K", "n.K.K"}
    assert callers(code, "L.size") == {"L.L reference"}


def test_callees_have_the_constructors_that_java_implies(ask):
    code = ask(
        {
            "Base.java": "class Base { Base() {} Base(int size) {} }",
            "Pool.java": "class Pool extends Base {\n Pool() {}\n Pool(int size) { super(size); }\n}",
            "Level.java": "enum Level {\n LOW(1);\n Level(int rank) {}\n}",
        }
    )

    def called(name):
        return [edge.callee.signature for edge in code.call_graph(name, direction="callees").edges]

    assert (called("Pool.java:2"), called("Pool.java:3")) == (["Base()"], ["Base(int size)"])
    assert called("Level.java:1") == ["Level(int rank)"]
