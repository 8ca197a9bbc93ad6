"""https://go.dev/ref/mod"""

import posixpath
import re
from collections import defaultdict

import attrs

from codeintel.syntax.facts import ImportedName
from codeintel.syntax.layout import Layout, Located, Outside, Project, join, kept
from codeintel.syntax.layouts.manifests import above


class GoLayout(Layout):
    has_rules = True

    def locate(self, imported: ImportedName, path: str, project: Project) -> Located:
        return _locate(project, imported.module, posixpath.dirname(path))

    def shares_names(self, path: str, other: str) -> bool:
        sees_tests = path.endswith("_test.go") or not other.endswith("_test.go")
        return posixpath.dirname(path) == posixpath.dirname(other) and sees_tests

    def can_name(self, path: str, other: str) -> bool:
        return not other.endswith("_test.go") or self.shares_names(path, other)

    def import_words(self, path: str, project: Project) -> set[str]:
        folder = posixpath.dirname(path)
        names = {name for m in _manifests(project).values() for name, root in m.modules.items() if root == folder}
        return names or {posixpath.basename(folder) or project.name}


@attrs.frozen
class _Manifest:
    """A go.mod or a go.work."""

    modules: dict[str, str]
    """The folder of its own module and of each that it replaces with one, by import path."""
    required: list[str]
    members: list[str]
    """The go.mod files that it uses."""


@kept
def _locate(project: Project, package: str, folder: str) -> Located:
    if package.startswith("."):
        return _files(join(folder, package), project) or Outside.UNRESOLVED
    manifests = _manifests(project)
    own = next(iter(above(f"{folder}/".lstrip("/"), project, "go.mod")), None)
    if own is None:
        return _without_modules(package, project)
    build = _build(own, project)
    roots = {name: root for manifest in build for name, root in manifest.modules.items()}
    owners = sorted((name for name in roots if _is_within(package, name)), key=len, reverse=True)
    for owner in owners:
        files = _files(join(roots[owner], package.removeprefix(owner).lstrip("/")), project)
        # A folder with a go.mod of its own is no part of the module round it.
        if files and above(files[0], project, "go.mod")[:1] in ([], [join(roots[owner], "go.mod")]):
            return files
    if vendored := _files(join(posixpath.dirname(own), "vendor", package), project):
        return vendored
    # The build takes a published version of a module that is here too, which may or may not be the same code.
    ours = [len(name) for manifest in manifests.values() for name in manifest.modules if _is_within(package, name)]
    theirs = [len(name) for manifest in build for name in manifest.required if _is_within(package, name)]
    return Outside.UNRESOLVED if ours and max(ours) >= max(theirs, default=0) else Outside.EXTERNAL


def _build(own: str, project: Project) -> list[_Manifest]:
    """The manifests that say where a module's imports lead. A later one overrides an earlier one."""
    manifests = _manifests(project)
    for work in above(own, project, "go.work")[:1]:
        if own in manifests[work].members:
            return [manifests[path] for path in [*manifests[work].members, own, work] if path in manifests]
    return [manifests[own]]


def _without_modules(package: str, project: Project) -> Located:
    """As in a GOPATH, where an import spells the repository's name and then the folder."""
    _, named, folder = f"{package}/".partition(f"/{project.name}/")
    if named:
        return _files(folder.rstrip("/"), project) or Outside.UNRESOLVED
    return _files(f"vendor/{package}", project) or _files(f"src/{package}", project) or Outside.EXTERNAL


def _files(folder: str, project: Project) -> list[str]:
    return [path for path in project.inside(folder) if re.fullmatch(r"[^_.].*(?<!_test)\.go", posixpath.basename(path))]


def _is_within(package: str, module: str) -> bool:
    return f"{package}/".startswith(f"{module}/")


@kept
def _manifests(project: Project) -> dict[str, _Manifest]:
    paths = [*project.ending("go.mod"), *project.ending("go.work")]
    return {path: _read(text, posixpath.dirname(path)) for path, text in zip(paths, project.texts(paths), strict=True)}


def _read(text: str, folder: str) -> _Manifest:
    said: dict[str, list[list[str]]] = defaultdict(list)
    block: list[str] = []
    for line in text.split("\n"):
        words = [word.strip('"`') for word in re.findall(r'"[^"]*"|[()]|[^\s()]+', line.partition("//")[0])]
        if words[-1:] in (["("], [")"]):
            block = words[:1] if words[-1] == "(" else []
        elif words and len(words := block + words) > 1:
            said[words[0]].append(words[1:])
    modules = {words[0]: folder for words in said["module"]}
    modules |= {words[0]: _place(folder, words[-1]) for words in said["replace"] if words[-1].startswith(".")}
    members = [join(_place(folder, words[0]), "go.mod") for words in said["use"]]
    return _Manifest(modules, [words[0] for words in said["require"]], members)


def _place(folder: str, path: str) -> str:
    return join(folder, path.replace("\\", "/"))
