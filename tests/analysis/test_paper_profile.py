import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsvane import Analyzer
from tests.analysis import reference

NAMES = ["Norvia", "Acme", "Acme Steel", "Good Steel Works", "Steel Works"]
TERMS = {"good": 2, "superb": 4, "bad": -2, "fail*": -2, "failure*": -4, "under fire": -4, "fire": -2}
TERMS |= {"fail* safe": 2, "fire* proof*": 4, "bad luck charm": 2}
MODIFIERS = {"not": "negation", "very": "enhancer", "rather": "diminisher", "far from": "negation"}
WORDS = [*NAMES, *MODIFIERS, "good", "superb", "BAD", "failed", "failures", "under", "fire", "safe", "fired"]
WORDS += ["proofed", "luck", "charm", "goods", "norvia", "far", "the", "firm", "was", "čaj", "2027", "it's"]


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    root = tmp_path_factory.mktemp("lexicons")
    (root / "xx").mkdir()
    for path, header, rows in (
        ("xx/sentiment.tsv", "term\tvalue", (f"{term}\t{value}" for term, value in TERMS.items())),
        ("xx/modifiers.tsv", "term\tkind", (f"{term}\t{kind}" for term, kind in MODIFIERS.items())),
        ("names.csv", "name", NAMES),
    ):
        (root / path).write_text("\n".join([header, *rows]))
    return Analyzer(language="xx", profile="paper", lexicons=root, entities=root / "names.csv")


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("Norvia is good", 2),
        ("Norvia is superb, never bad", 2),
        ("Norvia is very good", 3),
        ("Norvia is very bad", -3),
        ("Norvia is rather good", 1),
        ("Norvia is rather under fire", -3),
        ("Norvia is not good", -2),
        ("Norvia is not bad", 2),
        ("Norvia is not superb", -1),
        ("Norvia is not very good", -1),
        ("Norvia is not very bad", 3),
        ("Norvia is not one two good", -2),
        ("Norvia not one two three good", 2),
        ("Norvia one two three four five good", 2),
        ("Norvia one two three four five six good", 0),
        ("bad one, two (three) well-known isn't Norvia", -2),
        ("bad one two three four five six Norvia", 0),
        ("Norvia failures", -4),
        ("Norvia failed safe", 2),
        ("It is not. Good for Norvia", 2),
        ("Good Steel Works opens", 0),
    ],
)
def test_the_papers_rule(paper, text, score):
    (mention,) = paper.analyze(text).mentions
    assert mention.score == score
    assert mention.polarity == ("positive" if score > 0 else "negative" if score < 0 else "neutral")


def written(sentences):
    """The text, and each sentence's words with their offsets."""
    text, placed = "", []
    for phrases, ending in sentences:
        placed.append([])
        for word in ["Today", *" ".join(phrases).split()]:
            text += " " * bool(placed[-1])
            placed[-1].append((word, len(text), len(text) + len(word)))
            text += word
        text += ending
    return text, placed


sentence = st.tuples(
    st.lists(st.sampled_from(WORDS), max_size=18), st.sampled_from([". ", "! ", "?” ", "\n", ".\r\n\r\n"])
)
article = st.tuples(st.lists(sentence, max_size=1), st.lists(sentence, min_size=1, max_size=4))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(article, min_size=1, max_size=6), st.integers(1, 6))
def test_the_fast_scorer_agrees_with_the_plain_one_in_any_batches(paper, articles, size):
    fields = [{"title": written(title), "text": written(text)} for title, text in articles]
    records = [{field: text for field, (text, _) in article.items()} for article in fields]
    scored = [r for at in range(0, len(records), size) for r in paper.analyze_batch(records[at : at + size])]
    for article, record in zip(fields, scored, strict=True):
        expected = [
            (field, *mention)
            for field, (_, sentences) in article.items()
            for words in sentences
            for mention in reference.score(words, NAMES, TERMS, MODIFIERS)
        ]
        found = [
            (m.field, m.text, m.start, m.end, [(t.start, t.end, t.value) for t in m.terms])
            for m in record.mentions
        ]
        assert found == expected
