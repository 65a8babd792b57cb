"""Counters become entity records."""

from collections.abc import Iterator
from itertools import repeat

import numpy as np

from newsvane.aggregation.entities import TYPES, Total, cumulative
from newsvane.aggregation.gate import VERDICTS, interval, verdicts
from newsvane.aggregation.records import SCHEMA, Counts, EntityRecord, Window, moment
from newsvane.aggregation.rows import SUBJECTIVITY_SCALE, Array
from newsvane.aggregation.state import State
from newsvane.settings import Settings

_TYPES = np.array(TYPES, object)
_AT_ONCE = 1 << 10  # entities whose counters fit in the processor's cache


def entity_records(state: State, numbers: Array, settings: Settings) -> Iterator[EntityRecord]:
    for start in range(0, len(numbers), _AT_ONCE):
        yield from _records(state, numbers[start : start + _AT_ONCE], settings)


def _records(state: State, numbers: Array, settings: Settings) -> Iterator[EntityRecord]:
    entities, names = state.entities, state.windows.names
    totals = entities.window_totals(numbers).reshape(len(Total), -1)  # one column per entity and window
    positive, negative, neutral = totals[Total.POSITIVE], totals[Total.NEGATIVE], totals[Total.NEUTRAL]
    mentions = np.maximum(positive + negative + neutral, 1)
    windows = map(
        Window,
        positive.tolist(),
        negative.tolist(),
        neutral.tolist(),
        (positive - negative).tolist(),
        VERDICTS.take(verdicts(totals, settings)).tolist(),
        zip(*(bound.round(3).tolist() for bound in interval(positive, negative)), strict=True),
        (totals[Total.SUBJECTIVITY] / (mentions * SUBJECTIVITY_SCALE)).round(3).tolist(),
        totals[Total.ARTICLES].tolist(),
        totals[Total.COPIES].tolist(),
        totals[Total.SOURCES].tolist(),
        _languages(state, numbers),
    )
    return map(
        EntityRecord,
        repeat(SCHEMA),
        entities.id.take(numbers).tolist(),
        entities.name.take(numbers).tolist(),
        _TYPES.take(entities.type.take(numbers)).tolist(),
        repeat(moment(round(state.now * 1000))),
        # Each zip stops at the last name, having taken one entity's windows.
        map(dict, map(zip, repeat(names), repeat(windows))),
    )


def _languages(state: State, numbers: Array) -> list[dict[str, Counts]]:
    """For each entity and window, the languages that have mentions, in alphabetical order."""
    names, windows = np.array(state.entities.languages, object), len(state.windows)
    order = names.argsort()
    counts = state.entities.by_language.take(numbers, axis=0)  # entities, languages, rings, polarities
    entity, rank = np.einsum("elrp->el", counts)[:, order].nonzero()
    language = order.take(rank)
    counts = cumulative(counts[entity, language]).reshape(-1, 3)
    used = (counts[:, 0] | counts[:, 1] | counts[:, 2]).nonzero()[0]
    pair, window = np.divmod(used, windows)
    negative, neutral, positive = counts.take(used, axis=0).T.tolist()
    languages: list[dict[str, Counts]] = [{} for _ in range(len(numbers) * windows)]
    for cell, name, value in zip(
        (entity.take(pair) * windows + window).tolist(),
        names.take(language.take(pair)).tolist(),
        map(Counts, positive, negative, neutral),
        strict=True,
    ):
        languages[cell][name] = value
    return languages
