import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsvane import Analyzer
from newsvane.articles import MAX_ARTICLE_BYTES

PIECES = [
    "Norvia",
    "Acme",
    "Kenya",
    "U.S.",
    "Mr.",
    "John",
    "Oltvane",
    "Bank",
    "of",
    "Inc.",
    "(NVA)",
    "NVA",
    "said",
]
PIECES += [
    "not",
    "isn't",
    "very",
    "corrupt",
    "wins",
    "under fire",
    "The",
    ".",
    ",",
    "“",
    "”",
    "-",
    "\n",
    "\u0301",
    "'",
]
pieces = st.one_of(st.sampled_from(PIECES), st.sampled_from(PIECES), st.text(max_size=3))
texts = st.lists(st.tuples(pieces, st.sampled_from([" ", " ", " ", ""])), max_size=30).map(
    lambda parts: "".join(piece + gap for piece, gap in parts)
)


@st.composite
def articles(draw):
    article = {
        "title": draw(texts),
        "text": draw(texts) + "x",
        "language": draw(st.sampled_from(["en", "cs", "ar"])),
    }
    if draw(st.integers(0, 4)) == 0:
        letters = [at for at, character in enumerate(article["text"]) if character.isalpha()]
        starts = draw(st.lists(st.sampled_from(letters), max_size=3))
        article["targets"] = [{"start": at, "end": min(at + 5, len(article["text"]))} for at in starts]
    return article


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(articles(), min_size=1, max_size=4))
def test_any_text_gives_traceable_results_whatever_its_batch(english, batch):
    records = english.analyze_batch(batch, sentences="all")
    assert records == [english.analyze(article, sentences="all") for article in batch]
    for article, record in zip(batch, records, strict=True):
        for mention in record.mentions:
            field, sentence = article[mention.field], record.sentences[mention.sentence]
            assert sum(term.value for term in mention.terms) == mention.score
            for span in mention, sentence, *mention.terms:
                assert span.text == field[span.start : span.end] != ""
            assert all(sentence.start <= term.start and term.end <= sentence.end for term in mention.terms)


def test_swapping_one_listed_name_for_another_changes_no_score():
    analyzer, chance = Analyzer(language="en"), random.Random(3)
    names = [row.entity.name for row in analyzer.entities.listed("en")]
    templates = [
        "Critics say that {} failed badly, although {} was praised for an excellent year.",
        "{} is not very honest, and the deal with {} remains a terrible mistake",
        "“We trust {},” said {}, who won.",
    ]
    for template in templates:
        filled = [template.format(name, chance.choice(names)) for name in names]
        scores = {
            tuple(mention.score for mention in record.mentions): text
            for text, record in zip(filled, analyzer.analyze_batch(filled), strict=True)
            if len(record.mentions) == 2
        }
        assert len(scores) == 1, scores


@pytest.mark.parametrize(
    "unit", ["Norvia corrupt ", "Norvia-corrupt-not-", "John Oltvane, Oltvane ", ".", "e\u0301", "A "]
)
def test_the_largest_article_has_a_result_in_proportion(english, unit):
    record = english.analyze(unit * ((MAX_ARTICLE_BYTES // 10) // len(unit.encode())))
    assert all(len(mention.terms) <= 60 for mention in record.mentions)
    assert sum(len(sentence.text) for sentence in record.sentences) <= MAX_ARTICLE_BYTES // 10
