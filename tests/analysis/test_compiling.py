import json

import pytest

import codeintel
from codeintel.syntax.layouts import database
from tests.analysis.graphs import importers, imports, modules

NAME = "compile_commands.json"


def entry(file, flags="", directory="/ci/work/build", compiler="cc"):
    return {"directory": directory, "file": file, "command": f"{compiler} {flags} -o x.o -c {file}"}


def written(*entries):
    return json.dumps(entries, indent=1)


async def info(source, path, **options):
    return await codeintel.connect(source).compile_info(path, **options)


async def test_each_entry_of_a_file_in_either_form(project):
    flags = r"""-std=gnu11 -isystem /opt/inc -I../inc -I /ci/work -iquote ../q -DA -D B=\"x\ y\" '-DC=a b' -O2"""
    listed = {"directory": "/ci/work", "file": "src/a.c", "arguments": ["ccache", "g++", "-Xclang", "-Ix", "src/a.c"]}
    text = written(entry("../src/a.c", flags), entry("/ci/work/lib/a.c", "-DOTHER"), listed)
    first, second = await info(project({f"build/{NAME}": text, "src/a.c": "", "lib/a.c": ""}), "src/a.c")
    assert (first.path, first.compiler, first.standard, first.directory) == ("src/a.c", "cc", "gnu11", "build")
    assert first.includes == ("q", "inc", ".", "/opt/inc")
    assert (first.defines, first.flags) == (("A", 'B="x y"', "C=a b"), ("-O2",))
    assert (second.compiler, second.standard, second.includes, second.flags) == ("g++", None, (), ("-Xclang", "-Ix"))


async def test_half_of_a_surrogate_pair_is_a_stray_byte(project):
    listed = {"directory": "/ci", "file": "a.c", "arguments": ["cc", "-DA=\udce9", "-DB=🙂", r"-DC=\udce9", "a.c"]}
    [found] = await info(project({NAME: written(listed), "a.c": ""}), "a.c")
    assert found.defines == ("A=\ufffd", "B=🙂", r"C=\udce9")


async def test_as_text_and_as_json(project):
    found = await info(project({NAME: written(entry("a.c", "-std=c11 -Iinc '-DA=b c'", ".")), "a.c": ""}), "a.c")
    assert codeintel.to_text(found) == "a.c: cc, c11, in .\n  includes: inc\n  defines: 'A=b c'\n"
    assert codeintel.from_json(codeintel.to_json(found), codeintel.Results[codeintel.CompileInfo]) == found


async def test_msvc_with_a_byte_order_mark_and_crlf(project):
    flags = r'/nologo /I..\inc /I "C:\Program Files\sdk" /external:I c:\WORK\third /DV=\"1\" /std:c++17 /openmp'
    command = rf'"C:\Program Files\cl.exe" {flags} /Foa.obj /c C:\work\src\a.cpp'
    text = written({"directory": r"C:\work\build", "file": r"c:\work\src\a.cpp", "command": command})
    [found] = await info(
        project({NAME: ("\ufeff" + text.replace("\n", "\r\n")).encode(), "src/a.cpp": ""}), "src/a.cpp"
    )
    assert (found.compiler, found.standard) == (r"C:\Program Files\cl.exe", "c++17")
    assert found.includes == ("inc", "C:/Program Files/sdk", "third")
    assert (found.defines, found.flags) == (('V="1"',), ("/nologo", "/openmp"))


async def test_the_nearest_database_wins_and_may_have_relative_folders(project):
    files = {NAME: written(entry("../lib/a.c", "-DFAR")), f"lib/{NAME}": written(entry("a.c", "-DNEAR -Ii", "."))}
    [found] = await info(project({**files, "lib/a.c": ""}), "lib/a.c")
    assert (found.defines, found.includes, found.directory) == (("NEAR",), ("lib/i",), "lib")


@pytest.mark.parametrize("others", [{}, {"lib/util.c": ""}])
@pytest.mark.parametrize("path", ["util.c", "net/util.c", "lib/util.h"])
async def test_a_file_never_gets_the_entry_of_a_namesake(project, path, others):
    with pytest.raises(codeintel.NotFound, match=f"no entry for {path}"):
        await info(project({NAME: written(entry("../lib/util.c")), path: "", **others}), path)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[\n{"file": ', "not JSON at line 2"),
        ("", "empty"),
        ("{}", "not a list"),
        ("[" * 100_000, "too deep"),
        ('[{"file": "a.c"}]', 'entry 1 lacks "directory"'),
        ('[{"file": "a.c", "directory": "/", "arguments": [1]}]', 'entry 1 has no "command"'),
    ],
    ids=range(6),
)
async def test_a_broken_database_is_an_error_or_a_gap_with_its_cause(project, text, cause):
    folder = project({NAME: text, "a.c": "#include <a.h>", "include/a.h": ""})
    with pytest.raises(codeintel.Unsupported, match=cause):
        await info(folder, "a.c")
    found = await codeintel.connect(folder).dependency_map("a.c")
    [gap] = found.gaps
    assert cause in gap.message
    assert [edge.target.path for edge in found.edges] == ["include/a.h"]


async def test_an_ignored_database_must_be_given_and_still_cannot_be_read(project, tmp_path):
    folder = project({".gitignore": "build\n", "a.c": ""}, git=True)
    file = folder / "build" / NAME
    given = codeintel.Local(folder, compile_commands=f"build/{NAME}")
    with pytest.raises(codeintel.ConfigError, match="cannot be read"):
        await info(given, "a.c")
    file.parent.mkdir()
    for define in ("ONE", "OTHER"):
        file.write_text(written(entry("../a.c", f"-D{define}", str(file.parent))))
        assert [found.defines for found in await info(given, "a.c")] == [(define,)]
    for source, rev in ((folder, None), (given, "HEAD")):
        with pytest.raises(codeintel.NotFound, match="setting compile_commands"):
            await info(source, "a.c", rev=rev)
    with pytest.raises(codeintel.NotFound, match="ignored"):
        await codeintel.connect(given).read(f"build/{NAME}")
    with pytest.raises(codeintel.QueryError, match="is a folder"):
        await info(given, "")
    config = tmp_path / "config.toml"
    config.write_text(f"[sources.mine]\nfolder = 'project'\ncompile_commands = 'project/build/{NAME}'")
    joined = codeintel.connect("mine", project({"b.c": ""}), config=config)
    assert len(await info(joined.backend, "a.c")) == 1


async def test_a_given_database_is_only_of_its_own_repository(project, tmp_path):
    own, _ = (project({"src/a.c": ""}, git=True) for _ in range(2))
    (tmp_path / ".commands").write_text(written(entry("src/a.c", directory=str(own))))
    source = codeintel.Local(tmp_path, compile_commands=".commands")
    assert len(await info(source, "project/src/a.c")) == 1
    with pytest.raises(codeintel.NotFound, match="none for project2"):
        await info(source, "project2/src/a.c")


async def test_a_large_database_is_parsed_once(project):
    text = written(*(entry(f"../d{n}/a.c", f"-DN={n}") for n in range(20_000)))
    folder = project({NAME: text, "d7/a.c": "", "d19999/a.c": ""})
    before = database._parse.cache_info().misses
    assert [(await info(folder, f"d{n}/a.c"))[0].defines for n in (7, 19999)] == [("N=7",), ("N=19999",)]
    assert database._parse.cache_info().misses == before + 1


def test_includes_follow_the_compilers_order(ask):
    code = ask(
        {
            NAME: written(entry("../src/a.c", "-isystem ../sys -I../sys -I../one -I../two -iquote ../q")),
            "src/a.c": '#include "x.h"\n#include <x.h>\n#include <y.h>\n#include <z.h>\n#include "made.h"',
            "src/a.h": "#include <y.h>",
            **dict.fromkeys(["q/x.h", "one/x.h", "two/x.h", "sys/y.h", "two/y.h", "include/z.h", "old/made.h"], ""),
        }
    )
    found = code.dependency_map("src/a.c")
    assert [edge.target.path for edge in found.edges] == ["q/x.h", "one/x.h", "two/y.h"]
    assert (modules(found.external), modules(found.unresolved)) == (["<z.h>"], ["made.h"])
    assert imports(code, "src/a.h") == ["two/y.h"]
    assert importers(code, "two/y.h") == ["src/a.c", "src/a.h"]
