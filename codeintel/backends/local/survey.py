"""How often a tree's files hold each of some words."""

from collections.abc import Sequence
from itertools import batched

from codeintel.backends.local.tree import Tree
from codeintel.backends.protocols import Binary, Document, Listing, Spellings, Survey
from codeintel.backends.surveying import tally
from codeintel.model.errors import Error
from codeintel.query.pattern import Pattern
from codeintel.query.scope import Scope
from codeintel.transport.tasks import compute

_READ_AT_ONCE = 200


async def survey(tree: Tree, words: Sequence[Spellings], scope: Scope) -> Survey:
    listing = Listing(tree.root, tree.path, scope.narrow(await tree.paths()))
    if not words:
        return Survey(listing, [])
    if tree.ripgrep:
        return Survey(listing, await tree.ripgrep.count(words, listing.paths))
    counts: list[dict[str, int]] = [{} for _ in words]

    def count(read: tuple[str, Document | Error]) -> None:
        path, document = read
        if isinstance(document, Document):
            tally(document.text, path, words, counts)
        elif not isinstance(document, Binary):
            tree.unreadable[path] = str(document)

    nominated = await tree.nominate(Pattern.any_of(frozenset().union(*words), case_sensitive=False), scope)
    for paths in batched(nominated, _READ_AT_ONCE, strict=False):
        await compute(count, list(zip(paths, await tree.read(paths), strict=True)), "Counting", 1)
    return Survey(listing, counts)
