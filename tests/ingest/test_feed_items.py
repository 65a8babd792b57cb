"""What feeds' items become, and how they are then counted."""

import itertools
import json
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from html import escape
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsvane import Analyzer
from newsvane.aggregation.rows import Rows
from newsvane.aggregation.store import Store
from newsvane.errors import NewsvaneError
from newsvane.ingest.feed_formats import parse_feed
from newsvane.ingest.feed_items import harvest
from newsvane.ingest.feed_lists import Feed
from newsvane.ingest.markup import to_text
from newsvane.ingest.reader import read_files
from newsvane.settings import Settings
from tests.ingest.server import item, rss

NOW = datetime(2027, 1, 2, 12, tzinfo=UTC)
FINE = "The regulator fined Norvia for a fraud that cheated thousands of its customers."
SPANISH = item("El Gobierno multa a Norvia", "La empresa engañó a miles de clientes durante años.")
RUSSIAN = "Суд оштрафовал компанию за обман клиентов"


@pytest.fixture(scope="module")
def analyzer(tmp_path_factory):
    entities = tmp_path_factory.mktemp("names") / "entities.csv"
    entities.write_text("id,name,type\nnorvia,Norvia,organization\n")
    return Analyzer(entities=entities)


@pytest.fixture
def count(analyzer):
    """Add articles that arrive now to one store. Gives Norvia's windows, if they changed, and the alerts."""
    store, offsets = Store(Settings(), NOW.timestamp()), itertools.count()

    def count(articles):
        arrivals = [NOW.timestamp()] * len(articles)
        positions = [(0, next(offsets)) for _ in articles]
        store.add(Rows.from_analysis(analyzer.scan(articles, "en"), arrivals, positions))
        record = dict(store.changed()).get("norvia")
        return record and json.loads(record)["windows"], store.alerts()

    return count


def mentions(window):
    return window["positive"] + window["negative"] + window["neutral"]


def test_rss_atom_and_json_feed_agree(read):
    link, body = "https://www.ledger.example/1", "<p>The court ruled.</p><p>Norvia lost.</p>"
    atom = f"""<feed xmlns="http://www.w3.org/2005/Atom" xml:base="https://www.ledger.example/"><entry>
        <title>Norvia &amp; the law</title><link rel="enclosure" href="a.mp3"/><link href="1"/>
        <updated>2024-03-20T00:00:00Z</updated><published>2024-03-19T08:15:00Z</published>
        <summary>Short.</summary><content type="xhtml"><div>{body}</div></content></entry></feed>"""
    rdf = f"""<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/"
        xmlns:dc="http://purl.org/dc/elements/1.1/"><item><title>Norvia &amp; the law</title>
        <link>{link}</link>
        <dc:date>2024-03-19T09:15:00+01:00</dc:date><description><![CDATA[{body}]]></description></item>
        </rdf:RDF>"""
    entry = {"title": "Norvia & the law", "content_html": body, "url": link, "date_published": 1710836100}
    documents = [
        rss(item("Norvia &amp; the law", escape(body), guid=link, pubDate="19 Mar 2024 08:15 GMT")),
        atom.encode(),
        rdf.encode("utf-16"),
        json.dumps({"version": "https://jsonfeed.org/version/1.1", "items": [entry]}).encode(),
        json.dumps({"items": [entry], "_": " " * 3000, "version": "https://jsonfeed.org/version/1"}).encode(),
    ]
    for document in documents:
        [article], errors = read(document)
        assert (article.id, article.url, article.source, errors) == (link, link, "ledger.example", [])
        assert (article.title, article.text) == ("Norvia & the law", "The court ruled.\n\nNorvia lost.")
        assert (article.language, article.published) == ("en", datetime(2024, 3, 19, 8, 15, tzinfo=UTC))


@pytest.mark.parametrize(
    ("content_type", "document"),
    [
        ("text/xml", rss(item(RUSSIAN), encoding="windows-1251")),
        ("text/xml; charset=utf-8", b"\n" + rss(item(RUSSIAN), encoding="windows-1251")),
        ("text/html; charset=koi8-r", f"<rss><channel>{item(RUSSIAN)}</channel></rss>".encode("koi8-r")),
        ("text/xml; charset=iso-8859-1", rss(item(RUSSIAN))),
        ("text/xml", rss(item(RUSSIAN.encode().decode("latin-1")))),
    ],
    ids=["declared", "wrong header", "only a header", "server's default", "encoded twice"],
)
def test_encodings(read, site, content_type, document):
    [article], _ = read(site.serve("/feed", (200, {"Content-Type": content_type}, document)))
    assert (article.title, article.language) == (RUSSIAN, "ru")


@pytest.mark.parametrize("apostrophe", ["&amp;#8217;", "&#8217;", "&rsquo;", "&#146;", "&amp;amp;rsquo;"])
def test_escapes(read, apostrophe):
    assert read(rss(item(f"Norvia isn{apostrophe}t safe")))[0][0].title == "Norvia isn’t safe"


def test_a_sloppy_item_spoils_nothing(read):
    sloppy = item("AT&T\x0bbuys&nbsp;Norvia", "R&D is < 5%<br>of sales", link="https://a.example/?a=1&copy=2")
    (first, second), errors = read(rss(sloppy, item("Acme wins")))
    assert (first.title, first.text) == ("AT&T buys Norvia", "R&D is < 5%\n\nof sales")
    assert (first.url, second.title, errors) == ("https://a.example/?a=1&copy=2", "Acme wins", [])


@pytest.mark.parametrize("wrap", [escape, "<![CDATA[{}]]>".format, str])
def test_blocks_end_sentences_and_other_tags_split_nothing(read, analyzer, wrap):
    markup = "<h2>Acme wins</h2><script>var x</script><p><b>Nor</b>via <nobr>fails</nobr></p>"
    [article], _ = read(rss(item("", wrap(markup)), language="en"))
    sentences = analyzer.analyze(article, sentences="all").sentences
    assert [sentence.text for sentence in sentences] == ["Acme wins", "Norvia fails"]


def test_broken_xml_and_extensions_cost_no_field(read):
    extras = {"media:title": "A long caption of a photograph", "dc:date": "2024-03-19"}
    first = item("A &amp; B", "<P>One<br><img src=x>two</i>", link="https://a.example/1", **extras)
    articles, errors = read(
        rss(first.replace("</item>", "<x y></x></item>"), item("C &amp; D", "&lt;b&gt;E&lt;/b&gt;"))
    )
    assert [(a.title, a.text) for a in articles] == [("A & B", "One\n\ntwo"), ("C & D", "E")]
    assert (articles[0].url, articles[0].published.day, errors) == ("https://a.example/1", 19, [])


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 400), st.integers(0, 40), st.binary(max_size=4))
def test_a_damaged_feed_is_read_or_refused(at, removed, added):
    document = rss(SPANISH, item("A", "<p>B</p>", link="/1", pubDate="2024-03-19"))
    with suppress(NewsvaneError):
        parsed = parse_feed(document[:at] + added + document[at + removed :])
        found = harvest(parsed, Feed("feed.xml"), "", (), {"en", "es"}, Settings())
        assert len(found.articles) + len(found.rejections) == len(parsed.items)


@pytest.mark.parametrize(
    ("text", "page"),
    [
        (RUSSIAN, "latin-1"),
        (RUSSIAN, "sloppy-windows-1251"),
        ("Norvia isn’t safe", "windows-1251"),
        ("Norvia isn’t safe", "windows-1252"),
        ("Société générale à Genève", "windows-1252"),
    ],
)
def test_text_that_was_encoded_twice(text, page):
    assert to_text(text.encode().decode(page), False) == text


def test_accents_are_composed():
    assert to_text("Gene\u0300ve", False) == "Gen\u00e8ve"


def test_deep_markup_loses_no_text():
    assert to_text("<div>" * 5_000 + "Norvia" + "</div>" * 5_000 + "wins", True) == "Norvia\n\nwins"


@settings(derandomize=True, deadline=None)
@given(st.text(), st.booleans())
def test_any_text_comes_out_tidy(value, is_html):
    text = to_text(value, is_html)
    assert text == text.strip() and "  " not in text and "\0" not in text


def test_entities_of_the_document_are_never_expanded(read, tmp_path):
    (tmp_path / "note").write_text("private")
    doctype = f'<!DOCTYPE rss [<!ENTITY a "expanded"><!ENTITY b SYSTEM "{(tmp_path / "note").as_uri()}">]>'
    [article], _ = read(f"{doctype}<rss><channel>{item('News &a; &b;')}</channel></rss>".encode())
    assert "expanded" not in article.title and "private" not in article.title


@pytest.mark.parametrize(
    ("date", "utc"),
    [
        ("2024/3/19 08:15:00", "2024-03-19 08:15"),
        ("Qua, 20 Mar 2024 08:15:00 -0300", "2024-03-20 11:15"),
        ("Tue, 16 Jul 2024 10:00:00 CEST", "2024-07-16 08:00"),
        ("Tue, 16 Jul 2024 10:00:00 MSK", "2024-07-16 07:00"),
    ],
)
def test_dates(read, date, utc):
    assert f"{read(rss(item(FINE, pubDate=date)))[0][0].published:%F %R}" == utc


def test_a_bad_item_is_rejected_with_its_cause(read):
    document = rss(item(link="https://a.example/"), item("A", pubDate="soon"), item(FINE), item("Cut here"))
    articles, errors = read(document.partition(b"here")[0])
    assert [article.title for article in articles] == [FINE]
    assert [error.partition(": ")[0] for error in errors] == ["input item 1", "input item 2", "input item 4"]
    assert "neither a title" in errors[0] and "'soon'" in errors[1] and "cut short" in errors[2]


@pytest.mark.parametrize("tag", ["en", "bg_BG", "US", ""])
@pytest.mark.parametrize("english_items", [0, 6])
def test_the_text_decides_the_language(read, tag, english_items):
    articles, _ = read(rss(*(item(f"{FINE} {n}") for n in range(english_items)), SPANISH, language=tag))
    assert [article.language for article in articles] == ["en"] * english_items + ["es"]


def test_a_language_without_a_dictionary_is_named(read):
    greek = item("Το δικαστήριο επέβαλε πρόστιμο στην εταιρεία")
    assert read(rss(greek, language="en"))[0][0].language == "el"


def test_an_item_from_the_future_counts_at_its_arrival(read, count):
    recent = item("Norvia opens an office in the north", pubDate=format_datetime(NOW - timedelta(minutes=30)))
    count(read(rss(recent))[0])
    windows, _ = count(read(rss(item(FINE, pubDate="Thu, 01 Jan 2099 00:00:00 GMT")))[0])
    assert [window["articles"] for window in windows.values()] == [2, 2, 2]


def test_an_item_from_last_year_is_scored_but_in_no_window(read, analyzer, count):
    articles, _ = read(rss(item(FINE, pubDate=format_datetime(NOW - timedelta(days=365)))))
    assert analyzer.analyze(articles[0]).mentions[0].entity == "norvia"
    assert count(articles) == (None, [])


def test_a_new_id_and_a_reworded_title_count_once(read, count):
    link = "https://a.example/fine"
    first, _ = read(rss(item("Norvia is fined", FINE, guid="1", link=f"{link}?utm_source=rss")))
    second, _ = read(rss(item("Fine for Norvia", FINE, guid="2", link=link)))
    day = count(first + second)[0]["24h"]
    assert (day["articles"], mentions(day), day["copies"]) == (1, 2, 0)


@pytest.mark.parametrize("link", ["", "https://{}.example/all"])
def test_a_repeated_id_or_link_hides_no_article(read, link):
    articles = []
    for outlet in "ab":
        items = [item(f"Story {n}", guid="news", link=link.format(outlet)) for n in range(3)]
        articles += read(rss(*items, items[0]), outlet)[0]
    assert len(articles) == len({article.id for article in articles}) == 6


def test_five_outlets_with_one_paragraph_count_once(read, count):
    feeds = [rss(item("", FINE, link=f"https://outlet{n}.example/fine")) for n in range(5)]
    day = count([article for feed in feeds for article in read(feed)[0]])[0]["24h"]
    assert (mentions(day), day["articles"], day["sources"]) == (1, 5, 5)


def test_lists_of_feeds(read, site):
    a, b = site.serve("/a", rss(item("First"))), site.serve("/b", rss(item("Second")))
    opml = f'<opml><body><outline text="R&D"><outline xmlURL="{a}?x=1&y" country="at"/></outline>'
    lists = {
        "feeds.txt": f"# Mine\n{a} at\n\n  {b}  # new\n{b}\n".encode("utf-16"),
        "feeds.csv": f'url,country\r\n"{a}",AT\r\n{b},\r\n'.encode("utf-8-sig"),
        "feeds.opml": f'{opml}<outline xmlUrl="{b}"/></body></opml>'.encode(),
    }
    for name, content in lists.items():
        articles, errors = read(content, name)
        assert ([(a.title, a.country) for a in articles], errors) == ([("First", "AT"), ("Second", None)], [])


def test_a_list_with_only_comments_is_no_article(read):
    assert read(b"# Add feeds here\n\n# https://a.example/feed\n", "feeds.txt") == ([], [])


def test_a_list_cannot_name_a_file(read, site, tmp_path):
    (tmp_path / "own.xml").write_bytes(rss(item("Local")))
    for content in (f"{site.serve('/a', rss())}\nown.xml", '<opml><outline xmlUrl="own.xml"/></opml>'):
        articles, [error] = read(content.encode())
        assert not articles and "with http:// or https://" in error


def test_the_example_list_is_well_formed():
    path, feeds = Path(__file__).parents[2] / "examples/feeds.txt", []
    # This only lists the feeds; none is fetched.
    assert not list(read_files([str(path)], Settings(), lambda *fault: pytest.fail(str(fault)), feeds))
    assert len(feeds) >= 32 and all(feed.country for feed in feeds)
    assert all(f"({language})\n" in path.read_text() for language in Analyzer().languages)
