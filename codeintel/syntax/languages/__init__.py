"""Each language's query file and rules."""

import re
from functools import cache
from importlib import import_module

from codeintel.query.languages import language_of
from codeintel.syntax.language import Language

_RULES = {
    "python": "python.Python",
    "c": "c.C",
    "c++": "c.Cpp",
    "java": "java.Java",
    "go": "go.Go",
    "rust": "rust.Rust",
    "javascript": "javascript.JavaScript",
    "typescript": "javascript.TypeScript",
    "tsx": "javascript.Tsx",
    "c#": "csharp.CSharp",
    "kotlin": "kotlin.Kotlin",
    "php": "php.Php",
    "ruby": "ruby.Ruby",
    "scala": "scala.Scala",
    "shell": "shell.Shell",
    "swift": "swift.Swift",
}
_CPP_ONLY = (
    r"(?m)^[ \t]*(?:namespace\b[\w: ]*\s*\{|template\s*<|class\s+\w[\w ]*\s*[:{;]|(?:public|private):|extern \"C\+\+\""
    # A struct with a base, or with a method.
    r"|struct\s+\w+\s*(?::\s*\w|\{(?>//.*|/\*(?s:.*?)(?:\*/|\Z)|[^{}#])*?"
    r"\w[ *&]++(?![A-Z_\d]+\(|_)\w++\([^()]*\)(?: const)?\s*[;{]))"
)

_SHELL_SCRIPT = r"#![^\n]{0,80}\b(?:ba|da|k|z|a)?sh\s"


@cache
def rules_named(language: str | None) -> Language | None:
    if language not in _RULES:
        return None
    module, name = _RULES[language].split(".")
    rules: Language = getattr(import_module(f"{__name__}.{module}"), name)()
    return rules


def rules_for(path: str, text: str = "") -> Language | None:
    ending = path[-4:].lower()
    if ending.endswith(".h") and re.search(_CPP_ONLY, text):
        return rules_named("c++")
    language = "tsx" if ending == ".tsx" else language_of(path)
    return rules_named("shell" if language is None and re.match(_SHELL_SCRIPT, text) else language)
