"""What runs in the sandbox before a script, to give it `code`."""

# The sandbox hands over what is not data as its repr, which only it can tell from text. So it sends a TypeError in
# such a value's place. The builtins are bound here, since a script shares these globals and may reuse their names.
PRELUDE = """
def _client(names, ask, isinstance=isinstance, type=type, str=str, TypeError=TypeError):
    import datetime, pathlib

    data = (str, int, float, tuple, dict, datetime.date, datetime.timedelta)
    lists = ("list", "tuple", "set", "frozenset", "deque", "dict_keys", "dict_values", "map", "filter")

    def one(value):
        if isinstance(value, pathlib.Path):
            return str(value)
        return value if value is None or isinstance(value, data) else TypeError(type(value).__name__)

    def plain(value):
        return [one(item) for item in value] if type(value).__name__ in lists else one(value)

    def method(name):
        return lambda *values, **named: ask(name, [plain(v) for v in values], {k: plain(v) for k, v in named.items()})

    class Client:
        pass

    code = Client()
    for name in names:
        setattr(code, name, method(name))
    return code

code = _client(_methods, _ask)
"""
