from datetime import UTC, datetime, timedelta, timezone
from email.utils import format_datetime

import pytest
from babel.dates import format_date
from hypothesis import given, settings
from hypothesis import strategies as st

from newsvane.dates import parse_date

SPELLINGS = {
    "2024-03-19T08:15:00": [
        *("2024-03-19T09:15:00+01:00", "2024-03-19t08:15:00z", "2024-03-19 08:15", "2024/3/19 08:15:00"),
        *("Tue, 19 Mar 2024 08:15:00 GMT", "Tue,19 Mar 2024 17:15:0 GMT+9", "19 Mar 24 03:15 EST"),
        *("Tue Mar 19 08:15:00 +0000 2024", "Tue Mar 19 09:15:00 CET 2024", "March 19th, 2024 at 8:15 a.m."),
        *("Tue Mar 19 2024 09:15:00 GMT+0100 (Central European Standard Time)", "19-Mar-2024 08:15"),
        *("19.03.2024 08:15", "3/19/2024 8:15 AM", "19/03/2024 08h15", "2024-03-19 13:45:00 +05:30"),
        *("Di, 19. März 2024 um 09:15 Uhr MEZ", "19 марта 2024 г., 11:15 МСК", "2024. március 19. 8:15"),
        *("20240319081500", "20240319T081500Z", 1710836100, 1710836100000, "1710836100.0", 45370.34375),
        *("2024-03-19T09:15:00 CET", "Tue, 19 Mar 2024 08:15:00 +0000 (UTC)", "2024-03-19 08:15:00 UTC"),
    ],
    "2024-03-20T11:15:00": ["Qua, 20 Mar 2024 08:15:00 -0300"],
    "2024-07-16T08:00:00": ["Tue, 16 Jul 2024 10:00:00 CEST"],
    "2024-07-16T07:00:00": ["Tue, 16 Jul 2024 10:00:00 MSK"],
    "2024-04-16T00:30:00": ["Mar, 16 Abr 2024 00:30:00 +0000", "4/16/24 12:30 AM"],
    "2024-02-01T00:00:00": ["01.02.2024", "1. 2. 2024", 20240201, "1 de febrero de 2024", "١ فبراير ٢٠٢٤"],
}


@pytest.mark.parametrize(("value", "utc"), [(v, utc) for utc, values in SPELLINGS.items() for v in values])
def test_spellings(value, utc):
    assert parse_date(value).isoformat() == f"{utc}+00:00"


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("01/02/2024", "ambiguous"),
        ("16 Jul 2024 10:00 IST", "time zone IST"),
        ("16 Jul 2024 10:00 Europe/Berlin", "time zone Europe"),
        ("2024-03-19 10:00 +9900", "no such"),
        ("2024-02-30", "out of range"),
        ("March 2024", "needs a year"),
        ("19 March 10:00", "needs a year"),
        (2024, "neither"),
        ("9" * 1000, "too long"),
    ],
)
def test_refusals_name_the_cause(value, cause):
    with pytest.raises(ValueError, match=cause):
        parse_date(value)


def test_an_order_settles_ambiguous_dates():
    assert [parse_date("01/02/2024", order).month for order in ("dmy", "mdy")] == [2, 1]


@pytest.mark.parametrize("locale", "en es fr de cs it hu ar ru bg nl pl pt sk tr ro".split())  # noqa: SIM905
def test_every_month_of_every_language(locale):
    for month in range(1, 13):
        day = datetime(2024, month, 17, tzinfo=UTC)
        assert parse_date(format_date(day, "full", locale)) == day


@settings(derandomize=True, deadline=None)
@given(st.datetimes(datetime(1975, 1, 1), datetime(2200, 1, 1)), st.integers(-48, 56))
def test_standard_forms_round_trip(naive, quarters):
    moment = naive.replace(microsecond=0, tzinfo=timezone(timedelta(minutes=15 * quarters)))
    assert parse_date(format_datetime(moment)) == parse_date(moment.timestamp()) == moment


@settings(derandomize=True, deadline=None)
@given(st.text("0123456789-/.:+ TZMar²٣", max_size=30) | st.floats() | st.integers())
def test_anything_is_a_date_in_utc_or_a_value_error(value):
    try:
        assert parse_date(value).tzinfo is UTC
    except ValueError as error:
        assert str(error).startswith("cannot read the date")
