"""A cassette's replies, for a proxy or a reader."""

import gzip
import re
from functools import cache
from urllib.parse import urlsplit

from vcr.serialize import deserialize
from vcr.serializers import yamlserializer

from tests.faults.network import Reply


def _key(target, body):
    """Without the time that a server is given, which follows our own timeout."""
    return re.sub(rb'timeout%3A\d+ms|timeout:\d+ms|"MaxWallTime": \d+', b"", target.encode() + b" " + body)


@cache
def replies(cassette):
    found = {}
    for request, reply in zip(
        *deserialize(gzip.decompress(cassette.read_bytes()).decode(), yamlserializer), strict=True
    ):
        target = urlsplit(request.uri)._replace(scheme="", netloc="").geturl()
        headers = {name.lower(): values[0] for name, values in reply["headers"].items()}
        found[_key(target, request.body or b"")] = Reply(reply["status"]["code"], headers, reply["body"]["string"])
    return found


def replayed(cassette):
    """What was never recorded is one more failure of the server."""
    known = replies(cassette)

    async def ask(head, body):
        return known.get(_key(head.split()[1].decode(), body), Reply(500, {}, b""))

    return ask
