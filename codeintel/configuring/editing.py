"""A config file's bytes with one source set, and all else as it was."""

import codecs
import re
import tomllib
from collections.abc import Mapping
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Comment, InlineTable, Table, Whitespace

from codeintel.model.errors import ConfigError

_ENCODINGS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


def with_source(data: bytes, name: str, table: Mapping[str, Any], *, default: bool = False) -> bytes:
    mark = next(filter(data.startswith, _ENCODINGS), b"")
    encoding = _ENCODINGS.get(mark, "utf-8")
    try:
        # A comment may be in an older encoding.
        before = data.removeprefix(mark).decode(encoding, "surrogateescape")
        newline = "\r\n" if 0 < before.count("\r\n") == before.count("\n") else "\n"
        text = _with_table(before.replace(newline, "\n"), name, table)
        text = _with_default(text, name) if default else text
        expected: dict[str, Any] = tomllib.loads(before) | ({"default": name} if default else {})
        expected.setdefault("sources", {})[name] = dict(table)
        if tomllib.loads(text) != expected:
            raise ValueError("the edit would change something else")
        return mark + text.replace("\n", newline).encode(encoding, "surrogateescape")
    except (ValueError, TOMLKitError) as error:
        raise ConfigError(f"The file cannot be edited safely. Put this in it:\n{_section(name, table)}") from error


def _with_table(text: str, name: str, table: Mapping[str, Any]) -> str:
    document = tomlkit.parse(text)
    sources = document.get("sources", {})
    if name in sources:
        # Key by key, since tomlkit counts the comments above the next table as part of this one.
        own = sources[name]
        inner = {key: value for key, value in own.items() if isinstance(value, Table)}
        for key in [key for key in own if key not in table or key in inner]:
            del document["sources"][name][key]
        for key, value in table.items():
            document["sources"][name][key] = _inline(value)
        for _, item in (line for each in inner.values() for line in each.value.body):
            if isinstance(item, Comment | Whitespace) and isinstance(own, Table):
                own.add(item)
    elif isinstance(sources, InlineTable):
        sources[name] = _inline(table)
    else:
        # For the same reason, a new table goes at the very end.
        apart = "" if not text or text.endswith("\n\n") else "\n" if text.endswith("\n") else "\n\n"
        return text + apart + _section(name, table)
    return document.as_string()


def _with_default(text: str, name: str) -> str:
    document = tomlkit.parse(text)
    if "default" in document:
        document["default"] = name
        return document.as_string()
    # A comment that a blank line follows is about the file; any other is about what it stands over.
    heading = re.match(r"(?:#.*\n)+\r?\n", text)
    at = heading.end() if heading else 0
    return f"{text[:at]}{tomlkit.dumps({'default': name})}\n{text[at:]}"


def _section(name: str, table: Mapping[str, Any]) -> str:
    return tomlkit.dumps({"sources": {name: {key: _inline(value) for key, value in table.items()}}})


def _inline(value: Any) -> Any:
    if not isinstance(value, Mapping):
        return value
    pairs = (
        f"{tomlkit.key(key).as_string()} = {tomlkit.item(_inline(each)).as_string()}" for key, each in value.items()
    )
    return tomlkit.value(f"{{ {', '.join(pairs)} }}")
