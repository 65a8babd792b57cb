import random
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsvane import Analyzer
from newsvane.analysis import cast, known_words, name_rules
from newsvane.analysis.hashing import Affixes, Hasher
from newsvane.articles import MAX_ARTICLE_BYTES, parse_article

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


def test_what_an_analyzer_remembers_or_forgets_changes_no_result(monkeypatch):
    chance = random.Random(5)
    words = [*PIECES, *(f"{first}{last}" for first in ("Zor", "Vel", "ne", "mu") for last in "aeiouy")]
    texts = [" ".join(chance.choices(words, k=chance.randint(1, 60))) + " x" for _ in range(150)]
    batch = [{"text": text, "language": language} for text in texts for language in ("en", "cs")]
    expected = Analyzer().analyze_batch(batch)
    monkeypatch.setattr(known_words, "MOST_WORDS", 8)
    monkeypatch.setattr(known_words, "_SLOT_BITS", 5)
    monkeypatch.setattr(cast, "MOST_CHARACTERS", 40)
    monkeypatch.setattr(name_rules, "_MOST_VERDICTS", 3)
    monkeypatch.setattr("newsvane.analyzer._CHARACTERS_PER_PASS", 200)
    forgetful = Analyzer()
    assert forgetful.analyze_batch(batch) == expected
    # These records are built only after every pass has been read.
    assert forgetful.scan(list(map(parse_article, batch[::2])), "en").records() == expected[::2]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text("abč", min_size=1, max_size=4), unique=True), st.lists(st.text("abč", max_size=6)))
def test_affixes_are_found_as_string_methods_find_them(affixes, words):
    table = Affixes({affix: number for number, affix in enumerate(affixes, 1)})
    hasher = Hasher(np.array(list(map(ord, "".join(words))), np.uint32))
    sizes = np.array(list(map(len, words)), np.intp)
    for find, has in (table.opening, str.startswith), (table.closing, str.endswith):
        found = zip(*find(hasher, sizes.cumsum() - sizes, sizes.cumsum()), strict=True)
        pairs = product(enumerate(words), enumerate(affixes, 1))
        assert set(found) == {(at, len(affix), n) for (at, word), (n, affix) in pairs if has(word, affix)}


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
