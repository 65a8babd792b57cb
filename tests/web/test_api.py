import asyncio
import io
from urllib.parse import quote

import aiohttp
import jsonschema
import pytest
from msgspec.structs import replace
from openapi_spec_validator import validate
from yarl import URL

from newsvane.aggregation.rows import partition_of
from newsvane.articles import MAX_RECORD_BYTES
from newsvane.errors import NewsvaneError
from newsvane.web import peers
from tests.web.cluster import Cluster, article

NEWS = [
    article("Norvia was fined.", id="1", source="one.example", country="AT", url="https://one.example/1"),
    article("Norvia was fined.", -0.01, id="2", source="two.example", country="AT"),
    article("It rained. Norvia is not safe.", 3, source="two.example"),
    article("Norvia wird gelobt.", 30, language="de", source="drei.example", country="DE"),
    article("Acme was praised. Šumex was fined. Acme is safe."),
]


@pytest.fixture
async def cluster(options):
    assert len({partition_of(entity, 3) for entity in ("norvia", "acme", "sumex")}) > 1
    async with Cluster(options) as cluster:
        cluster.send(*NEWS)
        yield cluster


async def ask(member, path, method="GET", **options):
    async with aiohttp.request(method, URL(member.url + path, encoded=True), **options) as response:
        return response.status, await response.json()


async def get(member, path):
    status, answer = await ask(member, path)
    assert status == 200, answer
    return answer


def elsewhere(cluster, entity):
    return cluster.members[partition_of(entity, 3) - 1]


@pytest.mark.parametrize(
    ("query", "total", "entities"),
    [
        ("", 3, ["norvia", "acme", "sumex"]),
        ("limit=1", 3, ["norvia"]),
        ("window=1h", 3, ["acme", "norvia", "sumex"]),
        ("order=positive", 1, ["acme"]),
        ("order=negative&window=24h", 2, ["norvia", "sumex"]),
        ("search=%20%C5%A1UM", 1, ["sumex"]),
        ("type=concept&search=", 1, ["sumex"]),
        ("search=nobody", 0, []),
    ],
)
async def test_every_worker_ranks_all_entities(cluster, query, total, entities):
    for member in cluster.members:
        answer = await get(member, f"/api/entities?{query}")
        assert [ranked["record"]["entity"] for ranked in answer["entities"]] == entities
        assert (answer["total"], answer["partial"]) == (total, False)


async def test_the_splits_and_the_trend_add_up_to_the_window(cluster):
    for name in ("1h", "24h", "7d"):
        detail = await get(elsewhere(cluster, "norvia"), f"/api/entities/norvia?window={name}")
        for parts in ("trend", "languages", "sources", "countries"):
            for polarity in ("positive", "negative", "neutral"):
                assert (
                    sum(part[polarity] for part in detail[parts])
                    == detail["record"]["windows"][name][polarity]
                )
    countries = {part["key"]: (part["negative"], part["copies"]) for part in detail["countries"]}
    assert countries == {"AT": (1, 1), "DE": (0, 0), None: (1, 0)}


@pytest.mark.parametrize(
    ("query", "total", "sentences"),
    [
        ("", 3, ["Norvia was fined.", "Norvia is not safe.", "Norvia wird gelobt."]),
        ("polarity=negative&offset=1&limit=1", 2, ["Norvia is not safe."]),
        ("window=1h", 1, ["Norvia was fined."]),
        ("language=de", 1, ["Norvia wird gelobt."]),
        ("source=two.example", 1, ["Norvia is not safe."]),
        ("country=AT&copies=true", 1, ["Norvia was fined."]),
        ("country=FR", 0, []),
    ],
)
async def test_the_mentions_behind_a_number(cluster, query, total, sentences):
    answer = await get(elsewhere(cluster, "norvia"), f"/api/entities/norvia/mentions?{query}")
    assert answer["total"] == total
    assert [evidence["quote"]["sentence"] for evidence in answer["mentions"]] == sentences


async def test_a_quote_from_an_endless_sentence_is_cut_around_its_mention(cluster):
    cluster.send(article("word " * 5000 + "Šumex praised " + "word " * 5000))
    [evidence] = (await get(cluster, "/api/entities/sumex/mentions?polarity=positive"))["mentions"]
    cited = evidence["quote"]
    assert len(cited["sentence"]) < 1300
    assert cited["sentence"][cited["mention"]["start"] - cited["sentence_start"] :].startswith(
        "Šumex praised"
    )


async def test_a_scored_article_that_is_gone_or_replaced_gives_no_quote(cluster):
    cluster.scored = {0: cluster.scored[4], 2: b"{"}
    answer = await get(cluster, "/api/entities/norvia/mentions")
    assert [evidence["quote"] for evidence in answer["mentions"]] == [None] * 3


@pytest.mark.parametrize("entity", ["a/b?c#d", "100% {x}", "a%2Fb", "россия+1"])
async def test_any_id_can_be_asked_for(cluster, entity):
    cluster.send(article("It was fined.", targets=[{"start": 0, "end": 2, "entity": entity}]))
    for member in cluster.members:
        assert (await get(member, f"/api/entities/{quote(entity, safe='')}"))["record"]["entity"] == entity


@pytest.mark.parametrize("fault", ["recovering", "gone", "frozen"])
async def test_an_answer_without_a_worker_says_that_it_is_partial(cluster, fault, monkeypatch):
    owner, other = cluster.members[partition_of("norvia", 3)], elsewhere(cluster, "norvia")
    monkeypatch.setattr(peers, "GATHER_TIMEOUT_S", 0.2)
    monkeypatch.setattr(peers, "OWNER_TIMEOUT_S", 0.2)
    connections = []
    async with await asyncio.start_server(lambda _, writer: connections.append(writer), "127.0.0.1") as mute:
        if fault == "recovering":
            owner.owned = set()
        elif fault == "gone":
            await owner.server.close()
        else:
            owner.url = f"http://127.0.0.1:{mute.sockets[0].getsockname()[1]}"
        ranking = await get(other, "/api/entities")
        status, answer = await ask(other, "/api/entities/norvia")
        for connection in connections:
            connection.close()
    assert ranking["partial"]
    assert "norvia" not in [ranked["record"]["entity"] for ranked in ranking["entities"]]
    assert (status, answer["partial"]) == (503, True)


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/api/entities/nobody", 404, "no mentions"),
        ("/api/entities/nobody/mentions", 404, "no mentions"),
        ("/api/entities/norvia?window=2h", 400, "1h, 24h, 7d"),
        ("/api/entities?limit=100000", 400, "limit"),
        ("/api/entities?order=best", 400, "order"),
        ("/api/entities?serach=x", 400, "serach"),
        ("/api/score", 405, "Not Allowed"),
    ],
)
async def test_a_bad_request_is_told_its_cause(cluster, path, status, cause):
    for member in cluster.members:
        given, answer = await ask(member, path)
        assert given == status
        assert cause in answer["error"]


async def test_a_posted_text_is_scored_as_the_library_scores_it_and_not_stored(cluster):
    text = "The bank Norvia was praised by all of its customers this week."
    _, plain = await ask(cluster, "/api/score", "POST", data=text)
    _, [listed] = await ask(cluster, "/api/score", "POST", json=[{"text": text}])
    assert plain == listed
    assert plain["mentions"][0]["score"] == cluster.analyzer.analyze(text).mentions[0].score == 2
    assert (await get(cluster, "/api/entities/norvia/mentions"))["total"] == 3


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"{", 400, "JSON"),
        (b"[" * 100_000, 400, "JSON"),
        (b'{"text": ""}', 422, "neither"),
        (b'[{"text": "a", "language": "en"}, {"text": "a", "language": "ja"}]', 422, "article 2"),
        (b"[" + b"1," * 1000 + b"1]", 413, "1,000"),
        (b" " * (MAX_RECORD_BYTES + 1), 413, "size"),
    ],
    ids=range(6),
)
async def test_a_bad_text_is_refused(cluster, body, status, cause):
    given, answer = await ask(cluster, "/api/score", "POST", data=io.BytesIO(body))
    assert given == status
    assert cause in answer["error"]


async def test_without_a_token_only_local_names_and_pages_are_served(cluster):
    for headers in (
        {"Host": "news.example"},
        {"Host": "localhost.example:80"},
        {"Origin": "http://news.example"},
    ):
        assert (await ask(cluster, "/api/status", headers=headers))[0] == 403
    for headers in ({"Host": "localhost:1"}, {"Host": "[::1]:1"}, {"Origin": cluster.url}):
        assert (await ask(cluster, "/api/status", headers=headers))[0] == 200


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "news.example"])
def test_binding_elsewhere_needs_a_token(options, host):
    with pytest.raises(NewsvaneError, match="NEWSVANE_WEB_TOKEN"):
        Cluster(replace(options, web_host=host))


async def test_a_token_guards_the_api_and_workers_use_it_among_themselves(options):
    async with Cluster(replace(options, web_token="secret")) as cluster:
        for given in ("", "Bearer wrong", "Bearer sécret", "secret"):
            assert (await ask(cluster, "/api/status", headers={"Authorization": given}))[0] == 401
        headers = {"Authorization": "Bearer secret", "Host": "news.example"}
        status, answer = await ask(cluster, "/api/status", headers=headers)
        assert (status, answer["partial"], len(answer["workers"])) == (200, False, 3)


async def test_the_answers_fit_the_openapi_description(cluster):
    cluster.send(*(article(f"Acme was praised {n} times.", 5 + n) for n in range(30)))
    cluster.send(*(article(f"Acme was fined {n} times.") for n in range(40)))
    assert [alert for member in cluster.members for alert in member.store.alerts()]
    description = await get(cluster, "/openapi.json")
    validate(description)
    for path, operations in description["paths"].items():
        [(method, operation)] = operations.items()
        body = NEWS[0] if method == "post" else None
        status, answer = await ask(cluster, path.replace("{id}", "acme"), method, json=body)
        schema = operation["responses"][str(status)]["content"]["application/json"]["schema"]
        jsonschema.validate(answer, schema | {"components": description["components"]})
    for member in cluster.members:
        assert [alert["entity"] for alert in (await get(member, "/api/alerts"))["alerts"]] == ["acme"]
