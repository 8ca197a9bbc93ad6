"""The nodes of a regex, and what can be told from them."""

import attrs


@attrs.frozen
class Class:
    """One character out of a set, spelled alike in every dialect."""

    text: str


@attrs.frozen
class Assertion:
    """Something that takes up no text."""

    rust: str
    python: str


@attrs.frozen
class Repeat:
    node: Node
    least: int
    suffix: str


@attrs.frozen
class Group:
    branches: tuple[tuple[Node, ...], ...]


@attrs.frozen
class Cased:
    """A node under `(?i)` or `(?-i)`."""

    node: Node
    sensitive: bool


Node = str | Class | Assertion | Repeat | Group | Cased


@attrs.frozen
class Regex:
    tree: Node
    multiline: bool
    portable: bool = True
    """False if it uses syntax that ripgrep 13 lacks, or may refuse."""


def required(node: Node) -> frozenset[str]:
    """Literals, one of which is in every match, letter case apart. Empty if there are none."""
    match node:
        case str():
            return frozenset([node])
        case Cased(inner, _):
            return required(inner)
        case Repeat(inner, least, _) if least:
            return required(inner)
        case Group(branches):
            best = [max(map(required, branch), key=_shortest, default=frozenset()) for branch in branches]
            return frozenset().union(*best) if all(best) else frozenset()
    return frozenset()


def may_be_empty(node: Node) -> bool:
    match node:
        case Cased(inner, _):
            return may_be_empty(inner)
        case Repeat(inner, least, _):
            return not least or may_be_empty(inner)
        case Group(branches):
            return any(all(map(may_be_empty, branch)) for branch in branches)
    return isinstance(node, Assertion)


def _shortest(literals: frozenset[str]) -> int:
    return min(map(len, literals), default=0)
