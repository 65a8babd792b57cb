import json
import random

import pytest

from newsvane import Analyzer
from newsvane.cli import main
from newsvane.lexicon.build.trust import trust
from newsvane.lexicon.build.weights import read_dictionary

# Whoever blames is neutral, and whoever is blamed is not. No dictionary value can say that.
SENTENCES = [
    ("Kenya blames the firm", "neutral"),
    ("The firm blames Kenya", "negative"),
    ("Kenya fails", "negative"),
    ("Kenya shines", "positive"),
    ("Kenya rises", "positive"),
    ("Kenya waits", "neutral"),
]


@pytest.fixture
def folder(tmp_path):
    files = {
        "en/corrections.tsv": "english\tterms\tvalue\n"
        "blame\tblam*\t-2\nshine\tshin*\t2\nrise\trises\t0\nrot\trots\t-2\nfail\tfails\t-2\n",
        "de/corrections.tsv": "english\tterms\tvalue\n"
        "blame\trüg*\nrise\tsteigt\n-\trügen\t0\n-\tlüfter\tdrop\n",
        "de/triangulated.tsv": "term\tvalue\tenglish\nlüfter\t2\tshine\nglänzt\t2\tshine\nrügt\t2\tshine\n",
    }
    for name, content in files.items():
        (tmp_path / "mine" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "mine" / name).write_text(content)
    assert main(["lexicon", "merge", str(tmp_path / "mine")]) == 0
    records = (
        {
            "text": text,
            "targets": [{"start": text.index("Kenya"), "end": text.index("Kenya") + 5, "polarity": label}],
        }
        for text, label in random.Random(1).choices(SENTENCES, k=400)
    )
    (tmp_path / "labels.en.jsonl").write_text("\n".join(map(json.dumps, records)))
    return tmp_path


def polarities(lexicons, language, *texts):
    return [
        r.mentions[0].polarity for r in Analyzer(lexicons=lexicons, language=language).analyze_batch(texts)
    ]


def test_corrections_win_over_the_triangulated_list(folder):
    texts = "Kenia rügt", "Kenia glänzt", "Kenia lüfter", "Kenia rügen"
    assert polarities(folder / "mine", "de", *texts) == ["negative", "positive", "neutral", "neutral"]


def test_fitting_learns_sides_and_context_words_and_carries_them_to_another_language(folder):
    before = (folder / "mine/en/sentiment.tsv").read_text()
    (folder / "news.en").write_text("It shines\n")
    options = ["--lexicons", folder / "mine", "--output", folder / "fitted", "--parallel", folder / "news"]
    assert main(["lexicon", "fit", str(folder / "labels.en.jsonl"), *map(str, options)]) == 0
    texts, labels = zip(*SENTENCES, ("Kenya rots", "negative"), strict=True)
    assert polarities(folder / "fitted", "en", *texts) == list(labels)
    german = "Kenia rügt die Firma", "Die Firma rügt Kenia", "Kenia steigt"
    assert polarities(folder / "fitted", "de", *german) == ["neutral", "negative", "positive"]
    assert (folder / "mine/en/sentiment.tsv").read_text() == before


def test_fitting_does_not_overwrite_another_folder(folder, capsys):
    assert main(["lexicon", "fit", str(folder / "labels.en.jsonl"), "--output", str(folder / "mine")]) == 1
    assert "is not empty" in capsys.readouterr().err


def test_a_term_that_translations_do_not_bear_out_is_trusted_less(folder):
    dictionaries = {
        language: read_dictionary(folder / "mine" / language, language) for language in ("en", "de")
    }
    texts = {"en": ["It shines", "It rots"] * 9, "de": ["Es glänzt", "Es steht"] * 9}
    factors = dict(
        zip((row.term for row in dictionaries["en"].rows), trust(dictionaries, texts)["en"], strict=True)
    )
    assert factors["rots"] < factors["blam*"] == 1 < factors["shin*"]
