"""A reply's body, unpacked here and not by httpx.

Its decoders inflate each piece whole, however large it turns out. They also say nothing of a stream that is cut
short, drop all after the first gzip member, and pass on a coding that they do not know as if it were none.
"""

import zlib
from collections.abc import AsyncGenerator

import httpx

CODINGS = "gzip"
PIECE = 2**16
_GZIP = zlib.MAX_WBITS | 16


async def unpacked(response: httpx.Response) -> AsyncGenerator[bytes]:
    """The body as it comes, in pieces that are neither empty nor huge."""
    if response.is_stream_consumed:  # By a transport or a hook of the caller's own client.
        for whole in filter(None, [response.content]):
            yield whole
        return
    coding = response.headers.get("content-encoding", "").strip().lower().removeprefix("identity")
    if coding not in ("", "gzip", "x-gzip"):
        raise httpx.DecodingError(f"its reply is packed as {coding!r}, which was not asked for")
    member = None
    async for data in response.aiter_raw():
        if not coding:
            yield data
        while coding and data:
            member = member if member and not member.eof else zlib.decompressobj(_GZIP)
            try:
                piece = member.decompress(data, PIECE)
            except zlib.error as error:
                raise httpx.DecodingError("its packed reply is damaged") from error
            data = member.unused_data if member.eof else member.unconsumed_tail
            if piece:
                yield piece
    if member and not member.eof:
        raise httpx.DecodingError("its packed reply is cut short")
