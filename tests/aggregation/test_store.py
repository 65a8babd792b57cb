"""The rules of counting, one example each."""

import gc
import weakref

import msgspec
import pytest

from newsvane.aggregation.queries import Queries
from newsvane.aggregation.records import EntityRecord
from newsvane.aggregation.rows import MAX_PACKED_BYTES, Rows, partition_of
from newsvane.aggregation.store import Store
from newsvane.aggregation.windows import Windows
from newsvane.errors import NewsvaneError
from newsvane.settings import Settings
from tests.aggregation.news import DAY, HOUR, MINUTE, NOW, Item, advance, publish, rows_of

FINE = ("Norvia- was fined",)


def windows_of(*items, **options):
    store = Store(Settings(**options), NOW)
    for item in items:
        store.add(rows_of(item))
    return publish(store, {})["norvia"]["windows"]


def has(window, **expected):
    return {name: window[name] for name in expected} == expected


def test_five_outlets_carry_one_paragraph():
    day = windows_of(*(Item(str(n), NOW, FINE, source=f"{n}.example") for n in range(5)))["24h"]
    assert has(day, negative=1, copies=4, articles=5, sources=5, polarity="insufficient")


def test_a_name_twice_in_a_sentence_is_two_mentions_and_two_copies():
    day = windows_of(*(Item(id_, NOW, ("Norvia- sued Norvia+",)) for id_ in "aab"))["24h"]
    assert has(day, negative=1, positive=1, copies=2, articles=2)


def test_an_edit_adds_only_its_new_sentences():
    first = Item("a", NOW, FINE, title="Norvia- fined")
    edit = Item("a", NOW, (*FINE, "Norvia+ paid"), title="Norvia- fined heavily")
    assert has(windows_of(first, edit, edit, first)["24h"], negative=2, positive=1, copies=0, articles=1)


def test_the_same_link_and_body_under_a_new_id_is_one_article():
    first = Item("a", NOW, FINE, title="Norvia- fined", url="https://wire.example/1")
    again = first._replace(id="b", title="A fine for Norvia-")
    assert has(windows_of(first, again)["24h"], negative=2, copies=0, articles=1)


def test_articles_that_share_only_a_link_are_all_counted():
    items = (Item(str(n), NOW, (), f"Norvia- {n}", url="https://wire.example/") for n in range(3))
    assert has(windows_of(*items)["24h"], negative=3, articles=3)


@pytest.mark.parametrize("order", [1, -1])
def test_a_window_that_holds_only_the_later_copy(order):
    windows = windows_of(*[Item("a", NOW - 3 * HOUR, FINE), Item("b", NOW, FINE)][::order])
    assert has(windows["1h"], negative=0, copies=1, articles=1, languages={})
    assert has(windows["24h"], negative=1, copies=1, articles=2)


def test_a_copy_counts_once_its_original_has_left_every_window():
    store = Store(Settings(), NOW)
    store.add(rows_of(Item("a", NOW - 6 * DAY, FINE), Item("b", NOW - DAY, FINE), Item("c", NOW, FINE)))
    advance(store, NOW + 2 * DAY)
    assert has(publish(store, {})["norvia"]["windows"]["7d"], negative=1, copies=1, articles=2)


@pytest.mark.parametrize(("time", "hours"), [(None, 0), (4_070_908_800, 0), (NOW + 50 * MINUTE, 1)])
def test_an_article_counts_at_its_arrival_unless_its_date_can_be_believed(time, hours):
    store = Store(Settings(), NOW)
    store.add(rows_of(Item("a", time, FINE)))
    assert publish(store, {})["norvia"]["windows"]["1h"]["negative"] == 1
    advance(store, NOW + 70 * MINUTE)
    assert store.state.now == NOW + 70 * MINUTE
    assert Queries(store, [0], 1).entity("norvia").record.windows["1h"].negative == hours


def test_a_late_article_is_in_no_window():
    store = Store(Settings(), NOW)
    assert not store.add(rows_of(Item("a", NOW - 365 * DAY, FINE))).rows
    assert store.changed() == []


@pytest.mark.parametrize("now", [NOW, NOW + 299, NOW + 1234.5])
@pytest.mark.parametrize(("name", "span"), [("1h", HOUR), ("24h", DAY), ("7d", 7 * DAY)])
def test_an_edge_is_accurate_to_a_twelfth_of_the_shortest_window(now, name, span):
    store = Store(Settings(), now)
    store.add(rows_of(Item("in", now - span, ("Norvia+",)), Item("out", now - span - 301, FINE)))
    assert has(publish(store, {})["norvia"]["windows"][name], positive=1, negative=0)


def test_a_silent_entity_gets_one_tombstone_and_its_memory_is_freed():
    store = Store(Settings(), NOW)
    [(key, value)] = store.add(rows_of(Item("a", NOW, FINE))).rows.ledger()
    store = Store(Settings(), NOW + HOUR)
    store.restore(value)
    assert publish(store, {})["norvia"]["windows"]["7d"]["negative"] == 1
    assert not store.expired(key)
    column = weakref.ref(store.state.mentions.sentence)
    advance(store, NOW + 8 * DAY)
    assert store.changed() == [("norvia", None)]
    gc.collect()
    assert (store.changed(), len(store), store.mentions, column()) == ([], 0, 0, None)
    assert store.expired(key)


@pytest.mark.parametrize("steps", range(3))
def test_a_partition_can_come_back_while_it_is_being_forgotten(steps):
    store = Store(Settings(), NOW)
    rows = rows_of(*(Item(id_, NOW, tuple(f"E{n}-" for n in range(9)), title="E1+ E2+ E3+") for id_ in "ab"))
    ledgers = {partition: part.ledger() for partition, part in store.add(rows).rows.split(3)}
    twin = Store(Settings(), NOW + 2 * HOUR)
    twin.add(rows)
    for partition in (0, 1):
        store.drop([partition], 3)
        assert 0 < len(store) < 9
        for _ in range(steps):
            store.advance(NOW)
        for _, value in ledgers[partition]:
            store.restore(value)
    advance(store, NOW + 2 * HOUR)
    assert publish(store, {}) == publish(twin, {})
    assert store.mentions == twin.mentions


def test_a_limit_gives_every_entity_its_turn():
    store, seen = Store(Settings(), NOW), set()
    for round_ in range(3):
        store.add(rows_of(Item(str(round_), NOW, tuple(f"E{n}=" for n in range(6)))))
        seen |= {entity for entity, _ in store.changed(2)}
    assert len(seen) == 6


@pytest.mark.parametrize(
    ("profile", "positive", "negative", "polarity"),
    [
        ("paper", 0, 1, "neutral"),
        ("paper", 0, 2, "negative"),
        ("paper", 102, 100, "positive"),
        ("news", 102, 100, "neutral"),
        ("news", 0, 1, "insufficient"),
        ("news", 0, 3, "neutral"),
        ("news", 0, 4, "negative"),
        ("news", 11, 3, "positive"),
    ],
)
def test_the_gate(profile, positive, negative, polarity):
    signs = "+" * positive + "-" * negative
    items = (Item(str(n), NOW, (f"Norvia{sign} {n}",)) for n, sign in enumerate(signs))
    assert windows_of(*items, profile=profile)["24h"]["polarity"] == polarity


def test_one_angry_article_among_neutral_ones_is_not_enough():
    angry = Item("a", NOW, tuple(f"Norvia- {n}" for n in range(20)))
    assert windows_of(angry, Item("b", NOW, ("Norvia=",)))["24h"]["polarity"] == "insufficient"


def test_a_huge_article_is_packed_under_the_limit_and_counted_in_full():
    rows = rows_of(Item("a", NOW, (" ".join(["Norvia-"] * 90_000),), title="Norvia+ and Norvia+"))
    values, store = rows.pack(), Store(Settings(), NOW)
    assert len(values) > 1
    assert max(map(len, values)) <= MAX_PACKED_BYTES
    for value in values + values:
        store.add(Rows.unpack(value))
    assert has(publish(store, {})["norvia"]["windows"]["1h"], negative=90_000, positive=2, articles=1)


def test_a_record_is_what_its_type_would_encode():
    store = Store(Settings(), NOW)
    store.add(
        rows_of(Item("a", NOW, (*(f"Norvia- {n}" for n in range(1200)), 'Ж"\\=', "Acme+"), language="ü"))
    )
    for _, value in store.changed():
        assert msgspec.json.encode(msgspec.json.decode(value, type=EntityRecord)) == value


def test_the_stored_format_does_not_drift():
    assert [partition_of(entity, 8) for entity in ("norvia", "acme", "россия")] == [7, 5, 2]
    with pytest.raises(NewsvaneError, match="format 1"):
        Rows.unpack(b"\x02" + rows_of(Item("a", NOW, FINE)).pack()[0][1:])


def test_windows_as_people_type_them():
    assert Windows(" 7D, 90 m,1h ").names == ["1h", "90m", "7d"]


@pytest.mark.parametrize(
    "setting", ["", "0h", "1", "1y", "999999w", "-1h", "1h,,2h", ",".join(f"{n}h" for n in range(1, 10))]
)
def test_bad_windows_are_refused(setting):
    with pytest.raises(NewsvaneError):
        Windows(setting)
