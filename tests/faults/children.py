"""Stand-ins for rg and git, which run the real ones and misbehave on cue."""

import os
import random
import shlex
import shutil
from pathlib import Path

from codeintel.backends.local.ripgrep import find_ripgrep
from tests.fixture.processes import running

_SCRIPT = r"""#!/bin/sh
real={real} folder={folder}
echo $$ >> "$folder/pids"
. "$folder/plan"
number=$(($(grep -n -x $$ "$folder/pids" | cut -d: -f1) - 1))
[ $number -ge $first ] && [ $number -lt $stop ] || exec "$real" "$@"
out="$folder/out$$"
"$real" "$@" > "$out"
status=$?
part() {{ head -c $(($(wc -c < "$out") * share / 100)) "$out"; }}
case "$fault $*" in
killed*) part; kill -9 $$ ;;
fatal*) part; echo "fatal: out of memory" >&2; exit {fatal} ;;
# As on Windows, where a process that is ended has the status 1. Nothing could tell that from "none found" before
# any output, or in rev-parse.
ended*rev-parse*) ;;
ended*) [ $(part | wc -c) -gt 0 ] && {{ part; exit 1; }} ;;
stall*) part; exec sleep 600 ;;
drip*) part; sleep 0.05; tail -c +$(($(wc -c < "$out") * share / 100 + 1)) "$out"; exit $status ;;
truncated*--json*) part; exit $status ;;
mistyped*--json*) sed -E "s/\"$key\":/\"$key\":$other,\"was\":/" "$out"; exit $status ;;
esac
cat "$out"
exit $status
"""


class FaultyChildren:
    """While `folder` is first on PATH, the library runs these."""

    faults = ("killed", "fatal", "ended", "stall", "drip", "truncated", "mistyped")

    def __init__(self, folder):
        self.folder = Path(folder)
        for name, real, fatal in [("rg", find_ripgrep(), 2), ("git", shutil.which("git"), 128)]:
            if real:
                text = _SCRIPT.format(real=shlex.quote(real), folder=shlex.quote(os.fspath(folder)), fatal=fatal)
                (self.folder / name).write_text(text)
                (self.folder / name).chmod(0o755)
        self.arm()

    def arm(self, fault="", span=range(0), seed=0):
        chance = random.Random(seed)
        key = chance.choice(["type", "data", "path", "lines", "text", "line_number", "submatches", "start", "end"])
        plan = f"fault={fault} first={span.start} stop={span.stop} share={chance.randrange(100)} key={key}"
        (self.folder / "plan").write_text(f"{plan} other='{chance.choice(['[7]', 'null', '0.5'])}'\n")
        (self.folder / "pids").write_text("")
        for output in self.folder.glob("out*"):
            output.unlink()

    @property
    def count(self):
        return len((self.folder / "pids").read_text().split())

    def left(self, *, closed):
        return ["a child"] * bool(running(self.folder / "pids"))
