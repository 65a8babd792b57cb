"""Full text, robots.txt and the guard. Every connection is to a loopback server of the test's own."""

import pytest

from newsvane.errors import NewsvaneError
from newsvane.ingest.guard import is_permitted, parse_networks
from tests.ingest.server import item, rss

STORY = (
    "The court found that Norvia had misled its customers for years, and ordered it to repay them in full."
)
PAGE = f"""<html><body><nav><a href="/">Home</a></nav><article><h1>Norvia loses</h1><p>{STORY}</p>
<p>The company said that it would appeal, and that its advisers had approved every one of the contracts.</p>
<p>Consumer groups welcomed the ruling as the largest of its kind in a decade.</p></article>
<footer>All rights reserved</footer></body></html>""".encode()
TRUSTING = {"full_text": True, "allowed_networks": "127.0.0.1"}


def teaser(site, link):
    return site.serve("/feed", rss(item("Norvia loses", "A teaser.", link=link)))


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1"),
        *(
            "192.0.0.100",
            "198.18.0.1",
            "224.0.0.1",
            "255.255.255.255",
            "::",
            "::1",
            "fe80::1%eth0",
            "fd00::1",
        ),
        *("fec0::1", "ff02::1", "::ffff:127.0.0.1", "::127.0.0.1", "64:ff9b::a00:1", "2002:a00:1::1"),
        *("2130706433", "127.1", "localhost", ""),
    ],
)
def test_the_predicate_refuses(address):
    assert not is_permitted(address)


def test_the_predicate_permits_public_and_allowed_addresses():
    assert all(map(is_permitted, ["11.0.0.1", "2a00::1", "::ffff:11.0.0.1", "64:ff9b::b00:1"]))
    allowed = parse_networks("10.1.0.0/16, fd00::/8")
    assert [is_permitted(host, allowed) for host in ("10.1.2.3", "fd00::1", "10.2.0.1")] == [
        True,
        True,
        False,
    ]
    with pytest.raises(NewsvaneError, match="--allowed-networks"):
        parse_networks("intranet")


def test_pages_are_fetched_only_on_request(read, site):
    url = teaser(site, site.serve("/story", PAGE))
    assert read(url, allowed_networks="127.0.0.1")[0][0].text == "A teaser." and not site.asked("/story")
    [article], _ = read(url, **TRUSTING)
    assert article.text.startswith(f"{STORY}\n\n") and "rights" not in article.text


@pytest.mark.parametrize("link", ["/story", "/moved"])
@pytest.mark.parametrize("robots", [b"User-agent: newsvane\nDisallow: /sto*", (503, {}, b"")])
def test_robots_txt_is_honoured(read, site, capsys, robots, link):
    site.pages |= {"/robots.txt": robots, "/story": PAGE, "/moved": (302, {"Location": "/story"}, b"")}
    [article], errors = read(teaser(site, link), **TRUSTING)
    assert (article.text, errors, site.asked("/story")) == ("A teaser.", [], [])
    assert "robots.txt" in capsys.readouterr().err


def test_a_long_crawl_delay_leaves_the_teasers(read, site):
    site.pages |= {"/robots.txt": b"User-agent: *\nCrawl-delay: 600", "/1": PAGE, "/2": PAGE}
    url = site.serve("/feed", rss(item("A", "A teaser.", link="/1"), item("B", "A teaser.", link="/2")))
    articles, _ = read(url, **TRUSTING)
    assert [a.text == "A teaser." for a in articles] == [False, True] and len(site.asked("/robots.txt")) == 1


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_link_reaches_no_private_address_not_even_the_feeds_own(read, site, capsys, host):
    [article], _ = read(teaser(site, site.serve("/story", PAGE).replace("127.0.0.1", host)), full_text=True)
    assert article.text == "A teaser." and [path for path, _ in site.requests] == ["/feed"]
    assert "is a private address" in capsys.readouterr().err


def test_a_feed_cannot_redirect_to_another_private_server(read, site, other_site):
    target = other_site.serve("/inner", rss(item("Inner")))
    url = site.serve("/feed", (302, {"Location": target}, b"")).replace("//", "//ada:sesame@")
    articles, [error] = read(url)
    assert not articles and not other_site.requests and "is a private address" in error
    assert read(url, allowed_networks="127.0.0.0/8")[0][0].title == "Inner"
    assert "Authorization" not in other_site.asked("/inner")[0]


def test_nothing_leads_to_a_local_file(read, site, tmp_path):
    (tmp_path / "page.html").write_bytes(PAGE)
    (tmp_path / "own.xml").write_bytes(rss(item("Local")))
    [article], _ = read(teaser(site, (tmp_path / "page.html").as_uri()), **TRUSTING)
    assert (article.text, article.url) == ("A teaser.", None)
    for page in [(302, {"Location": (tmp_path / "own.xml").as_uri()}, b""), bytes(tmp_path / "own.xml")]:
        articles, errors = read(site.serve("/feed", page))
        assert not articles and len(errors) == 1
