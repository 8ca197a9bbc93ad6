"""Sound input, to be damaged. In a project, the first file imports the last."""

import json

CONFIG = """\
# Mine.
default = "lab"

[sources.lab]
url = "opengrok+http://lab.test:8080/source"
username = "me"
password = { file = "secret" }
headers = { X-Team = "tools" }
proxy = "http://proxy.test"
timeout = 2.5

[sources.mine]
folder = "."
compile_commands = "secret"

[sources.all]
together = ["mine", "lab"]
patience = 1
"""

PATCH = """\
diff --git a/a.py b/a.py
index 1..2 100644
--- a/a.py
+++ b/a.py
@@ -1,2 +1,2 @@ def f():
 same
-old
+new
\\ No newline at end of file
diff --git "a/\\303\\251 b" "b/t\\tab"
similarity index 90%
rename from "\\303\\251 b"
rename to "t\\tab"
diff --git a/x.png b/x.png
new file mode 100644
Binary files /dev/null and b/x.png differ
"""

_PACKAGE = {"name": "@o/lib", "main": "dist/i.js", "exports": {".": {"import": "./dist/i.js"}, "./*": ["./src/*.ts"]}}
_OPTIONS = {"baseUrl": ".", "paths": {"~/*": ["app/*"]}, "outDir": "dist", "rootDir": "src", "rootDirs": ["app", "lib"]}
MANIFESTS = [
    {
        "app/a.ts": 'import "@o/lib"\nimport "@o/lib/i"\nimport "~/b"\nimport "#x"\nimport "./b.js"\n',
        "app/b.ts": "",
        "package.json": json.dumps({"workspaces": ["lib", "{a,b}/*"], "imports": {"#x": "./app/b.ts"}}),
        "pnpm-workspace.yaml": "packages:\n  - 'lib'\n  - '!**/x'\n",
        "tsconfig.json": json.dumps({"extends": ["./base"], "references": [{"path": "lib"}], "include": ["app/**"]}),
        "base.json": json.dumps({"compilerOptions": _OPTIONS}),
        "lib/package.json": json.dumps(_PACKAGE),
        "lib/tsconfig.json": json.dumps({"compilerOptions": _OPTIONS}),
        "lib/src/i.ts": "",
    },
    {
        "app/src/main.rs": '#[path = "x.rs"]\nmod x;\nmod y { mod z; }\nuse lib::a;\nuse crate::x::f;\n',
        "app/src/x.rs": "use super::y;\n",
        "Cargo.toml": '[workspace]\n[workspace.dependencies]\nlib = { path = "lib" }\n[patch.x]\nb = { path = "lib" }\n',
        "app/Cargo.toml": '[package]\nname = "app"\n[[bin]]\nname = "m"\n[dependencies]\nlib.workspace = true\n',
        "lib/Cargo.toml": '[package]\nname = "lib"\nedition = "2024"\n[lib]\npath = "src/lib.rs"\n',
        "lib/src/lib.rs": "pub mod a {}\n",
    },
    {
        "app/a.go": 'package a\nimport (\n"x.test/lib"\n"fmt"\n)\n',
        "go.work": "go 1.27\nuse (\n./app\n./lib\n)\n",
        "app/go.mod": 'module "x.test/app"\nrequire x.test/lib v1.0.0 // why\nreplace x.test/lib v1.0.0 => ../lib\n',
        "lib/go.mod": "module x.test/lib\n",
        "lib/b.go": "package lib\n",
    },
    {"p/a.py": "from . import b\nfrom ..q import *\nimport p.b as c\n", "p/__init__.py": "", "p/b.py": ""},
    {"p/A.java": "package p;\nimport static q.B.f;\nimport q.*;\nclass A { B b; }\n", "q/B.java": "package q;\n"},
]
COMPILING = {
    "src/a.c": '#include "a.h"\n#include <a.h>\n',
    "compile_commands.json": json.dumps(
        [
            {
                "directory": "/b/p",
                "file": "src/a.c",
                "command": "ccache cc -Iinc -D 'A=\"b\"' -std=c23 -o a.o -c src/a.c",
            },
            {"directory": "C:\\p", "file": "src\\a.c", "arguments": ["cl.exe", "/I", "inc", "/std:c17"]},
        ]
    ),
    "inc/a.h": "",
}
