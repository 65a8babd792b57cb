from datetime import UTC, datetime

import msgspec
import pytest

from newsvane.articles import MAX_ARTICLE_BYTES, decode_article, parse_article
from newsvane.errors import Rejected


def test_defaults_and_normal_forms():
    record = {
        "title": "T",
        "url": "https://www.Example.org/a",
        "language": "DE_at",
        "country": "at",
        "other": [1],
    }
    article = parse_article(record | {"published": "2027-01-02T10:30:00+01:00"})
    assert (article.id, article.source, article.language, article.country) == (
        record["url"],
        "example.org",
        "de",
        "AT",
    )
    assert article.published == datetime(2027, 1, 2, 9, 30, tzinfo=UTC)
    assert decode_article(msgspec.json.encode(article)) == article
    assert parse_article({"id": 7, "text": "a", "language": "German"}).id == "7"


@pytest.mark.parametrize(
    ("url", "source"),
    [
        ("http://user:secret@news.example.org:80/a@b", "news.example.org"),
        ("//example.org?a", "example.org"),
        ("a", None),
    ],
)
def test_the_source_defaults_to_the_host(url, source):
    assert parse_article({"text": "a", "url": url}).source == source


def test_the_id_defaults_to_a_hash_of_the_content():
    ids = [
        parse_article(record).id for record in ({"text": "a"}, {"text": "a"}, {"title": "a"}, {"text": "b"})
    ]
    assert ids[0] == ids[1]
    assert len(set(ids)) == 3


@pytest.mark.parametrize(
    ("raw", "reason", "cause"),
    [
        (None, "not_json", "no value"),
        (b"\xff{", "not_json", "not JSON"),
        (b"[" * 100_000, "not_json", "not JSON"),
        (b"[]", "invalid", "not a list"),
        (b'{"title": " "}', "empty", "neither"),
        (b'{"text": 3}', "invalid", "`text` must be a string"),
        (b'{"text": "a", "published": []}', "invalid", "`published` must be a date"),
        (b'{"text": "a", "published": "soon"}', "invalid", "`published`"),
        (b'{"text": "a", "targets": [{"start": 0, "end": 2}]}', "invalid", "not a span"),
        (b'{"text": "a b", "targets": [{"start": 1, "end": 2}]}', "invalid", "blank"),
        (b'{"text": "a", "targets": [{"start": 0}]}', "invalid", "`end`"),
        (b'{"text": "%s"}' % (b"a" * MAX_ARTICLE_BYTES), "too_large", "limit"),
        (b'{"text": "a", "id": "%s"}' % (b"a" * 5000), "too_large", "`id`"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_record_is_rejected_with_its_cause(raw, reason, cause):
    with pytest.raises(Rejected, match=cause) as caught:
        decode_article(raw)
    assert caught.value.reason == reason
