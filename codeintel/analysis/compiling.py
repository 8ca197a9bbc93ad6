"""How a file is compiled, by the project's compile_commands.json."""

from codeintel.analysis.workspace import Workspace
from codeintel.model.compiling import CompileInfo
from codeintel.model.errors import Error, NotFound, QueryError, some
from codeintel.model.results import Results
from codeintel.query.scope import Scope
from codeintel.syntax.layouts.database import NAME, database_for, tracked_database


async def compile_info(workspace: Workspace, scope: Scope) -> Results[CompileInfo]:
    """One value for each entry that the database has for the scope's file."""
    file = await workspace.locate_with_listing(scope)
    await workspace.index([file.home])
    project = workspace.project(file.home)
    if not file.path or project.under(file.path):
        raise QueryError(f"{file.path or file.repo} is a folder. Give one source file.")
    if not project.compile_commands and (tracked := tracked_database(file.path, project)):
        await workspace.open(workspace.file(file.home, tracked))
    [database] = await workspace.settle(lambda path: database_for(path, project), [file.path], "Parsing")
    if database is None:
        raise NotFound(
            f"No {NAME} is in the folders of {file.path}, or in a build folder of theirs. "
            "If git ignores it, name it in a local source's setting compile_commands."
        )
    if isinstance(database, Error):
        raise database
    if not (commands := database.commands(file.path)):
        near = some(dict.fromkeys(database.neighbours(file.path)))
        advice = f"Ask about a file that has one, such as {near}." if near else f"It has none for {file.repo} at all."
        raise NotFound(f"{database.name} has no entry for {file.path}; a header seldom has one. {advice}")

    def shown(place: str) -> str:
        inside = database.inside(place)
        return place if inside is None else inside or "."

    found = (
        CompileInfo(
            *file.where,
            command.compiler,
            command.standard,
            tuple(map(shown, command.quoted + command.angled)),
            command.defines,
            command.flags,
            shown(command.directory),
        )
        for command in commands
    )
    return Results.whole(found, workspace.gaps)
