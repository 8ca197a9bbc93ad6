"""The server's commits and patches, read into the forms that git gives."""

import re
from datetime import UTC, datetime

from codeintel.backends.sourcegraph.wire import Data
from codeintel.model.history import Commit
from codeintel.query.commits import for_git


def commit_of(origin: str, repo: str, node: Data) -> Commit:
    """Its parents and files are there only if they were asked for."""
    author, changed = node["author"], node.get("diff", {}).get("fileDiffs", {}).get("nodes", ())
    return Commit(
        origin,
        repo,
        node["oid"],
        author["person"]["name"],
        author["person"]["email"],
        datetime.fromisoformat(author["date"]),
        node["message"].replace("\r\n", "\n").strip(),
        tuple(parent["oid"] for parent in node["parents"]) if "parents" in node else None,
        tuple(dict.fromkeys(file["newPath"] or file["oldPath"] for file in changed)),
    )


def logged(answer: Data) -> list[Data]:
    return list(answer["commit"]["ancestors"]["nodes"])


def git_date(moment: datetime | None) -> str | None:
    return since.astimezone(UTC).isoformat(timespec="seconds") if (since := for_git(moment)) else None


def as_git(patch: str) -> bytes:
    """The server's patches have no a/ and b/, and spell out a count of 1."""
    return "".join(map(_file, re.split(r"(?m)^diff --git ", patch)[1:])).encode()


def _file(section: str) -> str:
    head, at, body = section.partition("\n@@ ")
    names, *facts = head.removesuffix("\n").split("\n")
    renamed = re.search(r"\nrename from (.*)\nrename to (.*)", head)
    old, new = renamed.groups() if renamed else (names[: len(names) // 2],) * 2
    old, new = re.sub(r'^"?', r"\g<0>a/", old), re.sub(r'^"?', r"\g<0>b/", new)
    lines = [f"diff --git {old} {new}"]
    lines += [fact for fact in facts if not fact.startswith(("index ", "--- ", "+++ ", "Binary files "))]
    old = "/dev/null" if "\nnew file mode " in head else old
    new = "/dev/null" if "\ndeleted file mode " in head else new
    if "\nBinary files " in head:
        lines.append(f"Binary files {old} and {new} differ")
    if at:
        lines += [f"{mark} {name}" + "\t" * (" " in name) for mark, name in (("---", old), ("+++", new))]
    hunks = re.sub(r"(?m)^@@ .*? @@", lambda header: header[0].replace(",1 ", " "), at[1:] + body)
    return "\n".join(lines) + "\n" + hunks
