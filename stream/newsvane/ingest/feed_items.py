"""A feed's items, turned into articles with a lasting id and the language of their text. No I/O."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Container
from functools import cache, partial
from urllib.parse import urljoin

import xxhash
from msgspec import Struct

from newsvane.analysis.language import detect
from newsvane.articles import MAX_ARTICLE_BYTES, language_code
from newsvane.errors import Rejected
from newsvane.ingest.feed_formats import Document, Item
from newsvane.ingest.feed_lists import Feed, host_of, is_address
from newsvane.ingest.fields import to_article
from newsvane.ingest.markup import to_text
from newsvane.ingest.origin import Origin
from newsvane.records import Article
from newsvane.settings import Settings

_TRACKING = re.compile(r"(?<=[?&#])(?:utm_\w+|fbclid|gclid)=[^&#]*&?")
_VOTING_TITLES = 7


class Harvest(Struct):
    """`keys` names every good item of the feed; `articles` holds those that were not seen before."""

    title: str = ""
    keys: list[int] = []
    articles: list[tuple[Origin, Article]] = []
    rejections: list[tuple[Origin, Rejected]] = []


def harvest(
    document: Document,
    feed: Feed,
    base_url: str,
    seen: Container[int],
    languages: Collection[str],
    settings: Settings,
) -> Harvest:
    result, label = Harvest(document.title[:200]), feed.label
    links = [_absolute(item.link, base_url or document.home) for item in document.items]
    pages = [_TRACKING.sub("", link).rstrip("?&#") for link in links]
    own_pages = _own_pages(document, pages)
    usual = cache(partial(_usual_language, document.items, languages))
    keys: dict[int, None] = {}
    for number, (item, link, page) in enumerate(zip(document.items, links, pages, strict=True), 1):
        # A feed's own ids are not used: outlets repeat them, and change them when they edit.
        key = xxhash.xxh3_64_intdigest(f"{page}\n{item.title[0]}\n{item.body[0]}".encode())
        if key not in seen and key not in keys:
            record = {
                "id": page if page in own_pages else xxhash.xxh3_128_hexdigest(f"{label!a} {key}".encode()),
                "url": link,
                "source": _outlet(item.outlet, link, base_url, document.home),
                "country": feed.country,
            }
            try:
                article = _article(item, record, settings)
            except Rejected as error:
                result.rejections.append((Origin(label, item=number), error))
                continue
            tag = language_code(item.language)
            hint = usual() or (tag if tag in languages else language_code(settings.language))
            article.language = _language(article, languages, hint)
            result.articles.append((Origin(label, item=number), article))
        keys[key] = None
    result.keys = list(keys)
    return result


def _own_pages(document: Document, pages: list[str]) -> set[str]:
    """The links that can identify an article: not the home page, and not shared by different texts."""
    texts = defaultdict(set)
    for item, page in zip(document.items, pages, strict=True):
        texts[page].add(item.body[0] or item.title[0])
    home = document.home.rstrip("/")
    return {page for page in texts if len(texts[page]) == 1 and page.rstrip("/") not in ("", home)}


def _article(item: Item, record: dict[str, str | None], settings: Settings) -> Article:
    if item.fault:
        raise Rejected("invalid", item.fault)
    if len(item.title[0]) + len(item.body[0]) > 2 * MAX_ARTICLE_BYTES:
        raise Rejected("too_large", f"the item has over {2 * MAX_ARTICLE_BYTES:,} characters")
    title, text = " ".join(to_text(*item.title).split()), to_text(*item.body)
    record |= {"title": title, "text": "" if text == title else text, "published": item.date}
    return to_article(record, settings.date_order)


def _usual_language(items: list[Item], languages: Collection[str]) -> str | None:
    """The language of most headlines. It is a better hint than a tag, which is often a template's default."""
    titles = [to_text(item.title[0][:500], item.title[1]) for item in items[:_VOTING_TITLES]]
    votes = Counter(detect(title, languages) for title in titles if title)
    return next((language for language, count in votes.items() if count > max(2, votes.total() / 2)), None)


def _language(article: Article, languages: Collection[str], hint: str | None) -> str:
    text = f"{article.title}\n{article.text}"
    language = detect(text, languages, hint)
    if hint is None or language == hint:
        return language
    # Capitals mislead the detector in a bare headline, so it must say the same without them.
    if detect(text.lower(), languages, hint) == hint:
        return hint
    # So does a quotation or translation in another script. A full headline then decides.
    if language not in languages and len(article.title.split()) > 4:
        return hint if detect(article.title, languages) == hint else language
    return language


def _absolute(link: str, base_url: str) -> str:
    """The link as a web address, or nothing: `file:` and `javascript:` links go no further."""
    try:
        url = urljoin(base_url, link) if link and not is_address(link) else link
    except ValueError:
        return ""
    return url if is_address(url) else ""


def _outlet(*urls: str) -> str | None:
    host = next(filter(None, map(host_of, urls)), None)
    return host and host.removeprefix("www.")
