"""What holds for every shipped language. A new folder is tested without a change here."""

import pytest

from newsvane.lexicon.check import check_language
from newsvane.lexicon.lists import read_identity
from newsvane.lexicon.read import language_folders
from newsvane.lexicon.tables import SHIPPED, read_table
from newsvane.lexicon.terms import TermIndex, folded
from newsvane.lexicon.vocabulary import lemma

FOLDERS = language_folders(SHIPPED)


def column(path, name):
    return [row[name] for _, row in read_table(path, (name,))]


def test_all_sixteen_languages_are_shipped():
    assert set(FOLDERS) >= set("en es fr de cs it hu ar ru bg nl pl pt sk tr ro".split())  # noqa: SIM905


@pytest.mark.parametrize("language", FOLDERS)
def test_the_examples_hold_and_no_identity_word_has_sentiment(language):
    folder = FOLDERS[language]
    assert len(column(folder / "examples.tsv", "text")) >= 10
    assert len(read_identity(folder)) >= 80
    assert [str(f) for f in check_language(folder, language, [], "news", None) if f.is_mistake] == []


@pytest.mark.parametrize("language", FOLDERS)
def test_there_are_1500_lemmas(language):
    terms = column(FOLDERS[language] / "sentiment.tsv", "term")
    lemmas = {" ".join(lemma(word, language) for word in term.replace("*", "").split()) for term in terms}
    assert len(set(folded(lemmas))) >= 1500


@pytest.mark.parametrize("language", FOLDERS)
def test_subjectivity_is_shipped_and_ignores_identity(language):
    folder = FOLDERS[language]
    strengths = column(folder / "clues.tsv", "strength")
    assert strengths.count("strong") >= 300
    assert strengths.count("weak") >= 300
    rows = read_table(folder / "subjectivity.tsv", ("term", "weight"))
    weights = TermIndex({row["term"]: float(row["weight"]) for _, row in rows})
    assert len(weights.entries) >= 5000
    assert [word for word in folded(read_identity(folder)) if " " not in word and weights.get(word)] == []
