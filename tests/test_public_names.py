import inspect
import subprocess
import sys

import attrs
import pytest

import codeintel
from codeintel import sync


def methods(kind):
    return {name for name, member in vars(kind).items() if callable(member) and not name.startswith("_")}


def test_all_lists_every_public_name():
    public = {name for name, value in vars(codeintel).items() if name[0] != "_" and not inspect.ismodule(value)}
    assert sorted(codeintel.__all__) == sorted(
        {*public, "sync", "ConfigFile", "OpenGrok", "Sourcegraph", "Zoekt"} - {"TYPE_CHECKING"}
    )
    assert all(hasattr(codeintel, name) for name in codeintel.__all__)


def test_every_type_inside_a_public_value_is_public():
    def named_in(annotation):
        return {annotation}.union(*map(named_in, getattr(annotation, "__args__", ())))

    values = [value for name in codeintel.__all__ if attrs.has(value := getattr(codeintel, name))]
    inside = {kind for value in values for field in attrs.fields(value) for kind in named_in(field.type)}
    ours = {kind.__name__ for kind in inside if isinstance(kind, type) and kind.__module__.startswith("codeintel")}
    assert {"Span", "Hunk"} <= ours <= set(codeintel.__all__)


def test_the_blocking_twin_has_every_method():
    assert methods(sync.Client) - {"close"} == methods(codeintel.Client) - {"aclose"}


@pytest.mark.parametrize("name", sorted(methods(codeintel.Client) - {"aclose"}))
def test_a_blocking_method_has_the_same_signature_and_help(name):
    blocking, original = getattr(sync.Client, name), getattr(codeintel.Client, name)
    assert inspect.signature(blocking).parameters == inspect.signature(original).parameters
    assert blocking.__doc__ == original.__doc__ is not None
    assert not inspect.iscoroutinefunction(blocking)


def test_importing_loads_no_adapter_and_nothing_slow():
    script = "import sys, codeintel; codeintel.connect(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    unwanted = {
        "codeintel_cli",
        "argparse",
        "argcomplete",
        "cattrs",
        "httpx",
        "lxml",
        "regex",
        "unidiff",
        "wcmatch",
    }
    assert "codeintel" in loaded
    assert [name for name in loaded if name in unwanted or name.startswith("tree_sitter_")] == []
