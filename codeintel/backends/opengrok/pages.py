"""Web pages and feeds, read into the same values as the REST API's replies."""

import io
import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import wraps
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

from lxml import etree, html
lazy import feedparser

from codeintel.backends.opengrok.wire import Annotations, Home, Line, Log, Logged, Row, Rows, check_status, not_opengrok
from codeintel.model.errors import ConfigError, QueryError, Unavailable, Unsupported
from codeintel.model.reports import Checkout
from codeintel.transport.http import Reply

Element = Any

_MONTH_NAMES = "jan feb mar apr may jun jul aug sep oct nov dec"
_MONTHS = {name: number for number, name in enumerate(_MONTH_NAMES.split(), 1)} | {"sept": 9}


def _from_page[T](read: Callable[[Element], T]) -> Callable[[Reply], T]:
    @wraps(read)
    def checked(reply: Reply) -> T:
        page = etree.fromstring(reply.body or b"<p>", html.HTMLParser(encoding="utf-8", huge_tree=True))
        is_ours = page is not None and "OpenGrok" in _generator(page)
        if is_ours and _text(page, "//title") == "Search Error":
            _, is_of_query, reason = _text(page, '//*[@id="results"]/p').rpartition("Error message from parser:")
            if not is_of_query:
                raise Unavailable(f"{reply.url} cannot search: {reason}")
            raise QueryError(f"OpenGrok cannot run that query: {reason.partition('Was expecting')[0].strip()}")
        if is_ours and "lucene.util.automaton.RegExp" in _text(page, '//h3[@class="error"]/following-sibling::pre'):
            reason = _text(page, '//p[@class="error"][last()]')
            raise QueryError(f"OpenGrok cannot run a /regex/ in that query: {reason}")
        check_status(reply)
        if not is_ours:
            raise not_opengrok(reply)
        try:
            # A server that fails while it writes a page has already said 200.
            if b"</html>" not in reply.body[-1000:]:
                raise ValueError("the page has no end")
            return read(page)
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError) as error:
            raise Unavailable(f"{reply.url} gave a page that is cut short, or laid out in a new way.") from error

    return checked


@_from_page
def home(page: Element) -> Home:
    # Any other page would pass for the home of a server without projects.
    for link in page.xpath('//*[@id="bar"]//a[span[@id="home"]]/@href'):
        raise ConfigError(f"This source's URL is a page inside OpenGrok. Give that of its home page, at {link}.")
    version = re.search(r"OpenGrok (\S*)", _generator(page))
    indexed = re.search(r"Last Index \w+:? (.*\d{4})", _text(page, '//*[@id="footer"]'), re.IGNORECASE)
    return Home(
        version[1] if version else "",
        tuple(sorted(map(str, set(page.xpath('//select[@id="project"]//option/@value'))))),
        tuple(map(str, filter(None, page.xpath('//select[@id="type"]//option/@value')))),
        indexed[1] if indexed else "",
        tuple(dict.fromkeys(map(_checkout, page.xpath('//tr[td[1][contains(@class, "repository")]/a][td[3]]')))),
    )


def _checkout(row: Element) -> Checkout:
    repo, _, path = _linked(row.xpath("td[1]/a/@href")[0]).strip("/").partition("/")
    about = re.fullmatch(r"(.*?): ?(.*?) ?(?:\((.*)\))?", _text(row, "td[2]"))
    kind, remote, branch = (None if fact in ("", "N/A") else fact for fact in (about.groups() if about else [""] * 3))
    version = _text(row, 'td[3]//*[contains(@class, "rev-message-full")]') or _text(row, "td[3]")
    return Checkout(repo, path, kind, remote, branch, head_in(version))


def head_in(version: str) -> str | None:
    """The commit in a repository's current version, which starts with a date."""
    found = re.search(r"(?<!\S)(?:\d+:)?([0-9a-f]{7,})\b", version)
    return found[1] if found else None


@_from_page
def rows(page: Element) -> Rows:
    def row(link: Element) -> Row:
        [cell] = link.xpath("../following-sibling::td[1]")
        lines = [*map(_line, cell.xpath('.//a[@class="s"]')), *_commit_lines(cell)]
        is_cut = bool(cell.xpath('.//a[not(@class)][contains(@href, "/more/")][not(@title)]'))
        return Row(_linked(link.get("href")), tuple(lines), is_cut or any("…" in line.text for line in lines))

    [results] = page.xpath('//*[@id="results"]')
    found = tuple(map(row, results.xpath('.//td[@class="f"]/a')))
    return Rows(_total(results, 'p[@class="pagetitle"]'), found)


@_from_page
def more(page: Element) -> tuple[Line, ...]:
    return tuple(map(_line, page.xpath('//*[@id="more"]//a[@class="s"]')))


def _line(link: Element) -> Line:
    # One space follows the number.
    number, (first, *rest) = _text(link, 'span[@class="l"]'), link.xpath("text()|b/text()") or [""]
    return Line.of(number, [(first.removeprefix(" "), False), *((text, _is_bold(text)) for text in rest)])


def _commit_lines(cell: Element) -> Iterator[Line]:
    """What a search of history matched, which stands outside any line's link."""
    text = " ".join("".join(t if isinstance(t, str) else " " for t in cell.xpath("*/text()|*/b/text()|*/br")).split())
    for commit in re.split(r" (?=[0-9a-f]{8,} \w{3} \w{3} \d\d \d\d:)", text) if text else ():
        yield Line(None, commit, ())


@_from_page
def folder(page: Element) -> tuple[str, ...]:
    """Relative paths; a folder's ends in a slash, and may take in a chain of lone folders."""
    links = page.xpath('//table[@id="dirlist"]/tbody/tr/td[2]/a[1]/@href')
    # Each of lxml's own strings keeps its whole page alive.
    return tuple(unquote(str(link)) for link in links)


@_from_page
def log(page: Element) -> Log | None:
    entries, tags = [], ""
    for row in page.xpath('//*[@id="revisions"]//tr[td]'):
        if row.xpath('td[@class="revtags"]'):
            tags = _text(row, "td").partition(":")[2].strip()
        elif len(row.xpath("td")) >= 4:
            entries.append(_logged(row, tags))
            tags = ""
    return Log(_total(page, '//*[@id="Masthead"]'), tuple(entries)) if entries else None


def _logged(row: Element, tags: str) -> Logged:
    first, *_, day, author, about = row.xpath("td")
    # Older servers leave # and + bare in these links, so they are not parsed as URLs.
    links = [href.rpartition("?r=") for href in row.xpath('td[1]/a[2]/@href|td//a[@class="h"]/@href')]
    files = [unquote(path).partition("/xref")[2] for path, _, _ in links] if len(row.xpath("td")) == 4 else []
    texts = about.xpath('p[contains(@class, "rev-message-full")]//node()[self::text() or self::br]')
    message = "".join(text.strip("\r\n") if isinstance(text, str) else "\n" for text in texts)
    commit_id = unquote(links[0][2]) if links else _text(first)
    return Logged(commit_id, _text(author), _day(_text(day)), message, tuple(files), tags, is_dated_by_day=True)


def _day(text: str) -> datetime:
    """Such as `05-Mar-2024`. The month is in the server's language: `Sept` in Britain, a number in East Asia."""
    day, month, year = text.split("-")
    digits = re.match(r"\d+", month)
    if not (number := int(digits[0]) if digits else _MONTHS.get(month.lower())):
        raise Unsupported(f"OpenGrok's pages have dates such as {text!r}. Open its REST API, or run it in English.")
    return datetime(int(year), number, int(day), tzinfo=UTC)


@_from_page
def annotations(page: Element) -> Annotations:
    links = page.xpath('//span[@class="blame"]/a[1]')
    titles = {link.get("href"): link.get("title", "") for link in links}
    ids = {href: parse_qs(urlsplit(href).query).get("r", [""])[0] for href in titles}
    moments = {ids[href]: java_time(title.rpartition("date:")[2].partition("<")[0]) for href, title in titles.items()}
    dates = {commit: moment[0] for commit, moment in moments.items() if moment and not moment[1]}
    return Annotations(tuple(ids[link.get("href")] for link in links), dates)


def java_time(text: str) -> tuple[datetime, str] | None:
    """A time such as `Tue Mar 05 08:00:00 CST 2024` taken as UTC; and its zone, if that is not UTC.

    An abbreviation may stand for several zones, so no offset is guessed.
    """
    try:
        _, month, day, clock, zone, year = text.split()
        return parsedate_to_datetime(f"{day} {month} {year} {clock} +0000"), "" if zone in ("UTC", "GMT") else zone
    except ValueError:
        return None


def feed(reply: Reply) -> dict[str, datetime]:
    """The exact dates of a file's last 20 commits, by id."""
    check_status(reply)
    damaged = Unavailable(f"{reply.url} gave a feed that is cut short, or damaged.")
    try:
        # Given bytes, feedparser would first try them as the name of a file.
        parsed = feedparser.parse(io.BytesIO(reply.body), sanitize_html=False, resolve_relative_uris=False)
    except Exception as error:  # What is not XML goes to its lenient parser, which lets any error through.
        raise damaged from error
    if not parsed.get("version"):
        raise not_opengrok(reply)
    if b"</rss>" not in reply.body[-1000:]:
        raise damaged
    return {
        entry.get("title", "").partition(" ")[0]: datetime(*date[:6]).replace(tzinfo=UTC)  # noqa: DTZ001
        for entry in parsed.entries
        if (date := entry.get("published_parsed"))
    }


def _generator(page: Element) -> str:
    return str(page.xpath('string(//meta[@name="generator"]/@content)'))


def _text(element: Element, path: str = ".") -> str:
    return str(element.xpath(f"normalize-space({path})"))


def _is_bold(text: Any) -> bool:
    return bool(text.is_text and text.getparent().tag == "b")


def _total(element: Element, heading: str) -> int:
    found = re.search(r"\(Results \d+ . \d+ of (\d+)\)[^()]*$", _text(element, heading))
    return int(found[1]) if found else 0


def _linked(href: str) -> str:
    """The path that a link to the cross-reference leads to."""
    return "/" + unquote(href.partition("?")[0]).partition("/xref/")[2]
