import asyncio
import gzip
import sqlite3
import threading
import time
from contextlib import aclosing, closing, suppress
from email.utils import formatdate

import pytest

from newsvane.errors import NewsvaneError
from newsvane.ingest import fetch
from newsvane.ingest.feed_lists import Feed
from newsvane.ingest.polling import Poller
from newsvane.ingest.source import MAX_DOCUMENT_BYTES
from newsvane.ingest.state import POLLS_PER_FULL_FETCH, StateStore, pause
from newsvane.settings import Settings
from tests.ingest.server import item, rss


class Runs:
    """Each call is a fresh poller on the same state file, as after a restart."""

    def __init__(self, path):
        self.path, self.titles, self.health, self.errors = path, [], [], []
        self.after_poll = lambda: None

    async def deliver(self, articles, health):
        self.after_poll()
        self.titles += [article.title for _, article in articles]
        self.health.append(health)

    async def __call__(self, *urls, follow=False, destination="kafka", **settings):
        with closing(StateStore(self.path, destination)) as store:
            poller = Poller(
                Settings(**settings), store, self.deliver, lambda _, e: self.errors.append(str(e))
            )
            async with aclosing(poller):
                await asyncio.wait_for(poller.run(map(Feed, urls), follow), 60)


@pytest.fixture
def poll(tmp_path):
    return Runs(tmp_path / "state" / "feeds.sqlite")


async def test_an_item_without_an_id_is_sent_once(site, poll):
    for items in (["A"], ["A"], ["B", "A"], ["C"], ["A", "C"]):
        await poll(site.serve("/feed", rss(*map(item, items))))
    assert poll.titles == ["A", "B", "C"]
    assert (poll.health[-1].articles, poll.health[-1].title, poll.health[-1].ok) == (3, "The Ledger", True)


async def test_a_rejected_item_is_tried_again_with_new_settings(site, poll):
    url = site.serve("/feed", rss(item("A"), item("B", pubDate="01/02/2024")))
    await poll(url)
    await poll(url, date_order="dmy")
    assert poll.titles == ["A", "B"] and "ambiguous" in poll.health[0].error
    assert [(health.ok, health.rejected) for health in poll.health] == [(True, 1), (True, 0)]


async def test_another_kafka_gets_everything(site, poll):
    url = site.serve("/feed", rss(item("A")))
    await poll(url)
    await poll(url, destination="another")
    assert poll.titles == ["A", "A"]


async def test_nothing_is_remembered_until_it_is_delivered(site, poll):
    def fail():
        raise NewsvaneError("Kafka is down")

    url = site.serve("/feed", (200, {"ETag": '"1"'}, rss(item("A"))))
    poll.after_poll = fail
    with pytest.raises(NewsvaneError, match="Kafka is down"):
        await poll(url)
    poll.after_poll = lambda: None
    await poll(url)
    assert poll.titles == ["A"] and "If-None-Match" not in site.asked("/feed")[1]


async def test_requests_are_conditional_with_an_occasional_full_fetch(site, poll):
    validators, titles = {"ETag": '"stuck"', "Last-Modified": formatdate(0)}, iter("AB")

    def stuck(request):
        return (
            (304, {}, b"") if request.headers["If-None-Match"] else (200, validators, rss(item(next(titles))))
        )

    for _ in range(POLLS_PER_FULL_FETCH + 1):
        await poll(site.serve("/feed", stuck))
    since = [headers["If-Modified-Since"] for headers in site.asked("/feed")]
    assert since == [None, *[formatdate(0)] * (POLLS_PER_FULL_FETCH - 1), None]
    assert (poll.titles, poll.errors) == (["A", "B"], [])


@pytest.mark.parametrize("spell", [str, lambda seconds: formatdate(time.time() + seconds, usegmt=True)])
async def test_retry_after_outlasts_a_restart(site, poll, spell):
    url = site.serve("/feed", (429, {"Retry-After": spell(7_200)}, b""))
    await poll(url)
    await poll(url)
    [health] = poll.health
    assert len(site.asked("/feed")) == 1 and poll.errors[1].startswith("not polled")
    assert (health.next_poll - health.last_poll).total_seconds() == pytest.approx(7_200, abs=100)


def test_pauses():
    assert [pause(300, failures, 0) for failures in (0, 1, 2, 10_000)] == [300, 600, 1_200, 21_600]
    assert [pause(300, 0, quiet) for quiet in (5, 10_000)] == [450, 900]


async def test_a_stalled_server_times_out_backs_off_and_recovers(site, poll):
    for _ in range(2):
        await poll(site.serve("/feed", site.stall), fetch_timeout_seconds=0.2)
    await poll(site.serve("/feed", rss(item("A"))))
    assert poll.errors == ["timed out after 0.2 s"] * 2
    assert [(h.ok, h.failures, round((h.next_poll - h.last_poll).total_seconds())) for h in poll.health] == [
        (False, 1, 600),
        (False, 2, 1_200),
        (True, 0, 300),
    ]


async def test_other_feeds_are_followed_while_one_stalls(site, poll):
    titles = iter("ABCDEFGH")
    urls = site.serve("/stalled", site.stall), site.serve("/live", lambda _: rss(item(next(titles))))
    options = {"poll_seconds": 0.05, "fetch_timeout_seconds": 600, "fetches_per_host": 1}
    following = asyncio.create_task(poll(*urls, follow=True, **options))
    poll.after_poll = lambda: len(poll.titles) == 2 and following.cancel()
    with suppress(asyncio.CancelledError):
        await following
    assert (poll.titles, poll.errors, len(site.asked("/stalled"))) == (["A", "B", "C"], [], 1)


async def test_the_limit_per_host(site, poll, monkeypatch):
    monkeypatch.setattr(fetch, "PLACE_SECONDS", 600)
    inside, most, three = set(), [], threading.Barrier(3)

    def crowded(request):
        inside.add(request)
        three.wait(30)
        most.append(len(inside))
        time.sleep(0.05)
        inside.remove(request)
        return rss()

    await poll(*(site.serve(f"/{n}", crowded) for n in range(9)), fetches_per_host=3)
    assert (max(most), poll.errors) == (3, [])


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        ((500, {}, b""), "HTTP 500"),
        (b"<html><body>Log in</body></html>", "not RSS"),
        (b"", "not RSS"),
        (b'{"items": [', "cannot parse"),
        ((200, {"Content-Length": 999}, b"<rss>"), "the request failed"),
        ((302, {"Location": "/bad"}, b""), "redirects"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(MAX_DOCUMENT_BYTES + 1))), "over 16 MB"),
        (rss(item("A") * 10_001), "over 10,000 items"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_broken_feed_names_its_fault_and_harms_no_other(site, poll, page, cause):
    await poll(site.serve("/bad", page), site.serve("/good", rss(item("A"))))
    [bad] = [health for health in poll.health if not health.ok]
    assert poll.titles == ["A"] and cause in bad.error and bad.last_success is None


async def test_secrets_are_sent_to_the_server_and_nowhere_else(site, poll):
    site.serve("/new", rss(item("A", link="/story")))
    url = site.serve("/feed", (301, {"Location": "/new"}, b"")).replace("//", "//ada:sesame@") + "?key=sesame"
    await poll(url)
    assert poll.titles == ["A"] and site.asked("/new")[0]["Authorization"] == "Basic YWRhOnNlc2FtZQ=="
    assert "sesame" not in str(poll.health) and b"sesame" not in poll.path.read_bytes()


async def test_state_of_another_version_is_refused(site, poll):
    await poll()
    with closing(sqlite3.connect(poll.path)) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(NewsvaneError, match="its version is 99"):
        await poll()
