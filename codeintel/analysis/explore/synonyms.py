"""What programmers write in place of a word: its abbreviations, and the words that mean much the same."""

from collections import defaultdict
from functools import cache

from codeintel.analysis.explore.words import stem

_ABBREVIATIONS = """address addr, argument arg, array arr, asynchronous async, attribute attr, authentication auth,
authorization auth, boolean bool, buffer buf, calculate calc, callback cb, certificate cert, character char,
command cmd, compare cmp, comparison compare cmp, configuration config conf cfg, connection conn, context ctx, copy cpy,
database db, definition def, delete del, dependency dep, destination dest dst, dictionary dict, directory dir,
document doc, duplicate dup, environment env, error err, exception exc, execute exec, expression expr, extension ext,
format fmt, function func fn, generate gen, header hdr, identifier id ident, image img, index idx, initialize init,
integer int, internationalization i18n, length len, library lib, manager mgr, maximum max, memory mem, message msg,
minimum min, number num, object obj, option opt, package pkg, packet pkt, parameter param, password passwd pwd,
pointer ptr, position pos, previous prev, property prop, receive recv, reference ref, repository repo, request req,
resolution resolve, response resp, signal sig, source src, statement stmt, string str, synchronous sync,
temporary temp tmp, transaction txn tx, utility util, value val, variable var"""

_ALIKE = """create build make construct, delete remove erase drop discard, evict expire purge prune,
clear reset flush wipe, start begin launch spawn, stop halt terminate shutdown kill, cancel abort interrupt,
close dispose release cleanup, free release deallocate, fetch retrieve download load, save store persist write,
send transmit emit dispatch, find search lookup locate, check validate verify, convert transform coerce cast,
serialize encode marshal dump, deserialize decode unmarshal parse, tokenize lexer scanner, error exception failure,
throw raise, crash panic fatal, configuration settings options preferences, directory folder, retry attempt backoff,
timeout deadline, wait sleep delay pause, limit maximum cap, throttle limit, cache memoize remember,
copy clone duplicate, merge combine join concatenate, split divide chunk partition, sort order rank, compare equal diff,
replace substitute, escape sanitize quote, trim strip, truncate shorten crop clip, print display show render,
authentication login signin, permission authorization privilege, password credential secret, hash digest checksum,
encrypt cipher, compress gzip deflate zip, decompress inflate unzip, lock mutex, concurrent parallel, task job,
listener handler callback, subscribe listen observe watch, notify signal broadcast, iterate loop traverse walk visit,
size length, big large, add insert append, update modify change edit, run execute invoke, choose select pick,
skip ignore exclude omit, allow permit, deny reject refuse forbid, undo rollback revert, resume continue,
schedule timer periodic, compute calculate, count tally, initialize setup bootstrap, url uri link, mail email,
picture image, color colour, translate localize i18n, space whitespace blank, empty blank, null nil none,
dictionary map, grow resize expand, old stale obsolete deprecated, unique distinct deduplicate,
guess detect infer sniff, random shuffle, program process, text string, reply response, plugin extension,
mock stub fake, hide mask redact"""


@cache
def _table(groups: str) -> dict[str, set[str]]:
    table: dict[str, set[str]] = defaultdict(set)
    for words in map(str.split, groups.split(",")):
        for word in words:
            table[stem(word)].update(other for other in words if stem(other) != stem(word))
    return dict(table)


def abbreviations(word: str) -> set[str]:
    """Or, for an abbreviation, what it stands for."""
    return _table(_ABBREVIATIONS).get(stem(word), set())


def synonyms(word: str) -> set[str]:
    return _table(_ALIKE).get(stem(word), set())
