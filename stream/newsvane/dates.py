"""Dates as feeds, APIs and spreadsheets spell them. A date without a zone is taken as UTC."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Literal

DateOrder = Literal["dmy", "mdy"]

# Hours east of UTC. IST is left out: it is Indian, Irish and Israeli. CST is American, as in RFC 822.
_ZONES_BY_OFFSET = {
    -10: "HST",
    -9: "AKST",
    -8: "PST AKDT",
    -7: "MST PDT",
    -6: "CST MDT",
    -5: "EST CDT COT PET",
    -4: "EDT",
    -3: "BRT ART",
    -2: "BRST",
    0: "Z UT UTC GMT WET",
    1: "CET MET MEZ BST WEST WAT",
    2: "CEST MEST MESZ EET SAST CAT",
    3: "EEST MSK МСК TRT EAT",
    4: "MSD",
    5: "PKT",
    7: "WIB ICT",
    8: "HKT SGT AWST PHT",
    9: "JST KST",
    9.5: "ACST",
    10: "AEST",
    10.5: "ACDT",
    11: "AEDT",
    12: "NZST",
    13: "NZDT",
}
_ZONES = {name: hours for hours, names in _ZONES_BY_OFFSET.items() for name in names.split()}
_MONTH_LOCALES = "en es fr de de_AT cs it hu ar ar_SY ru bg nl pl pt sk tr ro"
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MAX_LENGTH = 100

_NUMBER = re.compile(r"\d+(\.\d+)?")
_COMPACT = re.compile(r"((?:19|20)\d{6})(\d{6})?")
_TIME = re.compile(
    r"(?<![\d+])T?(?P<hour>\d\d?)[:h](?P<minute>\d\d?)(?::(?P<second>\d\d?(?:[.,]\d+)?))?"
    r"(?:\s*(?P<half>[aApP])\.?\s?[mM]\b\.?)?"
    r"(?:\s*(?:GMT|UTC?)?\s*(?P<sign>[-+−])(?P<hours>\d\d?):?(?P<minutes>\d\d)?\b)?"
)
_WORD = re.compile(r"[^\W\d_]+")
_DIGITS = re.compile(r"\d+")


def parse_date(value: str | int | float, order: DateOrder | None = None) -> datetime:
    """The moment in UTC, or a ValueError that names the cause. `order` settles dates such as 01/02/2024."""
    text = str(value).strip()
    try:
        if len(text) > _MAX_LENGTH:
            raise ValueError("it is too long")
        moment = _from_number(text) if _NUMBER.fullmatch(text) else _from_text(text, order)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError, OSError) as error:
        raise ValueError(f"cannot read the date {text[:_MAX_LENGTH]!r}: {error}") from None


def _from_number(text: str) -> datetime:
    if compact := _COMPACT.fullmatch(text):
        return datetime.fromisoformat(f"{compact[1]}T{compact[2] or '00'}")
    number = float(text)
    if 20_000 <= number < 80_000:  # A spreadsheet's count of days, for 1954 to 2119.
        return datetime(1899, 12, 30) + timedelta(seconds=round(number * 86_400))
    for per_second in (1, 1e3, 1e6, 1e9):
        if 1e8 <= number / per_second < 1e10:  # Unix time, for 1973 to 2286.
            return datetime.fromtimestamp(number / per_second, UTC)
    raise ValueError("it is neither Unix time nor a spreadsheet's day number")


def _from_text(text: str, order: DateOrder | None) -> datetime:
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    time = _TIME.search(text)
    if time is None:
        return _day(text, order)
    hour = int(time["hour"])
    if time["half"]:
        hour = hour % 12 + (12 if time["half"] in "pP" else 0)
    if hour > 24 or int(time["minute"]) > 59 or int(time["hours"] or 0) > 14:
        raise ValueError("there is no such time or offset")
    # Browsers repeat the zone in brackets.
    before, after = text[: time.start()], text[time.end() :].partition("(")[0]
    if time["sign"]:
        east = (int(time["hours"]) + int(time["minutes"] or 0) / 60) * (1 if time["sign"] == "+" else -1)
    else:
        east = _zone(text[time.end() :])
    seconds = float((time["second"] or "0").replace(",", "."))
    since_midnight = timedelta(hours=hour - east, minutes=int(time["minute"]), seconds=seconds)
    return _day(f"{before} {after}", order) + since_midnight


def _zone(text: str) -> float:
    """Hours east of UTC, from what follows the time of day."""
    for word in _WORD.findall(text):
        if word.upper() in _ZONES:
            return _ZONES[word.upper()]
        if (word.isupper() and len(word) > 1 and not _month(word)) or f"{word}/" in text:
            raise ValueError(f"the time zone {word} is unknown or ambiguous; give an offset such as +02:00")
    return 0


def _day(text: str, order: DateOrder | None) -> datetime:
    numbers = _DIGITS.findall(text)
    if len(numbers) == 2:
        # The last, because a weekday comes first and may look like a month: "Mar, 16 Abr 2024".
        month = next(filter(None, map(_month, reversed(_WORD.findall(text)))), None)
        if month is None:
            raise ValueError("it needs a year, a month and a day, as in 2024-03-19")
        day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
        return datetime(_year(year), month, int(day))
    if len(numbers) != 3:
        raise ValueError("it needs a year, a month and a day, as in 2024-03-19")
    first, second, third = map(int, numbers)
    if len(numbers[0]) == 4:
        return datetime(first, second, third)
    if order is None:
        # Nobody who writes dots puts the month first.
        if first > 12 or first == second or f"{numbers[0]}." in text:
            order = "dmy"
        elif second > 12:
            order = "mdy"
        else:
            raise ValueError("day and month are ambiguous; write YYYY-MM-DD or set --date-order dmy or mdy")
    month, day_of_month = (second, first) if order == "dmy" else (first, second)
    return datetime(_year(numbers[2]), month, day_of_month)


def _year(digits: str) -> int:
    if len(digits) not in (2, 4):
        raise ValueError("a year has two or four digits")
    year = int(digits)
    return year if len(digits) == 4 else year + (2000 if year < 70 else 1900)


def _month(word: str) -> int | None:
    word = word.lower()
    return _MONTHS.index(word) + 1 if word in _MONTHS else _month_names().get(word)


@cache
def _month_names() -> dict[str, int]:
    """Month names, whole and cut to three letters, without those that could be two months."""
    from babel.dates import get_month_names

    whole: dict[str, set[int]] = {"sept": {9}}
    for locale in _MONTH_LOCALES.split():
        for context in ("format", "stand-alone"):
            for width in ("wide", "abbreviated"):
                for month, name in get_month_names(width, context, locale).items():
                    if words := _WORD.findall(name.lower()):
                        whole.setdefault(words[-1], set()).add(month)
    cut: dict[str, set[int]] = {}
    for name, months in whole.items():
        cut.setdefault(name[:3], set()).update(months)
    return {name: min(months) for name, months in (cut | whole).items() if len(months) == 1}
