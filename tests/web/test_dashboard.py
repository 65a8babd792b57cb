"""The dashboard in Chromium."""

import pytest
from msgspec.structs import replace
from playwright.async_api import expect

from tests.web.cluster import Cluster, article

pytestmark = pytest.mark.asyncio(loop_scope="module")
MARKUP = "<img src=x onerror=alert(1)>"


async def test_from_nothing_to_a_sentence_by_keyboard(page, options):
    async with Cluster(options) as cluster:
        await page.goto(cluster.url)
        await expect(page.get_by_text("No news yet")).to_be_visible()
        cluster.send(
            article("It rained 🌧🌧. So 🙂 Norvia is not safe.", url="https://one.example/1", title="Rain")
        )
        link = page.get_by_role("link", name="Norvia")
        await expect(link).to_be_visible()
        for _ in range(20):
            await page.keyboard.press("Tab")
            if await link.evaluate("link => link === document.activeElement"):
                break
        cluster.send(article("Acme was praised. Acme is safe."))
        await expect(page.get_by_role("link", name="Acme")).to_be_visible()
        await expect(link).to_be_focused()  # although the table was drawn again
        await page.keyboard.press("Enter")
        await expect(page.locator("mark.negative")).to_have_text("not safe")
        await expect(page.locator("blockquote b")).to_have_text("Norvia")
        await expect(page.get_by_role("link", name="Rain")).to_have_attribute("href", "https://one.example/1")


async def test_search_filters_and_pages(page, options):
    async with Cluster(options) as cluster:
        cluster.send(*(article(f"Šumex was fined {n}.", n, source="one.example") for n in range(25)))
        cluster.send(article("Šumex was praised. Acme too.", source="two.example"))
        await page.goto(cluster.url)
        await page.get_by_role("searchbox").fill("sum")
        await expect(page.locator("tbody a")).to_have_text(["Šumex"])
        await page.locator("tbody a").click()
        await page.get_by_role("button", name="Older").click()
        await expect(page.locator("blockquote")).to_have_count(6)
        await page.get_by_role("button", name="two.example").click()
        await expect(page.locator("blockquote")).to_have_text(["Šumex was praised."])
        await page.get_by_role("button", name="Negative").click()
        await expect(page.get_by_text("No such mentions")).to_be_visible()
        await page.go_back()
        await expect(page.get_by_role("searchbox")).to_have_value("sum")


async def test_article_text_and_links_stay_inert(page, options):
    async with Cluster(options) as cluster:
        target = {"start": 0, "end": len(MARKUP), "entity": f"/?#&%{MARKUP}"}
        fields = {"title": MARKUP, "source": MARKUP, "country": MARKUP, "url": "javascript:alert(1)"}
        cluster.send(article(f"{MARKUP} was fined", targets=[target], **fields))
        cluster.feeds = [{"feed": MARKUP, "title": MARKUP, "ok": False, "error": MARKUP}]
        await page.goto(cluster.url)
        await page.get_by_role("link", name=MARKUP).click()
        await expect(page.locator("blockquote")).to_have_text(f"{MARKUP} was fined")
        await expect(page.locator("main img, main a")).to_have_count(0)
        await page.get_by_role("link", name="Health").click()
        await expect(page.get_by_text("failing", exact=True)).to_be_visible()
        await expect(page.locator("main img, main a")).to_have_count(0)


async def test_on_a_phone_nothing_overflows_and_arabic_runs_right_to_left(page, options):
    await page.set_viewport_size({"width": 340, "height": 700})
    async with Cluster(options) as cluster:
        cluster.send(article("Norvia شركة فاشلة", language="ar", title="x" * 300, source="y" * 200))
        cluster.feeds = [{"feed": "https://one.example/" + "z" * 200, "ok": True}]
        views = {"": "tbody a", "health": "td .badge", "try": "textarea", "entity/norvia": "blockquote"}
        for view, content in views.items():
            await page.goto(f"{cluster.url}/#/{view}")
            await expect(page.locator(content)).to_be_visible()
            assert await page.evaluate("document.documentElement.scrollWidth") <= 340, view
        await expect(page.locator("blockquote")).to_have_css("direction", "rtl")


async def test_trying_a_text(page, options):
    async with Cluster(options) as cluster:
        await page.goto(f"{cluster.url}/#/try")
        await page.get_by_label("Language").select_option("en")
        for text, shown in {"Acme was praised.": "score +2", "3:1": "No entity", " ": "not scored"}.items():
            await page.get_by_label("Text", exact=True).fill(text)
            await page.get_by_role("button", name="Score").click()
            await expect(page.get_by_text(shown)).to_be_visible()


async def test_the_token_and_the_error_states(page, options):
    async with Cluster(replace(options, web_token="secret")) as cluster:
        await page.goto(f"{cluster.url}/#/entity/nobody")
        for token, shown in {"wrong": "That is not the token", "secret": "Nothing about this entity"}.items():
            await page.get_by_label("Token").fill(token)
            await page.keyboard.press("Enter")
            await expect(page.get_by_text(shown)).to_be_visible()
        await cluster.members[1].server.close()
        await page.get_by_role("link", name="Entities").click()
        await expect(page.get_by_role("status")).to_contain_text("Some entities are missing")
    await expect(page.get_by_role("status")).to_contain_text("does not answer")
