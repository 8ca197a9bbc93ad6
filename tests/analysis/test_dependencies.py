import pytest

from tests.analysis.graphs import importers, imports, modules


def test_i1_python_relative_imports_and_a_src_layout(ask):
    inner = ["__init__", "cfg", "db/__init__", "web/__init__", "web/forms", "web/json"]
    view = "from . import forms\nfrom ..db import conn\nfrom .json import dump\nimport app.cfg\n"
    view += "import json, requests\nfrom .gone import x\nimport app.gone"
    code = ask({**{f"src/app/{name}.py": "" for name in inner}, "src/app/web/v.py": view})
    found = code.dependency_map("src/app/web/v.py")
    names = ["web/forms", "db/__init__", "web/json", "cfg"]
    assert [edge.target.path for edge in found.edges] == [f"src/app/{name}.py" for name in names]
    assert (modules(found.external), modules(found.unresolved)) == (["json", "requests"], [".gone", "app.gone"])
    assert importers(code, "src/app/web/forms.py") == ["src/app/web/v.py"]


def test_a_package_is_imported_by_dots_alone(ask):
    code = ask(
        {"pkg/__init__.py": "VERSION = 1", "pkg/deep/__init__.py": "", "pkg/deep/a.py": "from .. import VERSION"}
    )
    assert importers(code, "pkg/__init__.py") == ["pkg/deep/a.py"]


def test_python_namespace_packages(ask):
    code = ask({"tools/fmt.py": "", "main.py": "from tools import fmt"})
    assert imports(code, "main.py") == ["tools/fmt.py"]


def test_i2_typescript_sources_are_imported_by_their_compiled_names(ask):
    code = ask({"a.ts": 'import "./util.js"\nimport "./Nav.js"', "util.ts": "", "Nav.tsx": ""})
    assert imports(code, "a.ts") == ["util.ts", "Nav.tsx"]


def test_i3_aliases_come_from_the_nearest_config(ask):
    code = ask(
        {
            "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./wrong/*"]}}}',
            "apps/web/base.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"], "cfg": ["./src/settings.ts"],},}}',
            "apps/web/tsconfig.json": '{ // a comment\n "extends": "./base.json", }',
            "apps/web/src/a.ts": 'import "@/db"\nimport "@/gone"\nimport "@scope/pkg"\nimport "cfg"',
            "apps/web/src/db.ts": "",
            "apps/web/src/settings.ts": "",
            "wrong/db.ts": "",
        }
    )
    found = code.dependency_map("apps/web/src/a.ts")
    assert [edge.target.path for edge in found.edges] == ["apps/web/src/db.ts", "apps/web/src/settings.ts"]
    assert (modules(found.external), modules(found.unresolved)) == (["@scope/pkg"], ["@/gone"])
    assert importers(code, "apps/web/src/settings.ts") == ["apps/web/src/a.ts"]


def test_i4_a_sibling_imports_the_index(ask):
    code = ask({"ui/index.ts": 'export { default } from "./nav"', "ui/nav.ts": "", "ui/page.ts": 'import N from "."'})
    assert importers(code, "ui/index.ts") == ["ui/page.ts"]
    assert importers(code, "ui/nav.ts", depth=2) == ["ui/index.ts", "ui/page.ts"]


def test_i5_imports_for_type_checkers_are_marked(ask):
    code = ask(
        {
            "a.ts": 'import "./b"',
            "b.ts": 'import type { A } from "./a"',
            "a.py": "import b",
            "b.py": "import typing\nif typing.TYPE_CHECKING:\n    import a",
        }
    )
    for start in ("a.ts", "a.py"):
        edges = code.dependency_map(start, depth=5).edges
        assert [(edge.source.path[0], edge.type_only) for edge in edges] == [("a", False), ("b", True)]


def test_i6_go_and_rust_start_from_the_nearest_module_or_crate(ask):
    code = ask(
        {
            "svc/go.mod": "module example.com/svc\n",
            "svc/main.go": 'package main\nimport (\n"fmt"\n"example.com/svc/db"\n)',
            "svc/db/db.go": "package db",
            "svc/db/db_test.go": "package db",
            "crate/src/lib.rs": "mod db;\nmod web;",
            "crate/src/db.rs": "",
            "crate/src/web/mod.rs": "mod cfg;\nmod view;",
            "crate/src/web/cfg.rs": "",
            "crate/src/web/view.rs": "use crate::db::Pool;\nuse super::cfg;\nuse std::{fmt, io::{self, Read}};",
        }
    )
    assert imports(code, "svc/main.go") == ["svc/db/db.go"]
    assert importers(code, "svc/db/db.go") == ["svc/main.go"]
    assert imports(code, "crate/src/web/view.rs") == ["crate/src/db.rs", "crate/src/web/cfg.rs"]
    assert importers(code, "crate/src/db.rs") == ["crate/src/lib.rs", "crate/src/web/view.rs"]


def test_i7_an_include_is_the_header_beside_it(ask):
    source = '#include "util.h"\n#include <api.h>\n#include <time.h>\n#include "made.h"'
    code = ask(
        {"net/a.c": source, **dict.fromkeys(["net/util.h", "fs/util.h", "netutil.h", "fs/time.h", "include/api.h"], "")}
    )
    found = code.dependency_map("net/a.c")
    assert [edge.target.path for edge in found.edges] == ["net/util.h", "include/api.h"]
    assert (modules(found.external), modules(found.unresolved)) == (["<time.h>"], ["made.h"])
    assert importers(code, "fs/util.h") == []


def test_a_java_wildcard_imports_the_classes_that_are_used(ask):
    code = ask(
        {
            "src/a/Used.java": "package a; class Used {}",
            "src/a/Idle.java": "package a; class Idle {}",
            "src/b/B.java": "package b; import a.*; import java.util.List; class B { Used u; }",
        }
    )
    assert imports(code, "src/b/B.java") == ["src/a/Used.java"]
    assert (importers(code, "src/a/Used.java"), importers(code, "src/a/Idle.java")) == (["src/b/B.java"], [])


def test_a_folder_stands_for_its_files(ask):
    code = ask({"lib/a.py": "import top", "lib/b.py": "import os", "lib/notes.md": "", "top.py": ""})
    found = code.dependency_map("lib")
    assert [root.path for root in found.roots] == ["lib/a.py", "lib/b.py"]
    assert imports(code, "lib") == ["top.py"]


@pytest.mark.parametrize(
    ("path", "text", "type_only"),
    [
        ("b.py", "if TYPE_CHECKING and new:\n  import a", True),
        ("b.py", "if TYPE_CHECKING or new:\n  import a", False),
        ("b.py", "if not typing.TYPE_CHECKING:\n  import a", False),
        ("b.py", "if not TYPE_CHECKING: pass\nelse:\n  import a", True),
        ("b.ts", 'import { type A, type B } from "./a"', True),
        ("b.ts", 'import { type A, B } from "./a"', False),
        ("b.ts", 'import type from "./a"', False),
        ("b.ts", 'import type A = require("./a")', True),
        ("b.ts", 'export type * from "./a"', True),
        ("b.ts", 'let a: typeof import("./a")', True),
        ("b.ts", "function f(): A { return require(`./a`); }", False),
    ],
)
def test_i5_in_other_spellings(ask, path, text, type_only):
    [edge] = ask({"a.py": "", "a.ts": "", path: text}).dependency_map(path).edges
    assert edge.type_only is type_only


@pytest.mark.parametrize(
    "text", ["from p import (  # (see) this\n  b,\n  a,\n)", "from p \\\n  import a", "'from (x'\nif 1: import os, p.a"]
)
def test_an_importer_is_found_however_its_statement_is_broken(ask, text):
    assert importers(ask({"p/a.py": "", "p/b.py": "", "u.py": text, "v.py": "import p.b\na = 1"}), "p/a.py") == ["u.py"]


@pytest.mark.parametrize(
    ("template", "expected"),
    [("config.h.in", []), ("win/config.h.cmake", ["win/config.h"]), ("other.h.in", ["win/config.h"])],
)
def test_a_generated_header_is_not_taken_for_another_builds_copy(ask, template, expected):
    code = ask({"a.c": '#include "config.h"', "win/config.h": "", template: ""})
    assert imports(code, "a.c") == expected
    assert modules(code.dependency_map("a.c").unresolved) == ([] if expected else ["config.h"])


@pytest.mark.parametrize(("template", "is_found"), [("config.h.in", True), ("src/tls/config.h.in", False)])
def test_a_librarys_public_header_is_not_taken_for_the_projects_generated_one(ask, template, is_found):
    header = "vendor/tls/include/tls/config.h"
    code = ask({"a.c": "#include <tls/config.h>", header: "", template: ""})
    assert imports(code, "a.c") == [header] * is_found
