"""The names that other programs give to an article's fields."""

from functools import lru_cache
from typing import Any

from newsvane.articles import parse_article
from newsvane.dates import DateOrder, parse_date
from newsvane.errors import Rejected
from newsvane.records import Article

# Best first: where a record has several, the first that is not empty counts.
_NAMES = {
    "id": "id articleid guid uuid",
    "title": "title headline heading",
    "text": "text body articlebody bodytext fulltext maintext content contenttext article"
    " description summary abstract",
    "language": "language lang languagecode",
    "published": "published publishedat publisheddate datepublished publicationdate publishdate pubdate"
    " datetime date timestamp createdat",
    "url": "url link weburl",
    "source": "source sourcename publisher outlet domain",
    "country": "country countrycode sourcecountry",
    "targets": "targets",
}
_FIELDS = {name: (rank, field) for field, names in _NAMES.items() for rank, name in enumerate(names.split())}
_LIST_NAMES = ("articles", "items", "results", "data", "news", "records")


def _plain(key: str) -> str:
    return "".join(filter(str.isalnum, key.lower()))


def is_content(key: str) -> bool:
    """Whether the key names a title or a text."""
    return _FIELDS.get(_plain(key), (0, ""))[1] in ("title", "text")


def wrapped_records(record: dict[str, Any]) -> list[Any] | None:
    """The list in an answer such as `{"status": "ok", "articles": [...]}`."""
    for key, value in record.items():
        if isinstance(value, list) and _plain(key) in _LIST_NAMES:
            return value
    return None


@lru_cache(maxsize=256)
def _renames(keys: tuple[str, ...]) -> tuple[tuple[str, str], ...] | None:
    """(key, field), the best last; None when every key that we know already has our name for it."""
    known = sorted(((*_FIELDS[_plain(key)], key) for key in keys if _plain(key) in _FIELDS), reverse=True)
    if all(key == field for _, field, key in known):
        return None
    return tuple((key, field) for _, field, key in known)


def to_article(record: Any, date_order: DateOrder | None) -> Article:
    """Validate a record whose fields may go by other names."""
    if not isinstance(record, dict):
        raise Rejected("invalid", "an article must be a JSON object with a title or a text")
    if renames := _renames(tuple(record)):
        record = {
            field: record[key]
            for key, field in renames
            # Under another name, a list or an object is more likely some other field.
            if record[key] not in (None, "") and (key == field or not isinstance(record[key], list | dict))
        }
    if isinstance(source := record.get("source"), dict):
        record["source"] = source.get("name")
    if date_order and isinstance(published := record.get("published"), str) and published:
        try:
            record["published"] = parse_date(published, date_order).isoformat()
        except ValueError as error:
            raise Rejected("invalid", str(error)) from None
    return parse_article(record)
