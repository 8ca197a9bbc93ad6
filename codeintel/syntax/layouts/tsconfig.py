"""tsconfig.json and jsconfig.json: https://www.typescriptlang.org/tsconfig"""

import posixpath
from collections.abc import Iterator

import attrs

from codeintel.syntax.layout import Project, join, kept
from codeintel.syntax.layouts import npm
from codeintel.syntax.layouts.manifests import Table, above, listed, matches, read, read_all, strings, table

NAMES = ("tsconfig.json", "jsconfig.json")
_MOST_CONFIGS = 50


@attrs.frozen
class Config:
    """A config with all that it extends. What it gives is relative to the repository."""

    folder: str = ""
    settings: dict[str, tuple[object, str]] = attrs.Factory(dict)
    """Each with the folder of the config that states it."""

    def value(self, key: str) -> object:
        return self.settings.get(key, (None, ""))[0]

    def places(self, key: str) -> list[str]:
        value, folder = self.settings.get(key, (None, ""))
        return [self._place(folder, path) for path in strings(value)]

    @property
    def aliases(self) -> dict[str, list[str]]:
        paths, folder = self.settings.get("paths", (None, ""))
        [base] = self.places("baseUrl")[:1] or [folder]
        return {alias: [self._place(base, t) for t in strings(targets)] for alias, targets in table(paths).items()}

    def covers(self, path: str) -> bool:
        included = self.places("include") if self.settings.keys() & {"files", "include"} else [self.folder]
        is_in, is_out = (any(matches(g, path, or_above=True) for g in gs) for gs in (included, self.places("exclude")))
        return path in self.places("files") or (is_in and not is_out)

    def _place(self, folder: str, path: str) -> str:
        path = path.replace("\\", "/")
        _, is_own, rest = path.partition("${configDir}")
        return join(self.folder, rest.lstrip("/")) if is_own else join(folder, path)


@kept
def config_for(project: Project, path: str) -> Config:
    """As in an editor: the nearest that includes the file, itself or by a reference. Failing that, the nearest."""
    nearest = above(path, project, *NAMES)
    configs = (load(project, found) for config in nearest for found in with_references(config, project))
    return next((c for c in configs if c.covers(path)), None) or (load(project, nearest[0]) if nearest else Config())


def with_references(config: str, project: Project) -> Iterator[str]:
    """A config, and then those that it refers to, at any depth."""
    seen, level = {config}, [config]
    while level and len(seen) <= _MOST_CONFIGS:
        found = read_all(project, level)
        yield from found
        stated = ((at, table(reference)) for at in found for reference in listed(found[at].get("references")))
        places = (join(at, "..", path) for at, reference in stated for path in strings(reference.get("path")))
        level = [path for place in places for path in _named(place, project) if path not in seen]
        seen.update(level)


@kept
def load(project: Project, config: str) -> Config:
    settings: dict[str, tuple[object, str]] = {}
    seen, stack = set[str](), [config]
    while stack:  # The last that is extended overrides the others, and so is read first.
        if (path := stack.pop()) in seen:
            continue
        if len(seen) == _MOST_CONFIGS:
            project.complain(f"{config} extends more than {_MOST_CONFIGS} configs, one of which is {path}.")
            break
        seen.add(path)
        whole = read(project, path)
        stated: Table = {key: whole[key] for key in ("files", "include", "exclude") if key in whole}
        stated |= table(whole, "compilerOptions")
        settings = {key: (value, posixpath.dirname(path)) for key, value in stated.items()} | settings
        stack += [found for parent in strings(whole.get("extends")) for found in _extended(parent, path, project)]
    return Config(posixpath.dirname(config), settings)


def _extended(parent: str, config: str, project: Project) -> list[str]:
    if parent.startswith("."):
        found = _named(join(config, "..", parent.replace("\\", "/")), project)
        if not found and "node_modules" not in parent:
            project.complain(f"{config} extends {parent}, which is missing or ignored by git.")
        return found
    name, subpath = npm.split(parent)
    if (home := npm.package(name, config, project)) is None:
        return []
    return [path for place in [*npm.entries(home, subpath, project), home] for path in _named(place, project)][:1]


def _named(place: str, project: Project) -> list[str]:
    paths = (place, f"{place}.json", join(place, NAMES[0]))
    return [path for path in paths if path.endswith(".json") and project.has(path)][:1]
