"""Who is let in over HTTP, what each may hold, and what the audit log says of it."""

import asyncio
import json
import socket
import sys
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import httpx2
import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec

import codeintel_mcp
from codeintel import ConfigError
from codeintel_mcp.tokens import Signed, Static
from tests.adapters.mcp.conftest import NEW, OLD, calling, http_client, listening, serve, until
from tests.fixture.processes import running

ANA, BEN = "token-of-ana-0123456789", "token-of-ben-0123456789"
FILES = {"a.txt": "hit\n"}
PUBLIC, ISSUER = "https://code.example.com/team/mcp", "https://login.example.com"
HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
NO_KEYS = {"page": "<html>", "zipped": b"\x1f\x8b\xff", "list": "[]", "discovery": '{"jwks_uri": "keys"}'}
KEY = ec.generate_private_key(ec.SECP256R1())


@pytest.fixture
def tokens(tmp_path):
    (tmp_path / "tokens").write_text(f"# The team\nana {ANA}\n\nAna\t{BEN} \n", "utf-16", newline="\r\n")
    return "--tokens", tmp_path / "tokens"


@pytest.fixture
def oauth(project):
    """The flags for a stand-in issuer, which serves only its keys."""
    key = jwt.algorithms.ECAlgorithm.to_jwk(KEY.public_key(), as_dict=True) | {"kid": "one"}
    files = partial(SimpleHTTPRequestHandler, directory=project({"keys": json.dumps({"keys": [key]})} | NO_KEYS))
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield "--jwks", f"http://127.0.0.1:{server.server_port}/keys", "--issuer", ISSUER, "--url", PUBLIC
        server.shutdown()


def signed(key=KEY, algorithm="ES256", kid="one", **changes):
    claims = {"iss": ISSUER, "aud": PUBLIC, "sub": "ana", "exp": time.time() + 600} | changes
    key = key and jwt.Key.load(key, algorithm)
    return jwt.encode({k: v for k, v in claims.items() if v is not None}, key, algorithm, {"kid": kid})


async def knock(url, token=None, method="initialize", **headers):
    headers |= {"accept": "application/json, text/event-stream"} | (
        {"authorization": f"Bearer {token}"} if token else {}
    )
    async with http_client() as http:
        return await http.post(
            url, headers=headers, json={"jsonrpc": "2.0", "id": 1, "method": method, "params": HELLO}
        )


async def test_host_and_origin_are_checked(project):
    async with listening(project(FILES), "--allow-origin", "https://app.example.com/") as server:
        assert server.url.startswith("http://127.0.0.1:")
        for headers, status in [
            ({}, 200),
            ({"host": "localhost:80", "origin": "http://localhost:6274"}, 200),
            ({"origin": "http://localhost"}, 200),
            ({"origin": "https://127.0.0.1:8443"}, 200),
            ({"origin": "http://localhost.example.com"}, 403),
            ({"origin": "https://app.example.com"}, 200),
            ({"host": "other.example.com"}, 421),
            ({"origin": "https://other.example.com"}, 403),
            ({"origin": "null"}, 403),
        ]:
            assert (await knock(server.url, **headers)).status_code == status, headers
            if status != 200:
                modern = headers | {"mcp-protocol-version": "2026-07-28"}
                assert (await knock(server.url, **modern)).status_code == status


async def test_static_tokens_let_in_their_holders_each_to_their_own_notes(project, tokens, monkeypatch):
    monkeypatch.setenv("CODEINTEL_MCP_TOKEN", third := "token-of-the-variable")
    async with listening(project(FILES), "--notes", *tokens) as server:
        for token in (None, ANA[:-1], ANA.upper(), signed()):
            assert (await knock(server.url, token)).status_code == 401
        for token, protocol in ((ANA, NEW), (BEN, NEW), (third, OLD)):
            async with calling(server.url, token, protocol) as agent:
                assert await agent.ask("notes") == "No notes yet."
                await agent.ask("notes", note=token[9:12])
        async with calling(server.url, ANA, OLD) as agent:
            assert (await agent.ask("notes")).endswith("Z ana")
            assert "no argument 'source'" in await agent.refused("search", text="hit", source="/")
        session = {"mcp-session-id": (await knock(server.url, ANA)).headers["mcp-session-id"]}
        assert (await knock(server.url, BEN, "ping", **session)).status_code == 404


async def test_a_jwt_must_be_signed_current_and_for_us(project, oauth):
    wrong = {
        "missing": None,
        "no JWT": ANA,
        "expired": signed(exp=time.time() - 60),
        "endless": signed(exp=None),
        "early": signed(nbf=time.time() + 600),
        "issuer": signed(iss="https://other.example.com"),
        "audience": signed(aud="https://code.example.com/other"),
        "no audience": signed(aud=None),
        "no subject": signed(sub=None),
        "empty subject": signed(sub=""),
        "another key": signed(ec.generate_private_key(ec.SECP256R1())),
        "unknown key": signed(kid="two"),
        "unsigned": signed(None, "none"),
        "shared secret": signed("s" * 32, "HS256"),
    }
    async with listening(project(FILES), "--notes", *oauth) as server:
        for name, token in wrong.items():
            assert (refusal := await knock(server.url, token)).status_code == 401, name
        path = "/.well-known/oauth-protected-resource/team/mcp"
        assert f'resource_metadata="https://code.example.com{path}"' in refusal.headers["www-authenticate"]
        async with http_client() as http:
            metadata = (await http.get(httpx2.URL(server.url).join(path))).json()
        assert (metadata["resource"], metadata["authorization_servers"]) == (PUBLIC, [ISSUER])
        assert (await knock(server.url, signed(), host="code.example.com")).status_code == 200
        for claims, protocol, seen in (
            ({}, NEW, False),
            ({"sub": "ben"}, OLD, False),
            ({"aud": ["other", PUBLIC]}, OLD, True),
        ):
            async with calling(server.url, signed(**claims), protocol) as agent:
                assert ("mine" in await agent.ask("notes")) == seen
                await agent.ask("notes", note="mine")


@pytest.mark.parametrize("name", ["absent", *NO_KEYS])
async def test_with_no_keys_to_be_had_nobody_is_let_in_and_the_log_says_why(oauth, caplog, name):
    assert await Signed(oauth[1].replace("keys", name), ISSUER, PUBLIC).verify_token(signed()) is None
    assert "--jwks gave no key" in caplog.text


async def test_a_slow_issuer_holds_up_no_call():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        verifier = Signed(f"http://127.0.0.1:{silent.getsockname()[1]}/keys", ISSUER, PUBLIC)
        waiting = asyncio.gather(*(verifier.verify_token(signed()) for _ in range(40)))
        await asyncio.sleep(0)
        # Parsing and fitting run in these threads.
        await asyncio.to_thread(int)
        assert await asyncio.wait([waiting], timeout=0.1) == (set(), {waiting})
    assert not any(await waiting)


async def test_a_token_may_have_a_comment_after_it(tmp_path):
    (tmp_path / "tokens").write_text(f"ana#1 {ANA}== # Her laptop\n#ben {BEN}", "utf-8-sig")
    verifier = Static(tmp_path / "tokens", None)
    assert (await verifier.verify_token(f"{ANA}==")).subject == "token:ana#1"
    assert await verifier.verify_token(BEN) is None


def test_a_name_in_an_older_encoding_is_refused(tmp_path):
    (tmp_path / "tokens").write_text(f"# Équipe\nJosé {ANA}", "latin-1")
    with pytest.raises(ConfigError, match="tokens:2: the name is not UTF-8"):
        Static(tmp_path / "tokens", None)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--http 0.0.0.0:8000", "not loopback"),
        ("--http [::]:8000", "not loopback"),
        ("--http code.example.com:8000", "not loopback"),
        (f"--http 8000 --url {PUBLIC}", "not loopback"),
        ("--http 0.0.0.0:8000 --tokens good", "give --url"),
        ("--http :8000", "takes a port"),
        ("--http 80000", "takes a port"),
        ("--tokens good", "needs --http"),
        ("--http 8000 --tokens short", "short:1: a token needs 16"),
        ("--http 8000 --tokens bare", "bare:1: write a name"),
        ("--http 8000 --tokens twice", "twice:2: that token already"),
        ("--http 8000 --tokens empty", "holds no token"),
        (f"--http 8000 --tokens {ANA}", "cannot be read"),
        (f"--http 8000 --issuer {ISSUER}", "needs all of"),
        (f"--http 8000 --tokens good --jwks {ISSUER}", "either"),
        (f"--http 8000 --jwks http://login.example.com --issuer {ISSUER} --url {PUBLIC}", "must be https"),
        (f"--http 8000 --tokens good --url https://ana:{ANA}@example.com", "no password"),
        ("--http 8000 --tokens quoted", "quoted:1: a token needs"),
        ("--http 8000 --tokens swapped", "swapped:1: a token needs"),
        ("--http 8000 --tokens good --url https://example.com:99999/mcp", "takes a URL"),
        ("--http 8000 --allow-origin app.example.com", "a scheme and a host"),
        ("--http 8000 --allow-origin https://*.example.com", "a scheme and a host"),
        ("--http 8000 --audit-log no/such", "cannot be written"),
        ("--audit-log ~nobody-at-all/log", "cannot be written"),
        ("--http 8000 --tokens good", "Every caller could read the tokens"),
        ("--http 8000 --tokens good -s sub -s zoekt+http://127.0.0.1:9 -s .", "could read the tokens"),
        ("--http 8000 --tokens good -s sub --audit-log sub/log", "could read the audit log"),
        ("--http 8000 --tokens good -s ../data --notes", "could read all notes"),
        ("-s no/such", "not a folder"),
        ("--disable blaim", "mean blame"),
        ("--budget 7", "invalid choice"),
    ],
)
def test_a_bad_start_is_refused_before_anything_is_bound(project, monkeypatch, capsys, data_home, flags, cause):
    files = {"good": f"ana {ANA}", "short": "ana abc", "bare": ANA, "twice": f"a {ANA}\nb {ANA}", "empty": "# None"}
    files |= {"quoted": f'ana "{ANA}"', "swapped": f"{ANA} ana.lopez@example.com", "sub/a": ""}
    data_home.mkdir()
    monkeypatch.chdir(project(files))
    monkeypatch.setattr(sys, "argv", ["codeintel-mcp", *flags.split()])
    monkeypatch.setattr(socket.socket, "bind", lambda *_: pytest.fail("It tried to bind."))
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr("gc.freeze", lambda: None)
    with pytest.raises(SystemExit, match="2"):
        codeintel_mcp.main()
    output, said = capsys.readouterr()
    assert cause in said
    assert ANA not in said
    assert not output


async def test_one_callers_flood_is_bounded_and_others_go_on(project, tokens, slow_ripgrep, record):
    async with (
        listening(project(FILES), *tokens) as server,
        calling(server.url, ANA) as ana,
        calling(server.url, BEN) as ben,
    ):
        flood = [asyncio.create_task(ana.refused("search", text=str(n))) for n in range(65)]
        assert "64 calls in flight" in await next(asyncio.as_completed(flood))
        await until(lambda: running(record))
        assert await ben.ask("read", path="a.txt") == "a.txt\n1:hit"
        assert len(running(record)) <= 8
        for call in flood:
            call.cancel()
        await asyncio.gather(*flood, return_exceptions=True)
        await until(lambda: not running(record))
        assert await ana.ask("read", path="a.txt")


async def test_the_audit_log_says_who_asked_what_and_holds_no_secret(project, tokens, tmp_path):
    log, secret = tmp_path / "audit", "hunter2"
    flags = "-s", f"opengrok+http://me:{secret}@127.0.0.1:9", "--fallback", "--toolset", "core", "--toolset", "code"
    async with listening(project(FILES), *flags, *tokens, "--notes", "--audit-log", log, "-v") as server:
        await knock(f"{server.url}?access_token={secret}", secret)
        async with calling(server.url, ANA) as agent:
            await agent.ask("search", text=secret, path="a.txt")
            await agent.refused("search", text=f"({secret}", regex=True, path=secret)
            await agent.refused("search", **{secret: secret})
            await agent.ask("notes", note=secret)
            await agent.ask("execute", script=f"await code.read((await code.search('hit'))[0]) # {secret}")
    for text in (log.read_text(), server.log.decode()):
        assert secret not in text
        assert ANA not in text
    start, refused, *calls = lines = list(map(json.loads, log.read_text().splitlines()))
    assert {line["version"] for line in lines} == {1}
    assert (start["event"], refused["event"], refused["status"]) == ("start", "refused", 401)
    assert {call["caller"] for call in calls} == {"token:ana"}
    assert [(call["event"], call["tool"], call["outcome"], call["places"]) for call in calls] == [
        ("call", "search", "ok", {"path": "a.txt"}),
        ("call", "search", "QueryError", {}),
        ("call", "search", "QueryError", {}),
        ("call", "notes", "ok", {}),
        ("script_call", "search", "ok", {}),
        ("script_call", "read", "ok", {"path": "project/a.txt"}),
        ("call", "execute", "ok", {}),
    ]


async def test_the_audit_log_can_be_rotated_and_nothing_is_given_that_it_cannot_hold(project, tmp_path):
    async with serve(project(FILES), "--audit-log", log := tmp_path / "audit") as agent:
        log.rename(tmp_path / "audit.1")
        await agent.ask("list")
        assert json.loads(log.read_text())["caller"] is None
        log.unlink()
        log.mkdir()
        assert "cannot be written" in await agent.refused("read", path="a.txt")
