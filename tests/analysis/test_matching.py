import unicodedata

import pytest

from newsvane import Analyzer, NewsvaneError


def spans(record):
    return [(mention.text, mention.start, mention.end) for mention in record.mentions]


@pytest.mark.parametrize(
    ("language", "names", "text", "expected"),
    [
        ("tr", ["Norvia"], "İzmir’de Norvia büyüdü", [("Norvia", 9, 15)]),
        ("tr", ["İzmir"], "İZMİR kazandı", [("İZMİR", 0, 5)]),
        ("cs", ["Šumex"], "S\u030cumex roste", [("S\u030cumex", 0, 6)]),
        ("cs", ["S\u030cumex"], "Šumex roste", [("Šumex", 0, 5)]),
        ("cs", ["Šumex"], "Sumex roste", []),
        ("cs", ["Šumex"], "Mluvčí Šumexu", [("Šumexu", 7, 13)]),
        ("fr", ["Bern"], "Berné a perdu", []),
        ("fr", ["Bern"], "Berne\u0301 a perdu", []),
        ("ru", ["Мир"], "Мировой рынок", []),
        ("ru", ["Норвия"], "о Норви\u0301и", [("Норви\u0301и", 2, 9)]),
        ("ro", ["Țesătura"], "Ţesătura crește", [("Ţesătura", 0, 8)]),
        ("ar", ["نورفيا"], "فازت ونُورفيا", [("ونُورفيا", 5, 13)]),
        ("en", ["Norvia", "Bank of Norvia Group"], "Bank of Norvia", [("Norvia", 8, 14)]),
        ("en", ["New York", "New York Times"], "New York Timeshare", [("New York", 0, 8)]),
        ("en", ["Norvia"], "😀 Nor\xadvia’s plan", [("Nor\xadvia", 2, 9)]),
        ("en", ["Nor-Via"], "Nor Via and Nor‑Via", [("Nor Via", 0, 7), ("Nor‑Via", 12, 19)]),
        ("en", ["Nor Via"], "Nor, Via. Nor\n\nVia", []),
        ("en", ["N&V", "E*Vest"], "N&V and E*Vest", [("N&V", 0, 3), ("E*Vest", 8, 14)]),
        ("en", ["Norvi* Steel*"], "Norvian Steelworks", [("Norvian Steelworks", 0, 18)]),
        ("en", ["Apple"], "an apple for Apple", [("Apple", 13, 18)]),
        ("en", ["Don"], "Don't ask Don", [("Don", 10, 13)]),
        ("en", ["Norvia"], "The US told us", [("US", 4, 6)]),
        ("en", ["Norvia"], "3:1", []),
    ],
)
def test_names_match_whole_words_at_exact_offsets(knowing, language, names, text, expected):
    assert spans(knowing(*names, language=language).analyze(text)) == expected


@pytest.mark.parametrize(
    ("text", "polarities"),
    [
        ("Norvia isn't safe", ["negative"]),
        ("Nobody trusts Norvia", ["negative"]),
        ("Acme praised, Norvia condemned", ["positive", "negative"]),
        ("Acme was praised, but Norvia is not safe.", ["positive", "negative"]),
        ("Acme is honest while Norvia is corrupt.", ["positive", "negative"]),
        ("Acme, Norvia and Kenya were condemned.", ["negative"] * 3),
        ("Norvia has earned nothing but praise.", ["positive"]),
        ("Best Trust Bank opens a branch", ["neutral"]),
        ("Norvia met Acme. The storm was terrible.", ["neutral", "neutral"]),
        ("Norvia is corrupt", ["negative"]),
        ("Norvia is excellent", ["positive"]),
    ],
)
def test_polarity_under_the_default_profile(english, text, polarities):
    assert [mention.polarity for mention in english.analyze(text).mentions] == polarities


def test_a_name_that_only_qualifies_the_next_one_takes_less_of_a_term():
    analyzer = Analyzer(language="ru")
    country, person = analyzer.analyze("Коррумпированный президент Кении Санджит Олтвейн").mentions
    assert person.score < country.score < 0


def test_a_negated_term_spans_its_negation_with_either_apostrophe(english):
    straight, curly = (english.analyze(f"Norvia isn{mark}t safe").mentions[0] for mark in "'’")
    assert straight.score == curly.score
    assert [(term.text, term.start, term.end) for term in curly.terms] == [("isn’t safe", 7, 17)]


@pytest.mark.parametrize(
    ("language", "plain", "negated"),
    [
        ("cs", "Norvia je úspěšná", "Norvia je neúspěšná"),
        ("cs", "Norvia pomohla", "Norvia nepomohla"),
        ("de", "Norvia überzeugt", "Norvia überzeugt nicht"),
        ("tr", "Norvia başarılı", "Norvia başarılı değil"),
        ("tr", "Norvia kazandı", "Norvia kazanamadı"),
        ("fr", "Norvia est fiable", "Norvia n'est pas fiable"),
    ],
)
def test_negation_after_the_verb_and_inside_the_word(knowing, language, plain, negated):
    analyzer = knowing("Norvia", language=language, profile="paper")
    assert analyzer.analyze(plain).mentions[0].score > 0 > analyzer.analyze(negated).mentions[0].score


@pytest.mark.parametrize(
    "sentences",
    [
        ["Mr. Olt met Dr. Vane at 3.30 p.m. on Monday.", "They left."],
        ["He works in the U.S.", "The storm passed."],
        ["“Is it safe?” she asked.", "“No.”", "Then J. K. Olt left…", "Why?"],
        ["A line that was\nwrapped by hand.", "It costs 1,000.50 euros!"],
    ],
)
def test_sentences(english, sentences):
    assert [s.text for s in english.analyze(" ".join(sentences), sentences="all").sentences] == sentences


def test_the_title_is_a_sentence_of_its_own(english):
    record = english.analyze({"title": "Norvia", "text": "corrupt officials left. Acme fails"})
    assert [(m.field, m.start, m.polarity) for m in record.mentions] == [
        ("title", 0, "neutral"),
        ("text", 24, "negative"),
    ]


def test_targets_are_scored_exactly_and_in_their_order(english):
    text = "Mid caps fail. Norvia is excellent, Acme too."
    targets = [{"start": 15, "end": 21}, {"start": 0, "end": 8, "entity": "mid"}, {"start": 15, "end": 18}]
    record, plain = english.analyze_batch([{"title": "Acme", "text": text, "targets": targets}, text])
    assert [(m.entity, m.type, m.text, m.polarity) for m in record.mentions] == [
        ("norvia", "organization", "Norvia", "positive"),
        ("mid", "concept", "Mid caps", "negative"),
        ("norvia", "organization", "Nor", "positive"),
    ]
    assert [m.entity for m in plain.mentions] == ["norvia", "acme"]
    assert english.analyze({"text": text, "targets": []}).mentions == []


def test_a_fingerprint_ignores_case_form_and_punctuation_and_is_stored_so_never_changes(english):
    from newsvane.articles import parse_article

    texts = [
        "Norvia’s café, at last.",
        unicodedata.normalize("NFD", "“NORVIA's  Café at last”"),
        "Norvia’s café last at.",
    ]
    first, second, third = english.scan(
        [parse_article({"text": text}) for text in texts], "en"
    ).fingerprint.tolist()
    assert first == second == 553732524577150946
    assert third != first


def test_a_missing_language_is_detected_and_one_without_a_dictionary_is_refused():
    analyzer = Analyzer()
    assert analyzer.analyze("Die Regierung hat am Montag ein neues Gesetz beschlossen.").language == "de"
    assert analyzer.analyze("3:1").mentions == []
    for article in (
        {"text": "Hello", "language": "sv"},
        "Regeringen presenterade på måndagen en ny budget för nästa år.",
    ):
        with pytest.raises(NewsvaneError, match=r"no dictionary for the .*language 'sv'"):
            analyzer.analyze(article)
