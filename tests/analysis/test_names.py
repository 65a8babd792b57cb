import csv
import json
import re

import pytest

from newsvane import Analyzer
from newsvane.cli import main
from newsvane.lexicon.tables import SHIPPED


@pytest.fixture(scope="module")
def found():
    analyzer = Analyzer()

    def find(language, text):
        return [(m.text, m.entity) for m in analyzer.analyze({"text": text, "language": language}).mentions]

    return find


def test_the_shipped_lists_are_large_and_their_ids_unique():
    lists = {
        path.stem: list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))
        for path in SHIPPED.glob("entities/*.csv")
    }
    rows = [row for rows in lists.values() for row in rows]
    assert len(lists["people"]) + len(lists["organizations"]) >= 1000
    assert len(lists["countries"]) >= 195
    assert len({row["id"] for row in rows}) == len(rows)
    items = [row["wikidata"] for row in rows if row["wikidata"]]
    assert len(set(items)) == len(items)
    assert all(re.fullmatch(r"Q\d+", item) for item in items)


@pytest.mark.parametrize(
    ("language", "text", "entity"),
    [
        ("cs", "Včera přijela Merkelová.", "angela-merkel"),
        ("ru", "Вчера приехала Меркель.", "angela-merkel"),
        ("ar", "وصلت ميركل أمس.", "angela-merkel"),
        ("de", "Gestern kam Wladimir Putin.", "vladimir-putin"),
        ("hu", "Tegnap Orbán Viktorral beszélt.", "viktor-orban"),
        ("cs", "Jde o rozpočet Evropské unie.", "european-union"),
        ("ru", "Он живет в Соединенных Штатах.", "united-states"),
    ],
)
def test_one_id_in_every_language_and_case(found, language, text, entity):
    assert [key for _, key in found(language, text)] == [entity]


@pytest.mark.parametrize(
    ("language", "text", "names"),
    [
        ("en", "It was sold to Kavita Oltvane last year.", ["Kavita Oltvane"]),
        ("en", "They thanked Mr. Brown and Zentrix Inc. for it.", ["Brown", "Zentrix Inc"]),
        ("en", "In 1950, Oltvane left the town with his brother.", ["Oltvane"]),
        ("en", "They met Michael Jordan in Jordan.", ["Michael Jordan", "Jordan"]),
        ("en", "They flew from Buenos Aires to New Mexico and saw Trump Tower.", []),
        ("en", "It ended the Kim-Trump talks.", ["Trump"]),
        ("de", "Gestern gab Peter Oltvane Geld für eine Menge von Koffein aus.", ["Peter Oltvane"]),
        ("ru", "Гол забил игрок «Вымпела» Санджит Олтвейн.", ["Санджит Олтвейн"]),
        ("ru", "Помогли г-жа Олтвейн и 40-летний Веннер.", ["Олтвейн", "Веннер"]),
        ("ru", "Двухметровый обгонял вирус Эбола у пляжа Бикон Бич.", []),
        ("ar", "وقال إن الإجابة عند مايكل أولتفين.", ["مايكل أولتفين"]),
    ],
)
def test_unlisted_names(found, language, text, names):
    assert [name.rstrip(".") for name, _ in found(language, text)] == names


@pytest.mark.parametrize(
    ("language", "text", "entity", "count"),
    [
        ("en", "Anna Oltvane-Prell won. They cheered Oltvane-Prell.", "anna-oltvane-prell", 2),
        ("en", "Peter van Oltvane won. Van Oltvane was glad.", "peter-van-oltvane", 2),
        ("en", "The Zentrix Water Agency (ZWA) met. The ZWA agreed.", "zentrix-water-agency", 2),
        ("hu", "Tegnap Oltványi Péter nyert. Ma Oltványinak gratuláltak.", "oltványi-péter", 2),
        ("cs", "Mluvili s Janem Novákem. Potom Novák odešel.", "jan-novák", 2),
        ("ru", "Он писал Сергею Кубасову. Вчера Сергей Кубасов ответил.", "сергей-кубасов", 2),
        ("ru", "Это книга Анны Петровой.", "анна-петрова", 1),
    ],
)
def test_the_forms_of_an_unlisted_name_are_one_entity(found, language, text, entity, count):
    assert [key for _, key in found(language, text)] == [entity] * count


@pytest.mark.parametrize(
    ("language", "text", "entities"),
    [
        ("fr", "M. Macron a vu M. Poutine.", ["emmanuel-macron", "vladimir-putin"]),
        ("fr", "Paul Oltvane est là. Ils ont vu M. Oltvane.", ["paul-oltvane"] * 2),
        ("fr", "Ils ont vu J. M. Oltvane.", ["j-m-oltvane"]),
        (
            "ru",
            "Это сказали В.В. Путин и А. Меркель, но не Б. Путин.",
            ["vladimir-putin", "angela-merkel", "б-путин"],
        ),
        ("ru", "Иван Олтвейн приехал. Все ждали И. Олтвейна.", ["иван-олтвейн"] * 2),
        ("en", "Anna Oltvane came. A. Oltvane left. Then Oltvane slept.", ["anna-oltvane"] * 3),
        ("en", "Anna Oltvane came. B. Oltvane left.", ["anna-oltvane", "b-oltvane"]),
        ("en", "They met Vladimir V. Putin and Anna V. Putin.", ["vladimir-putin", "anna-v-putin"]),
        ("ru", "Все ждали Владимира Владимировича Путина.", ["vladimir-putin"]),
        ("en", "Donald Trump Jr. and Barack Obama Jr said no.", ["donald-trump-jr", "barack-obama"]),
        ("pt", "O Irão e o Irã.", ["iran"] * 2),
        ("en", "They met Kim Jong-un and Kim Jong-il.", ["kim-jong-un", "kim-jong-il"]),
        ("en", "Minister Lee Sang-hyun met the Anna Berg-led group.", ["lee-sang-hyun", "anna-berg"]),
    ],
)
def test_initials_and_hyphens_do_not_split_an_entity(found, language, text, entities):
    assert [key for _, key in found(language, text)] == entities


def test_a_shared_surname_is_settled_by_the_article_or_left_out(found):
    assert found("en", "They quoted Kaczyński.") == []
    assert {key for _, key in found("en", "Lech Kaczyński spoke. They quoted Kaczyński.")} == {
        "lech-kaczynski"
    }


ITEM = "http://www.wikidata.org/entity/Q7"
NAMES = [("en", "Nora Oltvane"), ("ru", "Нора Олтвейн")]
BINDINGS = [
    {"item": {"value": ITEM}, "type": {"value": "person"}, "name": {"value": name, "xml:lang": language}}
    for language, name in NAMES
]


@pytest.mark.parametrize(
    "result",
    [
        "item,type,language,name\r\n" + "".join(f"{ITEM},person,{code},{name}\r\n" for code, name in NAMES),
        "?item\t?type\t?name\n" + "".join(f'<{ITEM}>\t"person"\t"{name}"@{code}\n' for code, name in NAMES),
        json.dumps(
            [{"item": ITEM, "type": "person", "language": code, "name": name} for code, name in NAMES]
        ),
        json.dumps({"head": {}, "results": {"bindings": BINDINGS}}),
    ],
)
def test_every_form_of_a_query_result_gives_the_same_list(tmp_path, result):
    source, target = tmp_path / "query", tmp_path / "entities.csv"
    source.write_text(result, encoding="utf-8")
    assert main(["lexicon", "import-wikidata", str(source), str(target)]) == 0
    assert target.read_text(encoding="utf-8").splitlines() == [
        "id,name,type,aliases,aliases_ru,wikidata",
        "Q7,Nora Oltvane,person,,Нора Олтвейн,Q7",
    ]


def imported(folder, rows):
    (folder / "query").write_text("item,type,language,name\n" + "".join(f"{row}\n" for row in rows))
    assert main(["lexicon", "import-wikidata", str(folder / "query"), str(folder / "list.csv")]) == 0
    analyzer = Analyzer(entities=folder / "list.csv")

    def named(text, language="en"):
        return [(m.text, m.entity) for m in analyzer.analyze({"text": text, "language": language}).mentions]

    return named


def test_imported_codes_and_plain_words_name_nobody(tmp_path):
    named = imported(
        tmp_path,
        [
            *(f"Q1,country,en,{name}" for name in ("to", "TO", "TON", "Zelvania")),
            *(f"Q2,organization,en,{name}" for name in ("Council", "the City", "98", "ZCC", "Zelv Council")),
            *("Q2,organization,de,Rat", "Q3,organization,en,shell", "Q3,organization,en,SH"),
        ],
    )
    assert named("TO the City they took 98 TON of shell to sell, and the Council met.") == []
    assert named("Der Rat tagt.", "de") == []
    assert named("ZCC left Zelvania for Shell.") == [("ZCC", "Q2"), ("Zelvania", "Q1"), ("Shell", "Q3")]


def test_an_imported_item_replaces_the_shipped_entity_with_its_wikidata_id_and_no_other(tmp_path):
    named = imported(
        tmp_path,
        ["Q7318,country,en,Germany", "Q7318,country,en,Nazi Germany", "Q183,country,de,BR Deutschland"],
    )
    assert named("Germany is not Nazi Germany.") == [("Germany", "Q183"), ("Nazi Germany", "Q7318")]
    assert named("Это Германия.", "ru") == [("Германия", "Q183")]


@pytest.mark.parametrize("row", ["BRD,q183", "BRD,https://www.wikidata.org/wiki/Q183", "Germany,n/a"])
def test_a_wikidata_cell_is_read_as_people_fill_it_in(tmp_path, row):
    (tmp_path / "list.csv").write_text(f"id,name,Wikidata\nmine,{row}\n")
    (mention,) = Analyzer(entities=tmp_path / "list.csv", language="ru").analyze("Это Германия.").mentions
    assert mention.entity == "mine"


@pytest.mark.parametrize(
    ("result", "message"),
    [
        ("item,itemLabel\nQ7,Nora\n", "--type"),
        ("item,name\nseven,Nora\n", "not a Wikidata id"),
        ('[{"it', "whole"),
    ],
)
def test_a_bad_query_result_is_named_and_writes_nothing(tmp_path, capsys, result, message):
    (tmp_path / "query").write_text(result)
    assert main(["lexicon", "import-wikidata", str(tmp_path / "query"), str(tmp_path / "out.csv")]) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out.csv").exists()


def test_names_are_measured_by_overlapping_span(tmp_path, capsys):
    tagged = (
        "Angela O|Merkel B-PER|met O|Putin O|and O|the O|zork B-PER|and O|the O|blip B-PER|at O|NATO B-ORG"
    )
    iob2, articles = tmp_path / "news.en.iob2", tmp_path / "news.en.jsonl"
    iob2.write_text(f"#\xa0newdoc|{tagged}".replace("|", "\n"))
    articles.write_text(json.dumps({"text": "Putin left.", "gold": [{"start": 0, "end": 5, "type": "PER"}]}))
    assert main(["evaluate", "names", str(iob2), str(articles)]) == 0
    rows = map(json.loads, capsys.readouterr().out.splitlines())
    assert [(row["precision"], row["recall"]) for row in rows] == [(0.5, 0.3333), (1, 1), (1, 1), (0, 0)]
