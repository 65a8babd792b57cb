"""Alerts: an entity's shortest window against its own baseline, the rest of the longest window."""

from typing import NamedTuple

import msgspec
import numpy as np
from xxhash import xxh3_64_hexdigest

from newsvane.aggregation.entities import TYPES, Total
from newsvane.aggregation.evidence import pointers
from newsvane.aggregation.gate import INSUFFICIENT, verdicts
from newsvane.aggregation.mentions import COPY, SCAN_ROWS
from newsvane.aggregation.records import SCHEMA, Alert, AlertKind, Period, moment
from newsvane.aggregation.rows import Array
from newsvane.aggregation.state import State
from newsvane.aggregation.windows import parse_duration
from newsvane.settings import Settings

STANDARD_ERRORS = 3.5  # every busy entity is tested all day, so 95% confidence would never be quiet
TONE_SHIFT = 0.3
VOLUME_FACTOR = 4  # above the swing between day and night
EVIDENCE = 10
KEPT_ALERTS = 200
_ROWS_PER_S = 4e6  # checks read the whole table, so a larger one is checked less often
_SUSPECTS_AT_ONCE = 100
_KINDS: tuple[AlertKind, ...] = ("polarity", "tone", "volume")
_HOUR = 3_600_000
_DECODER = msgspec.json.Decoder(Alert)


class _Coverage(NamedTuple):
    """A stretch of time, with one item per entity."""

    totals: Array
    mentions: Array
    tone: Array
    articles: Array  # without copies; mentions in one article are not independent, so this is the sample size
    hours: Array

    @classmethod
    def of(cls, totals: Array, hours: Array) -> "_Coverage":
        mentions = totals[: Total.COPIES].sum(axis=0)
        tone = (totals[Total.POSITIVE] - totals[Total.NEGATIVE]) / np.maximum(mentions, 1)
        articles = totals[Total.ARTICLES] * mentions / np.maximum(mentions + totals[Total.COPIES], 1)
        return cls(totals, mentions, tone, articles, hours)

    def period(self, index: int) -> Period:
        negative, neutral, positive = self.totals[: Total.COPIES, index].tolist()
        rate = float(self.articles[index] / self.hours[index])
        return Period(positive, negative, neutral, round(float(self.tone[index]), 3), round(rate, 3))


class _Turns(NamedTuple):
    """What the counters suggest, with one item per entity."""

    kind: Array  # 0 for nothing, else one more than the index into _KINDS
    sign: Array
    leaning: Array  # the polarity of the longest window, where it is firm
    recent: _Coverage
    baseline: _Coverage


class Alerts:
    def __init__(self, settings: Settings) -> None:
        self.latest: dict[str, Alert] = {}  # by entity, oldest first
        self._settings = settings
        self._cooldown = parse_duration(settings.alert_cooldown)
        self._balance = 0  # recent minus older mentions since the last check
        self._checked = 0.0

    def notice(self, state: State, entity: Array, article: Array) -> None:
        """See new mentions. Only recent ones can raise an alert, so old ones and a recovery are silent."""
        recent = entity[state.articles.place.take(article, axis=0)[:, 0] == 0]
        state.entities.fresh[recent] = True
        self._balance += 2 * len(recent) - len(entity)

    def restore(self, value: bytes) -> None:
        alert = _DECODER.decode(value)
        if alert.entity not in self.latest or self.latest[alert.entity].at < alert.at:
            self._remember(alert)

    def check(self, state: State) -> list[Alert]:
        entities = state.entities
        if state.now < self._checked + int(len(state.mentions) / _ROWS_PER_S):
            return []
        balance, self._balance, self._checked = self._balance, 0, state.now
        numbers = entities.fresh.nonzero()[0]
        if balance < 0 or not len(numbers):  # in a backfill, baselines are incomplete
            return []
        cooled = moment(round(state.now * 1000) - self._cooldown)
        while len(self.latest) > KEPT_ALERTS and (oldest := next(iter(self.latest.values()))).at <= cooled:
            del self.latest[oldest.entity]

        turns = self._turns(state, numbers)
        suspects = [
            index
            for index in turns.kind.nonzero()[0].tolist()
            if not (last := self.latest.get(entities.id[numbers[index]])) or last.at <= cooled
        ]
        suspects, postponed = suspects[:_SUSPECTS_AT_ONCE], suspects[_SUSPECTS_AT_ONCE:]
        settled = np.delete(np.arange(len(numbers)), postponed)
        entities.fresh[numbers[settled]] = False
        settled = settled[turns.leaning[settled] != 0]
        entities.leaning[numbers[settled]] = turns.leaning[settled]
        recent = _recent_mentions(state, numbers[suspects])
        alerts = (
            self._confirm(state, numbers[i], turns, i, rows) for i, rows in zip(suspects, recent, strict=True)
        )
        return [alert for alert in alerts if alert]

    def _confirm(self, state: State, number: int, turns: _Turns, index: int, rows: Array) -> Alert | None:
        """Raise an alert if enough independent articles bear out what the counters suggest."""
        kind, sign = _KINDS[turns.kind[index] - 1], int(turns.sign[index])
        evidence = _independent(state, rows, None if kind == "volume" else (sign, turns.baseline.tone[index]))
        if len(evidence) < self._settings.alert_articles * (2 if kind == "volume" else 1):
            return None
        entity, name, now = state.entities.id[number], state.entities.name[number], round(state.now * 1000)
        periods = turns.recent.period(index), turns.baseline.period(index)
        alert = Alert(
            SCHEMA,
            # Two workers that see the same turn give it the same id.
            xxh3_64_hexdigest(f"{entity}/{now // self._cooldown}".encode()),
            entity,
            name,
            TYPES[state.entities.type[number]],
            moment(now),
            kind,
            "up" if sign > 0 else "down",
            _summary(name, kind, sign, *periods),
            state.windows.names[0],
            *periods,
            len(evidence),
            pointers(state, evidence[:EVIDENCE]),
        )
        self._remember(alert)
        return alert

    def _remember(self, alert: Alert) -> None:
        self.latest.pop(alert.entity, None)
        self.latest[alert.entity] = alert

    def _turns(self, state: State, numbers: Array) -> _Turns:
        totals = state.entities.window_totals(numbers)
        whole, span = totals[..., -1], int(state.windows.spans[0])
        start = np.maximum(state.entities.since[numbers], state.windows.horizon(state.clock))
        recent = _Coverage.of(totals[..., 0], np.full(len(numbers), span / _HOUR))
        baseline = _Coverage.of(
            whole - recent.totals, np.maximum(state.now * 1000 - span - start, state.windows.tick) / _HOUR
        )

        enough = np.minimum(recent.articles, baseline.articles) >= self._settings.alert_articles
        shift = recent.tone - baseline.tone
        overall = _Coverage.of(whole, recent.hours)
        variance = 1 - whole[Total.NEUTRAL] / np.maximum(overall.mentions, 1) - overall.tone**2
        error = np.sqrt(
            variance * (1 / np.maximum(recent.articles, 1) + 1 / np.maximum(baseline.articles, 1))
        )
        shifted = enough & (np.abs(shift) >= np.maximum(TONE_SHIFT, STANDARD_ERRORS * error))

        expected = baseline.articles * recent.hours / baseline.hours
        # Twice the square root of a Poisson count has a standard error of one.
        excess = (
            2 * (np.sqrt(recent.articles) - np.sqrt(expected)) / np.sqrt(1 + recent.hours / baseline.hours)
        )
        surged = enough & (recent.articles >= VOLUME_FACTOR * expected) & (excess >= STANDARD_ERRORS)
        surged &= baseline.hours >= recent.hours  # a shorter baseline has no rate to speak of

        now, before, leaning = (self._lean(totals) for totals in (recent.totals, baseline.totals, whole))
        turned = shifted & (now == np.sign(shift)) & (now != before)
        # An entity that is too new for a baseline can still reverse. Under `paper` chance would do that too.
        leaning *= overall.tone**2 * overall.articles > 4 * variance
        reversed_ = (leaning * state.entities.leaning[numbers] < 0) & (leaning == now)
        kind = np.select([turned | reversed_, shifted, surged], [1, 2, 3], 0)
        sign = np.select([reversed_, shifted], [leaning, np.sign(shift)], 1)
        return _Turns(kind, sign, leaning, recent, baseline)

    def _lean(self, totals: Array) -> Array:
        verdict = verdicts(totals, self._settings)
        return np.where(verdict == INSUFFICIENT, 0, verdict - 1)


def _recent_mentions(state: State, numbers: Array) -> list[Array]:
    """The rows of each of these entities, which are in ascending order, in the shortest window."""
    if not len(numbers):
        return []
    mentions = state.mentions
    wanted = np.zeros(state.entities.end, bool)
    wanted[numbers] = True
    blocks = mentions.blocks(SCAN_ROWS)
    rows = np.concatenate(
        [wanted.take(mentions.entity[block]).nonzero()[0] + block.start for block in blocks]
    )
    rows = rows[state.articles.place[mentions.article.take(rows), 0] == 0]
    rows = rows[mentions.entity.take(rows).argsort()]
    return np.split(rows, mentions.entity.take(rows).searchsorted(numbers[1:]))


def _independent(state: State, rows: Array, beyond: tuple[int, float] | None) -> Array:
    """One mention from each article that is mostly its own words, newest first.

    `beyond` is a direction and a tone: only articles with a mention past that tone are wanted.
    """
    mentions = state.mentions
    article = mentions.article.take(rows)
    _, group = np.unique(state.articles.id.take(article), return_inverse=True)
    counts = mentions.roles.take(rows) & COPY == 0
    fit = counts & (np.bincount(group, np.where(counts, 1, -1)) > 0)[group]
    strength = np.abs(mentions.polarity.take(rows))
    if beyond:
        strength = beyond[0] * (mentions.polarity.take(rows) - beyond[1])
        fit &= strength > 0
    order = np.flatnonzero(fit)[np.argsort(-strength[fit], kind="stable")]
    chosen = order[np.unique(group[order], return_index=True)[1]]
    newest_first: Array = rows[chosen[np.lexsort((-state.articles.rank[article[chosen]], -strength[chosen]))]]
    return newest_first


def _summary(name: str, kind: AlertKind, sign: int, recent: Period, baseline: Period) -> str:
    if kind == "volume":
        rates = f"{baseline.articles_per_hour:,.1f} to {recent.articles_per_hour:,.1f}"
        return f"Coverage of {name} rose from {rates} articles an hour"
    if kind == "tone":
        tones = f"{baseline.tone:+.2f} to {recent.tone:+.2f}"
        return f"The tone on {name} {'rose' if sign > 0 else 'fell'} from {tones}"
    counts = f"{recent.positive} positive and {recent.negative} negative mentions"
    return f"{name} turned {'positive' if sign > 0 else 'negative'}, with {counts}"
