"""Who a bearer token stands for: by a list of static tokens, or by a JWT's signature."""

import asyncio
import hashlib
import logging
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import jwt
from mcp.server.auth.provider import AccessToken

from codeintel import ConfigError, ConfigFile

_log = logging.getLogger(__name__)
_SHORTEST = 16
_ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"]
"""No HMAC: with a key that anyone can fetch, anyone could sign."""
_CLOCK_SKEW = 30


class Static:
    def __init__(self, file: Path | None, single: str | None) -> None:
        """`file` has a name and a token on each line. `single` is one more token, whose name is `default`."""
        # Looking up a digest takes a time that tells nothing of the token.
        self._names: dict[bytes, str] = {}
        given = [("CODEINTEL_MCP_TOKEN", "default", single.strip())] if single is not None else []
        for where, name, token in [*given, *(_lines(file) if file else ())]:
            # RFC 6750's alphabet. It also catches quotes, and an email address in the token's column.
            if not re.fullmatch(rf"(?a)[\w.~+/-]{{{_SHORTEST},}}=*", token):
                raise ConfigError(
                    f"{where}: a token needs {_SHORTEST} or more letters, digits or -._~+/, with no quotes or spaces."
                )
            if self._names.setdefault(_digest(token), name) != name:
                raise ConfigError(f"{where}: that token already has another name.")
        if not self._names:
            raise ConfigError(f"{file} holds no token.")

    async def verify_token(self, token: str) -> AccessToken | None:
        name = self._names.get(_digest(token))
        return None if name is None else AccessToken(token=token, client_id=name, scopes=[], subject=f"token:{name}")


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()


def _lines(file: Path) -> Iterator[tuple[str, str, str]]:
    for number, line in enumerate(ConfigFile.read_secrets(file, "The file of --tokens").splitlines(), 1):
        if words := re.split(r"(?:^|\s)#", line)[0].split():
            if len(words) != 2:
                raise ConfigError(f"{file}:{number}: write a name, a space and a token.")
            # Two names in an older encoding could read alike, and would then share their notes.
            if "\N{REPLACEMENT CHARACTER}" in words[0]:
                raise ConfigError(f"{file}:{number}: the name is not UTF-8 or UTF-16 text.")
            yield f"{file}:{number}", words[0], words[1]


class Signed:
    def __init__(self, jwks: str, issuer: str, audience: str) -> None:
        self._keys = jwt.PyJWKClient(jwks, timeout=10)
        self._issuer, self._audience = issuer, audience
        # In the default pool, anyone's requests would hold up every call while the issuer is slow.
        self._threads = ThreadPoolExecutor(32, "codeintel-keys")

    async def verify_token(self, token: str) -> AccessToken | None:
        try:
            key = await asyncio.wrap_future(self._threads.submit(self._keys.get_signing_key_from_jwt, token))
            claims = jwt.decode(
                token,
                key,
                _ALGORITHMS,
                {"require": ["exp", "sub"]},
                issuer=self._issuer,
                audience=self._audience,
                leeway=_CLOCK_SKEW,
            )
        except jwt.InvalidTokenError as error:
            # The text may quote the token.
            _log.debug("A token was refused: %s", type(error).__name__)
            return None
        except (jwt.PyJWTError, ValueError, OSError) as error:
            _log.warning("--jwks gave no key for a token, which was refused: %.200r", error)
            return None
        # Everyone whose subject is empty would share one set of notes.
        if not claims["sub"]:
            return None
        return AccessToken(token=token, client_id="", scopes=[], subject=f"oauth:{self._issuer}#{claims['sub']}")
