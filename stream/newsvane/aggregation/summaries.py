"""Counters become entity records.

Busy entities are published again and again, so their JSON is put together from ready-made pieces, a column
at a time. That is several times faster than building objects to encode.
"""

from collections.abc import Iterator
from functools import cache
from operator import add

import msgspec
import numpy as np

from newsvane.aggregation.entities import Total, cumulative
from newsvane.aggregation.gate import VERDICTS, interval, verdicts
from newsvane.aggregation.records import EntityRecord, moment
from newsvane.aggregation.rows import SUBJECTIVITY_SCALE, Array
from newsvane.aggregation.state import State
from newsvane.settings import Settings

_AT_ONCE = 1 << 10  # entities whose counters fit in the processor's cache
_READY = 1000  # pieces are ready-made for whole numbers up to this size, and for thousandths
_POLARITIES = np.array([f',"polarity":"{verdict}"' for verdict in VERDICTS], object)
_DECODER = msgspec.json.Decoder(EntityRecord)


def entity_records(state: State, numbers: Array, settings: Settings) -> Iterator[EntityRecord]:
    return map(_DECODER.decode, encoded_records(state, numbers, settings))


def encoded_records(state: State, numbers: Array, settings: Settings) -> Iterator[bytes]:
    """The JSON of each entity's `EntityRecord`."""
    names = state.windows.names
    as_of = f',"as_of":{_json(moment(round(state.now * 1000)))},"windows":{{'
    for start in range(0, len(numbers), _AT_ONCE):
        some = numbers[start : start + _AT_ONCE]
        fields = [*_fields(state.entities.window_totals(some), settings), _languages(state, some)]
        columns: list[Array | str] = []
        for window, name in enumerate(names):
            columns.append(("}}," if window else as_of) + f'"{name}":{{')
            columns += [field[:, window] for field in fields]
        rests = _joined([*columns, "}}}}\n"], len(some)).encode().split(b"\n")
        yield from map(add, state.entities.opening.take(some).tolist(), rests)


def _fields(totals: Array, settings: Settings) -> Iterator[Array]:
    """The pieces of a `Window` up to its languages, each of shape (entities, windows)."""
    positive, negative, neutral = totals[Total.POSITIVE], totals[Total.NEGATIVE], totals[Total.NEUTRAL]
    low, high = interval(positive, negative)
    mentions = np.maximum(positive + negative + neutral, 1)
    yield from _counts(positive, negative, neutral)
    yield _whole(',"score":%d', positive - negative)
    yield _POLARITIES.take(verdicts(totals, settings))
    yield _share(',"interval":[%r', low)
    yield _share(",%r]", high)
    yield _share(',"subjectivity":%r', totals[Total.SUBJECTIVITY] / (mentions * SUBJECTIVITY_SCALE))
    yield _whole(',"articles":%d', totals[Total.ARTICLES])
    yield _whole(',"copies":%d', totals[Total.COPIES])
    yield _whole(',"sources":%d,"languages":{', totals[Total.SOURCES])


def _languages(state: State, numbers: Array) -> Array:
    """Shape (entities, windows): the counts of the languages that have any, in alphabetical order."""
    languages, windows = state.entities.languages, len(state.windows)
    order = np.argsort(languages)
    counts = state.entities.by_language.take(numbers, axis=0)  # entities, languages, rings, polarities
    entity, rank = np.einsum("elrp->el", counts)[:, order].nonzero()
    language = order.take(rank)
    counts = counts.reshape(-1, windows, 3).take(entity * counts.shape[1] + language, axis=0)
    counts = cumulative(counts).transpose(1, 0, 2).reshape(-1, 3)  # by window, entity and language
    used = (counts[:, 0] | counts[:, 1] | counts[:, 2]).nonzero()[0]
    window, pair = np.divmod(used, len(entity))
    cells = entity.take(pair) * windows + window
    is_first = np.diff(cells, prepend=-1) != 0
    names = [before + _json(name) + ":{" for name in languages for before in ("},", "}\n")]
    negative, neutral, positive = counts.take(used, axis=0).T
    columns = [
        np.array(names, object).take(2 * language.take(pair) + is_first),
        *_counts(positive, negative, neutral),
    ]
    texts = np.full(len(numbers) * windows, "", object)
    texts[cells[is_first]] = np.array((_joined([*columns], len(used)) + "}").split("\n")[1:], object)
    return texts.reshape(-1, windows)


def _counts(positive: Array, negative: Array, neutral: Array) -> Iterator[Array]:
    yield _whole('"positive":%d', positive)
    yield _whole(',"negative":%d', negative)
    yield _whole(',"neutral":%d', neutral)


def _whole(template: str, values: Array) -> Array:
    pieces: Array = _ready_made(template, 1).take(values + _READY, mode="clip")
    large = np.abs(values) > _READY
    if large.any():
        pieces[large] = np.array([template % value for value in values[large].tolist()], object)
    return pieces


def _share(template: str, values: Array) -> Array:
    pieces: Array = _ready_made(template, _READY).take(np.rint(values * _READY).astype(np.intp) + _READY)
    return pieces


@cache
def _ready_made(template: str, divisor: int) -> Array:
    return np.array([template % (value / divisor) for value in range(-_READY, _READY + 1)], object)


def _joined(columns: list[Array | str], rows: int) -> str:
    pieces: list[str] = [""] * (rows * len(columns))
    for place, column in enumerate(columns):
        pieces[place :: len(columns)] = [column] * rows if isinstance(column, str) else column.tolist()
    return "".join(pieces)


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
