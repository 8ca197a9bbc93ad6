import posixpath
import re
from collections.abc import Iterable

from codeintel.model.errors import Error
from codeintel.query.categories import is_aside
from codeintel.syntax.facts import ImportedName
from codeintel.syntax.layout import Layout, Located, Outside, Project, closest, folders_above, join, kept, only_best
from codeintel.syntax.layouts.database import database_for

_TEMPLATES = (".in", ".cmake", ".cmake.in", ".meson")


class CLayout(Layout):
    has_rules = True
    statement = r"include(?:\\\r?\n|.)*"
    other_importers = frozenset({"objective-c", "assembly"})

    def locate(self, imported: ImportedName, path: str, project: Project) -> Located:
        return _locate(project, imported.module, path)

    def import_words(self, path: str, project: Project) -> set[str]:
        return {posixpath.basename(path)}


@kept
def _locate(project: Project, module: str, path: str) -> Located:
    quoted, header = not module.startswith("<"), module.strip("<>").replace("\\", "/")
    if quoted and (beside := _first([posixpath.dirname(path)], header, path, project)):
        return beside
    folders, is_whole = _search_path(project, path, quoted)
    if found := _first(folders, header, path, project):
        return found
    located = Outside.EXTERNAL if is_whole else _guess(header, quoted, path, project)
    return Outside.UNRESOLVED if quoted and located is Outside.EXTERNAL else located


@kept
def _search_path(project: Project, path: str, quoted: bool) -> tuple[list[str], bool]:
    """The repository's folders that the compiler searches for a file, and whether it is known to search no others."""
    database = database_for(path, project)
    if isinstance(database, Error):
        project.complain(str(database))
    if database is None or isinstance(database, Error):
        return [], False
    own = database.commands(path)
    commands = own or [command for near in database.neighbours(path) for command in database.commands(near)]
    places = dict.fromkeys(place for command in commands for place in command.quoted * quoted + command.angled)
    # A response file holds more arguments.
    is_whole = bool(own) and not any(flag.startswith("@") for command in own for flag in command.flags)
    return [folder for folder in map(database.inside, places) if folder is not None], is_whole


def _guess(header: str, quoted: bool, path: str, project: Project) -> Located:
    above = folders_above(path)
    places = [*(above if quoted else []), *(posixpath.join(folder, "include") for folder in above)]
    if found := _first(places, header, path, project):
        return found
    # <time.h> is the system's, whatever a folder of ours may call its own header.
    others = project.ending(header) if quoted or "/" in header else project.ending(f"include/{header}")
    near = closest([other for other in others if other != path], path)
    if near and _is_generated(header, near, path, project):
        return Outside.UNRESOLVED
    if len(near) < 2:
        return near or Outside.EXTERNAL
    # A folder that has more of the file's headers is likelier to be searched.
    included = set(re.findall(r'(?m)^[ \t]*#[ \t]*include[ \t]*"([^"\n]+)"', project.text(path)))

    def merit(rival: str) -> tuple[int, bool]:
        return sum(project.has(rival.removesuffix(header) + other) for other in included), not is_aside(rival)

    return only_best(near, merit)


def _is_generated(header: str, copies: list[str], path: str, project: Project) -> bool:
    """Whether a template for the header is as near as its copies, which are then those of some other build."""
    # A template may be anywhere, but `config.h.in` says nothing of a library's own include/tls/config.h.
    is_public = any(f"/{copy}".endswith(f"/include/{header}") for copy in copies)
    name = header if is_public else posixpath.basename(header)
    templates = {each: each.removesuffix(ending) for ending in _TEMPLATES for each in project.ending(name + ending)}
    made = [templates[each] for each in closest([*copies, *templates], path) if each in templates]
    return bool(made) and not any(each in copies for each in made)


def _first(folders: Iterable[str], header: str, path: str, project: Project) -> list[str]:
    """A header that names itself wraps a later one of the same name."""
    places = (join(folder, header) for folder in folders)
    return next(([place] for place in places if place != path and project.has(place)), [])
