"""The store agrees with the reference, however the rows are batched, ordered, replayed and restored."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsvane.aggregation import index
from newsvane.aggregation.queries import Queries
from newsvane.aggregation.rows import Rows, partition_of
from newsvane.aggregation.store import Store
from newsvane.settings import Settings
from tests.aggregation.news import DAY, HOUR, NOW, Item, advance, publish, rows_of
from tests.aggregation.reference import Reference

SENTENCES = ["Norvia-", "NORVIA+ a?", "Norvia- Norvia+ Acme=", "Acme+ b", "Acme- Norvia- c?", "Norvia= d"]
AGES = [-600, 0, 1, 3000, 2 * HOUR, DAY - 400, 3 * DAY, 7 * DAY - 400, 8 * DAY]
quick = settings(max_examples=150, deadline=None, derandomize=True)
profiles = st.builds(Settings, profile=st.sampled_from(["news", "paper"]), threshold=st.integers(1, 3))


def items(ids="abcd", urls=(None,)):
    return st.builds(
        Item,
        id=st.sampled_from(ids),
        time=st.sampled_from(AGES).map(lambda age: NOW - age),
        body=st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=3).map(tuple),
        title=st.sampled_from(["", *SENTENCES]),
        source=st.sampled_from([None, "one.example", "two.example"]),
        language=st.sampled_from(["en", "de", "ar"]),
        url=st.sampled_from(urls),
    )


def restored(options, now, ledger):
    store = Store(options, now)
    for value in ledger:
        store.restore(value)
    return store


@quick
@given(profiles, st.lists(st.lists(items(urls=(None, "u")), min_size=1, max_size=5), max_size=4))
def test_batches_edits_and_replays_agree_with_the_reference(options, batches):
    store, reference, topic, ledger = Store(options, NOW), Reference(options, NOW), {}, []
    for batch in batches:
        ledger += [value for _, value in store.add(rows_of(*batch)).rows.ledger()]
        for item in batch:
            reference.add(item)
        assert publish(store, topic) == reference.records()
    for batch in batches:
        assert not store.add(rows_of(*batch)).rows
    assert store.changed() == []
    assert publish(restored(options, NOW, ledger + ledger), {}) == topic


@quick
@given(
    profiles, st.lists(st.one_of(items(), items(), st.sampled_from([400, HOUR, DAY, 3 * DAY])), max_size=14)
)
def test_passing_time_agrees_with_the_reference(options, events):
    now, topic = NOW, {}
    store, reference = Store(options, now), Reference(options, now)
    for event in events:
        if isinstance(event, Item):
            event = event._replace(time=event.time + now - NOW)
            store.add(rows_of(event, arrival=now))
            reference.add(event)
        else:
            now += event
            advance(store, now)
            reference.advance(now)
        assert publish(store, topic) == reference.records()
        for name in store.windows.names:
            for ranked in Queries(store, [0], 1).ranking(name).entities:
                window = ranked.record.windows[name]
                assert sum(point.negative for point in ranked.trend) == window.negative
                assert min(point.negative for point in ranked.trend) >= 0


@quick
@given(
    st.lists(items("abcdefgh"), min_size=1, unique_by=lambda item: item.id),
    st.randoms(),
    st.sampled_from(AGES),
)
def test_order_partitions_and_restarts_change_nothing(articles, randoms, later):
    store, other, ledger = Store(Settings(), NOW), Store(Settings(), NOW), []
    store.add(rows_of(*articles))
    parts = [part for item in articles for _, part in rows_of(item).split(3)]
    randoms.shuffle(parts)
    for part in parts:
        ledger += [value for _, value in other.add(Rows.unpack(*part.pack())).rows.ledger()]
    topic = publish(store, {})
    assert publish(other, {}) == topic
    now = NOW + max(later, 0)
    advance(store, now)
    assert publish(restored(Settings(), now, ledger), dict(topic)) == publish(store, dict(topic))


def test_a_long_run_with_tiny_pages_and_a_lost_partition(monkeypatch):
    monkeypatch.setattr(index, "PAGE_BITS", 5)
    chance, now, topic = random.Random(3), NOW, {}
    store, reference = Store(Settings(), now), Reference(Settings(), now)
    for _ in range(40):
        now += 9 * HOUR
        advance(store, now)
        reference.advance(now)
        batch = [
            Item(
                str(chance.randrange(400)),
                now - chance.randrange(2 * DAY),
                tuple(
                    f"E{chance.randrange(9)}{chance.choice('+-=')} {chance.randrange(20)}" for _ in range(3)
                ),
                source=str(chance.randrange(50)),
            )
            for _ in range(20)
        ]
        store.add(rows_of(*batch, arrival=now))
        for item in batch:
            reference.add(item)
        assert publish(store, topic) == reference.records()
    assert store.state.mentions.end < 1.3 * len(reference.rows)  # freed rows are used again

    store.drop([0], 2)
    advance(store, now + DAY)
    reference.advance(now + DAY)
    kept = {entity: record for entity, record in reference.records().items() if partition_of(entity, 2)}
    assert 0 < len(kept) == len(store) < 9
    assert publish(store, {}) == kept


@pytest.mark.parametrize("distinct", [1, 50, 1 << 40])
def test_the_index_agrees_with_a_dictionary(monkeypatch, distinct):
    monkeypatch.setattr(index, "PAGE_BITS", 6)
    keys = np.random.default_rng(0).integers(1, distinct + 1, 5000).astype(np.uint64)
    keys[:2] = 0
    table, model = index.Index(keys.take), {}
    for rows in np.array_split(np.arange(2, len(keys)), 20):
        assert table.claim(rows).tolist() == [model.setdefault(keys[row], row) for row in rows]
        table.remove(np.array([model.pop(key) for key in list(model)[1::3]], np.intp))
