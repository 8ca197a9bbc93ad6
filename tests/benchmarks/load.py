"""Many callers, many hits and large inputs: `nox -s bench -- load [PART ...]`. See docs/benchmarks.md."""

import argparse
import asyncio
import json
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median

import codeintel
from tests.benchmarks.measure import Table
from tests.fixture.checkout import checkout, git, init, write

# A child's peak memory is counted from ours, so `clients` comes last and loads these only then.
lazy from tests.adapters.mcp.conftest import PROTOCOLS, calling, listening

CLIENTS, CALLS_EACH = 50, 200
HITS, MOST_MEGABYTES = 1_000_000, 150
GROWTH = 12.5
"""Ten times, and a quarter for noise."""


def child(*command, cwd=None):
    """Its peak memory in MB, its number of lines, and the last of them."""
    with subprocess.Popen([sys.executable, *command], cwd=cwd, stdout=subprocess.PIPE) as process:
        count, line = 0, b""
        for line in process.stdout:  # noqa: B007
            count += 1
        _, process.returncode, usage = os.wait4(process.pid, 0)
    assert process.returncode == 0, command
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), count, line


def in_child(call):
    megabytes, _, line = child("-c", f"from tests.benchmarks import load; print(load.{call})")
    return megabytes, float(line)


def streamed(folder, ripgrep):
    with codeintel.sync.connect(codeintel.Local(folder, ripgrep=ripgrep)).stream("needle") as hits:
        return sum(1 for _ in hits)


def stream(table, root):
    for files in (1000, 1):
        folder = root / f"hits{files}"
        folder.mkdir()
        for number in range(files):
            with open(folder / f"{number}.txt", "w") as file:
                file.writelines(f"a needle on line {n} of file {number}\n" for n in range(HITS // files))
        where = f"A million hits in {files:,} file{'s' * (files > 1)}"
        for how, ripgrep in {"library": True, "library without ripgrep": False}.items():
            megabytes, count = in_child(f"streamed({str(folder)!r}, {ripgrep})")
            assert count == HITS
            table.memory(f"{where}, {how}", megabytes, MOST_MEGABYTES)
        megabytes, count, _ = child("-m", "codeintel_cli", "-s", folder, "stream", "needle")
        assert count == HITS
        table.memory(f"{where}, CLI", megabytes, MOST_MEGABYTES)


CORE = "class Base:\n    def run(self):\n        return 0\n\n\ndef target(x):\n    return x + 0\n"


def heir(n):
    """Ten lines."""
    return (
        f"class Heir{n}(Base):\n    def run(self):\n        return {n}\n\n\n"
        f"def user{n}(x):\n    y = Heir{n}().run()\n    return target(x + y)\n\n\n"
    )


def repository(folder, files):
    """One file in ten uses `core`, and every file uses the one before."""
    uses = {n: f"from core import Base, target\n{heir(n)}" for n in range(0, files, 10)}
    text = "from pkg{0}.m{1} import step{1}\n{3}\ndef step{2}(x):\n    return step{1}(x)\n"
    modules = {f"pkg{n // 50}/m{n}.py": text.format((n - 1) // 50, n - 1, n, uses.get(n, "")) for n in range(files)}
    checkout(folder, modules | {"core.py": CORE})


def history(folder, commits):
    """One commit in ten changes `target`."""

    def commit(n):
        path, text = (f"other{n % 100}.py", f"X = {n}\n") if n % 10 else ("core.py", CORE.replace("+ 0", f"+ {n}"))
        who = f"A{n % 20} <a{n % 20}@example.com> {1_700_000_000 + 60 * n} +0000"
        return f"commit refs/heads/main\ncommitter {who}\ndata <<E\nChange {n}\nE\nM 644 inline {path}\ndata <<E\n{text}E\n"

    git(init(folder), "fast-import", "--quiet", stdin="".join(map(commit, range(commits))).encode())
    git(folder, "reset", "--hard", "--quiet")


def file(folder, lines):
    """One line in ten has changed since the commit."""
    text = CORE + "".join(map(heir, range(lines // 10)))
    write(checkout(folder, {"core.py": text}), {"core.py": text.replace("x + y", "x - y")})


ABOUT_NAMES = {
    "search": lambda code: code.search("return", limit=None),
    "references": lambda code: code.references("target", limit=None),
    "call_graph": lambda code: code.call_graph("target").edges,
    "symbol_context": lambda code: code.symbol_context("target").callers,
    "hierarchy": lambda code: code.hierarchy("Base").edges,
}
SIZES = {
    "repository": (repository, 1000, "files"),
    "history": (history, 1000, "commits"),
    "file": (file, 2000, "lines"),
}
QUESTIONS = {
    "repository": ABOUT_NAMES
    | {
        "find_files": lambda code: code.find_files("*.py", limit=None),
        "dependency_map": lambda code: code.dependency_map("core.py", direction="used_by").edges,
    },
    "history": {
        "history": lambda code: code.history(limit=None),
        "contributors": lambda code: code.contributors(),
        "blame": lambda code: code.blame("core.py"),
        "symbol_history": lambda code: code.symbol_history("target", limit=None),
    },
    "file": ABOUT_NAMES
    | {
        "outline": lambda code: code.outline("core.py"),
        "blame": lambda code: code.blame("core.py"),
        "diff": lambda code: code.diff().files,
        "what_changed": lambda code: code.what_changed(base="HEAD").symbols,
    },
}


def cpu_seconds(kind, name, tiny, folder):
    """Of one question, with its children. Asking it first of a tiny input leaves the imports out."""

    def spent():
        return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))

    QUESTIONS[kind][name](codeintel.sync.connect(tiny))
    before = spent()
    assert QUESTIONS[kind][name](codeintel.sync.connect(folder))
    return spent() - before


def growth(table, root):
    for kind, (make, usual, unit) in SIZES.items():
        folders = {size: str(root / f"{kind}{size}") for size in (20, usual, 10 * usual)}
        for size, folder in folders.items():
            make(folder, size)
        tiny, *both = folders.values()
        for name in QUESTIONS[kind]:
            # A single run of a few hundredths of a second is mostly noise.
            runs = [[in_child(f"cpu_seconds{kind, name, tiny, each}") for each in both] for _ in range(3)]
            (small_mb, small), (large_mb, large) = (
                map(median, zip(*each, strict=True)) for each in zip(*runs, strict=True)
            )
            cells = [f"{large:.2f} s, {large_mb:.0f} MB", f"{usual:,} {unit}: {small:.2f} s, {small_mb:.0f} MB"]
            cells += [f"{large / small:.1f}, {large_mb / small_mb:.1f}", f"{GROWTH}"]
            table.row(f"`{name}`, {10 * usual:,} {unit}", cells, max(large / small, large_mb / small_mb) <= GROWTH)


async def clients(table, root):
    """Every call has an answer of its own. One in twenty is a script, and one in twenty writes a note."""
    names = [f"caller{number:02}" for number in range(CLIENTS)]
    write(root / "code", {name: "".join(f"{name} {n}\n" for n in range(1, CALLS_EACH + 1)) for name in names})
    write(root, {"tokens": "".join(f"{name} {name * 2}\n" for name in names)})
    os.environ["XDG_DATA_HOME"] = str(root / "data")
    flags = "--tokens", root / "tokens", "--audit-log", root / "audit", "--notes", "--toolset=core", "--toolset=code"
    verdicts, memory = Counter(), []

    async def is_right(agent, name, n):
        if n == CALLS_EACH:
            noted = re.findall(r"Z (.*)", await agent.ask("notes"))
            return noted == [f"{name} {each}" for each in range(1, n, 20)]
        if n % 20 == 1:
            return await agent.ask("notes", note=f"{name} {n}") == f"Saved as entry {n // 20 + 1}."
        if n % 20 == 2:
            return await agent.ask("execute", script=f"(await code.read('{name}:{n}')).text") == f"{name} {n}"
        return await agent.ask("read", path=f"{name}:{n}") == f"{name}\n{n}:{name} {n}"

    async def client(server, number, name):
        async with calling(server.url, name * 2, PROTOCOLS[number % 2]) as agent:
            for n in range(1, CALLS_EACH + 1):
                verdicts.update([await is_right(agent, name, n)])
                if verdicts.total() % 1000 == 0:
                    memory.append(int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(server.pid)])) / 1024)

    async with listening(root / "code", *flags) as server:
        started = time.perf_counter()
        await asyncio.gather(*(client(server, *each) for each in enumerate(names)))
        seconds = time.perf_counter() - started
    assert not server.log, server.log
    lines = map(json.loads, (root / "audit").read_text().splitlines())
    logged = Counter(line["caller"] for line in lines if line["event"] == "call")
    calls, most = CLIENTS * CALLS_EACH, 1.05 * memory[len(memory) // 2 - 1]
    table.count(
        f"Right replies to {CLIENTS} clients, in {seconds:.0f} s", verdicts[True], calls, verdicts[True] == calls
    )
    is_logged = logged == {f"token:{name}": CALLS_EACH for name in names}
    table.count("Calls in the audit log, each under its caller", logged.total(), calls, is_logged)
    each = " ".join(f"{megabytes:.0f}" for megabytes in memory)
    table.memory(f"The server's memory at the end (at each thousand: {each})", memory[-1], round(most))


PARTS = {"stream": stream, "growth": growth, "clients": lambda *given: asyncio.run(clients(*given))}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", choices=PARTS, help="by default, all")
    chosen, table = parser.parse_args().parts or PARTS, Table()
    for part in (part for name, part in PARTS.items() if name in chosen):
        with tempfile.TemporaryDirectory() as root:
            part(table, Path(root))
    return table.missed > 0


if __name__ == "__main__":
    raise SystemExit(main())
