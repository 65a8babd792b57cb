"""Two real workers and the real poller, on a real Kafka."""

import json
import subprocess
from asyncio import to_thread
from pathlib import Path

import jsonschema
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from msgspec.structs import replace
from playwright.async_api import expect

from newsvane.cli.up import environment
from newsvane.processes import Child
from newsvane.web.schemas import schemas
from tests.pipeline.harness import NEWSVANE, Stream, wait_until
from tests.web.cluster import article

SCHEMAS = Path(__file__).parents[2] / "docs" / "schemas"
ITEM = """<item><title>{0} in the news</title><link>https://paper.example/{0}</link>
<description>The regulator says that {0} is not safe for the people of the town.</description></item>"""


def published(topic):
    return json.loads((SCHEMAS / f"{topic}.json").read_text(encoding="utf-8"))


def test_the_published_schemas_are_those_of_the_record_types():
    assert {path.stem: published(path.stem) for path in SCHEMAS.iterdir()} == json.loads(
        json.dumps(schemas())
    )


@pytest.mark.parametrize("record", [{}, {"title": " "}, {"text": 1}, {"text": "a", "published": []}])
def test_the_schema_of_articles_refuses_bad_ones(record):
    assert not jsonschema.Draft202012Validator(published("articles")).is_valid(record)


@pytest.fixture
def stream(kafka_settings, options, tmp_path):
    shared = {name: getattr(options, name) for name in ("profile", "entities", "lexicons")}
    with Stream(replace(kafka_settings, poll_seconds=0.5, **shared), tmp_path) as stream:
        stream.wait_shared(stream.start_worker(), stream.start_worker())
        yield stream


@pytest.mark.asyncio(loop_scope="module")
async def test_a_new_feed_item_becomes_a_highlighted_sentence_and_every_record_fits_its_schema(stream, page):
    names = ["Acme"]

    async def feed(_):
        items = "".join(map(ITEM.format, names))
        channel = f"<title>The Paper</title><language>en</language>{items}"
        return web.Response(
            text=f'<rss version="2.0"><channel>{channel}</channel></rss>', content_type="text/xml"
        )

    app = web.Application()
    app.router.add_get("/rss", feed)
    async with TestServer(app, host="127.0.0.1") as server:
        command = [*NEWSVANE, "feed", "--follow", str(server.make_url("/rss"))]
        poller = Child(command, env=environment(stream.settings), stdout=subprocess.DEVNULL)
        try:
            await page.goto(stream.workers[0].url)
            await expect(page.get_by_role("link", name="Acme")).to_be_visible()
            names.append("Norvia")
            await page.get_by_role("link", name="Norvia").click()
            await expect(page.locator("mark.negative")).to_have_text("not safe")
            await page.goto(f"{stream.workers[1].url}/#/entity/norvia")  # one of the two has to ask the other
            await expect(page.locator("mark.negative")).to_have_text("not safe")
            await expect(page.locator("main a").first).to_have_attribute(
                "href", "https://paper.example/Norvia"
            )
            await page.get_by_role("link", name="Health").click()
            await expect(page.get_by_text("on 2 workers")).to_be_visible()
            await expect(page.get_by_role("row", name="The Paper")).to_contain_text("working")
        finally:
            await to_thread(poller.stop)
    await to_thread(check_schemas, stream)


def check_schemas(stream):
    stream.send(article(f"Šumex was praised {n} times.", 5 + n) for n in range(30))
    stream.drain()
    stream.send([*(article(f"Šumex was fined {n} times.") for n in range(10)), {"text": ""}])
    wait_until(lambda: stream.values(stream.topics.alerts), "an alert", interval_s=0.5)
    for topic in schemas():
        records = [
            record for record in stream.values(getattr(stream.topics, topic)) if record != {"text": ""}
        ]
        validator = jsonschema.Draft202012Validator(published(topic))
        assert records, topic
        for record in records:
            validator.validate(record)
    assert [alert["entity"] for alert in stream.values(stream.topics.alerts)] == ["sumex"]
