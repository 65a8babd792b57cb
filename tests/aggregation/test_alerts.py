import json
import random

import pytest

from newsvane.aggregation.store import Store
from newsvane.settings import Settings
from tests.aggregation.news import DAY, HOUR, MINUTE, NOW, Item, advance, rows_of


class Desk:
    """A store that is checked for alerts after every delivery, as a worker would."""

    def __init__(self, now=NOW, **options):
        self.store, self.now = Store(Settings(**options), now), now
        self.alerts, self.ledger, self.sent = [], [], 0

    def article(self, signs, time=None):
        self.sent += 1
        body = tuple(f"Norvia{sign} {self.sent} {n}" for n, sign in enumerate(signs))
        return Item(str(self.sent), time or self.now, body, source=f"{self.sent % 7}.example")

    def deliver(self, *items, after=MINUTE, live=True):
        if items:
            new = self.store.add(rows_of(*items, arrival=self.now)).rows
            self.ledger += [value for _, value in new.ledger()]
        self.now += after
        advance(self.store, self.now)
        self.alerts += [json.loads(value) for _, value in self.store.alerts(live)]

    def history(self, signs="++=+=", articles=60):
        times = (self.now - 2 * HOUR - n * 2 * DAY / articles for n in range(articles))
        self.deliver(*(self.article(signs[n % len(signs)], time) for n, time in enumerate(times)))
        return self

    def burst(self, sign, articles):
        for _ in range(articles):
            self.deliver(self.article(sign))

    def restart(self):
        self.store = Store(self.store.settings, self.now)
        for value in self.ledger:
            self.store.restore(value)
        for alert in self.alerts:
            self.store.restore_alert(json.dumps(alert).encode())


@pytest.mark.parametrize("profile", ["news", "paper"])
def test_a_planted_turn_raises_one_alert(profile):
    desk = Desk(profile=profile).history()
    desk.burst("-", 100)
    [alert] = desk.alerts
    assert (alert["entity"], alert["kind"], alert["direction"]) == ("norvia", "polarity", "down")
    assert alert["recent"]["tone"] == -1
    assert alert["baseline"]["tone"] == 0.6
    assert alert["independent_articles"] == len(alert["evidence"]) >= 4
    assert {pointer["polarity"] for pointer in alert["evidence"]} == {"negative"}


def test_praise_that_dries_up_is_a_turn_in_tone():
    desk = Desk().history("+")
    desk.burst("=", 6)
    assert [(alert["kind"], alert["direction"]) for alert in desk.alerts] == [("tone", "down")]


def test_a_surge_in_the_usual_tone_is_an_alert_on_volume():
    desk = Desk().history("=")
    desk.burst("=", 30)
    assert [(alert["kind"], alert["direction"]) for alert in desk.alerts] == [("volume", "up")]


def test_an_entity_too_new_for_a_baseline_can_reverse():
    desk = Desk()
    desk.burst("+", 8)
    assert desk.alerts == []
    desk.burst("-", 30)
    assert [(alert["kind"], alert["direction"]) for alert in desk.alerts] == [("polarity", "down")]


@pytest.mark.parametrize(("profile", "signs"), [("news", "+-=="), ("paper", "+-=="), ("news", "+---======")])
def test_steady_coverage_raises_none(profile, signs):
    desk, chance = Desk(profile=profile), random.Random(1)
    for _ in range(300):
        articles = (
            desk.article(chance.choices(signs, k=chance.randint(1, 4))) for _ in range(chance.randint(0, 5))
        )
        desk.deliver(*articles, after=10 * MINUTE)
    assert desk.alerts == []


def test_busy_coverage_raises_none_while_its_baseline_forms():
    desk = Desk()
    desk.burst("=", 150)
    assert desk.alerts == []


@pytest.mark.parametrize("own_headline", [False, True])
def test_ten_wire_copies_raise_none(own_headline):
    desk = Desk().history()
    story = desk.article("---")
    for n in range(10):
        desk.deliver(story._replace(id=f"copy {n}", source=str(n), title=f"Norvia- {n * own_headline}"))
    assert desk.alerts == []


def test_one_long_article_raises_none():
    desk = Desk().history()
    desk.deliver(desk.article("-" * 50), *(desk.article("+") for _ in range(5)))
    assert desk.alerts == []


def test_a_turn_in_a_backfill_raises_none():
    desk = Desk().history()
    for n in range(40):
        desk.deliver(desk.article("-", NOW - 3 * HOUR + n * MINUTE))
    assert desk.alerts == []


def test_a_backlog_postpones_an_alert_and_a_recovery_raises_none():
    desk = Desk().history()
    desk.deliver(*(desk.article("-") for _ in range(10)), live=False)
    assert desk.alerts == []
    desk.deliver()
    assert len(desk.alerts) == 1
    desk.alerts.clear()
    desk.restart()
    desk.deliver()
    assert desk.alerts == []


def test_the_cool_down_survives_a_restart_and_then_ends():
    desk = Desk().history(articles=300)
    desk.burst("-", 10)
    desk.restart()
    desk.burst("-", 10)
    assert len(desk.alerts) == 1
    desk.deliver(after=6 * HOUR)
    desk.burst("-", 10)
    assert len({alert["id"] for alert in desk.alerts}) == len(desk.alerts) == 2


def test_two_workers_give_one_turn_the_same_id():
    desks = [Desk(now).history() for now in (NOW, NOW + 7)]
    for desk in desks:
        desk.burst("-", 10)
    assert desks[0].alerts[0]["id"] == desks[1].alerts[0]["id"]
