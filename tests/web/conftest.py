import pytest
import pytest_asyncio
from playwright.async_api import async_playwright, expect

from newsvane.settings import Settings
from tests.programs import program

# Without them Chromium tries to reach its maker's servers.
FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
]
TERMS = {"en": "praised\t2\nfined\t-2\nsafe\t2\n", "de": "gelobt\t2\n", "ar": "فاشلة\t-2\n"}


@pytest.fixture
def options(tmp_path):
    """Small dictionaries of our own, so that these tests do not move with the shipped ones."""
    for language, terms in TERMS.items():
        folder = tmp_path / "lexicons" / language
        folder.mkdir(parents=True)
        (folder / "sentiment.tsv").write_text(f"term\tvalue\n{terms}", encoding="utf-8")
        (folder / "modifiers.tsv").write_text("term\tkind\nnot\tnegation\n", encoding="utf-8")
    names = tmp_path / "names.csv"
    names.write_text(
        "id,name,type\nnorvia,Norvia,organization\nsumex,Šumex,concept\nacme,Acme,organization\n", "utf-8"
    )
    return Settings(profile="paper", entities=str(names), lexicons=str(tmp_path / "lexicons"))


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    chromium = program("chromium", "chromium-browser", "google-chrome")
    expect.set_options(timeout=30_000)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        yield browser
        await browser.close()


@pytest_asyncio.fixture(loop_scope="module")
async def page(browser):
    """A page that must end with no script error, no breach of its policy and no outside request."""
    page, faults = await browser.new_page(), []
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
    page.on("request", lambda request: request.url.startswith("http://127.0.0.1:") or faults.append(request))
    yield page
    await page.close()
    assert faults == []
