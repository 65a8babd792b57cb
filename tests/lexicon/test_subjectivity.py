import json
import math
import random

import numpy as np
import pytest

from newsvane import Analyzer
from newsvane.analysis.engine import Engine
from newsvane.analysis.lexicon import PAPER, Lexicon
from newsvane.analysis.subjectivity import OBJECTIVE, SUBJECTIVE, UNKNOWN
from newsvane.cli import main
from newsvane.evaluation.subjectivity import scores
from newsvane.lexicon.build.bayes import naive_bayes
from newsvane.lexicon.build.clues import Clue, read_clues
from newsvane.lexicon.build.dictionaries import Sense
from newsvane.lexicon.build.distil import Sample, classifier_of, fit_weights
from newsvane.lexicon.build.features import Features
from newsvane.lexicon.build.teachers import EncoderTeacher
from newsvane.lexicon.build.translate import translate
from newsvane.lexicon.sentences import Bag, LabelledSentences, bags, judge
from newsvane.lexicon.tables import SHIPPED

OPINION = ["absurd", "shameful", "ridiculous", "wonderful", "outrageous", "disgraceful", "pathetic"]
THINGS = ["plan", "law", "budget", "bridge", "school", "contract", "railway", "tax"]
DAYS = ["monday", "tuesday", "friday", "sunday"]


def corpus(seed, size):
    """Runs of opinion and of reporting, because the rules look at a sentence's neighbours."""
    rng = random.Random(seed)
    for number in range(size):
        thing, (one, other) = rng.choice(THINGS), rng.sample(OPINION, 2)
        if number // 5 % 2:
            yield f"this {thing} is {one} and {other} .", "SUBJ"
        else:
            yield f"the ministry announced the {thing} on {rng.choice(DAYS)} .", "OBJ"


def foreign(text):
    """A language that nothing is shipped for: English words, backwards."""
    return " ".join(word[::-1] for word in text.split())


def write(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines))
    return str(path)


@pytest.mark.parametrize("teacher", ["shipped", "high-precision", "high-coverage"])
def test_a_corpus_and_a_dictionary_give_a_new_language_both_classifiers(tmp_path, capsys, teacher):
    english, my = [text for text, _ in corpus(1, 100)], str(tmp_path / "my")
    sides = write(tmp_path / "news.en", english), write(tmp_path / "news.xx", map(foreign, english))
    dictionary = write(tmp_path / "en-xx.tsv", (f"{word}\t{foreign(word)}" for word in OPINION + THINGS))
    gold = write(
        tmp_path / "gold.xx.tsv", ["sentence\tlabel", *(f"{foreign(t)}\t{y}" for t, y in corpus(2, 40))]
    )
    assert main(["lexicon", "translate", "xx", dictionary, "--corpus", sides[1], "--into", my]) == 0
    assert main(["lexicon", "project", "xx", *sides, "--teacher", teacher, "--into", my]) == 0
    capsys.readouterr()
    assert main(["evaluate", "subjectivity", gold, "--lexicons", my]) == 0
    figures = {record["method"]: record for record in map(json.loads, capsys.readouterr().out.splitlines())}
    assert figures["classifier"]["macro_f1"] == 1
    assert figures["rules, two weak"]["subjective_f"] == 1
    assert figures["majority"]["all_precision"] == 0.5


def test_a_misaligned_or_one_sided_corpus_is_refused(tmp_path, capsys):
    two, three = write(tmp_path / "two", ["It is Monday."] * 2), write(tmp_path / "three", ["a"] * 3)
    for other, message in (three, "has 2 lines"), (two, "0 subjective"):
        assert main(["lexicon", "project", "xx", two, other, "--into", str(tmp_path / "my")]) == 1
        assert message in capsys.readouterr().err
    assert not (tmp_path / "my").exists()


def test_the_cut_off_drops_words_that_tell_little():
    texts = ["the awful"] * 4 + ["the said"] * 4 + ["unsure unsure"] * 4
    sentences = [Bag(text.split(), [False] * 2, 2) for text in texts]
    labels = np.repeat([SUBJECTIVE, OBJECTIVE, UNKNOWN], 4)
    classifier = naive_bayes(sentences, labels)
    assert classifier.weights == pytest.approx({"awful": math.log(5), "said": -math.log(5)})
    assert classifier.bias == 0
    assert set(naive_bayes(sentences, labels, 0).weights) == {"the", "awful", "said"}


def test_translation_follows_the_paper():
    def senses(*translations):
        return [Sense((term,), pos) for term, pos in translations]

    first = {
        "memory": senses(("memorie", ""), ("amintire", "")),
        "grudge": senses(("pică", "noun"), ("pizmui", "verb")),
        "full": senses(("plin", "")),
        "of": senses(("de", "")),
        "regret": senses(("regret", "")),
    }
    second = {
        "memory": senses(("greșit", "")),
        "notable": senses(("notabil", "")),
        "hope": senses(("speranță", "")),
    }
    clues = [
        Clue("memories", False),
        Clue("grudge", True, "verb"),
        Clue("notab*", False),
        Clue("full of regrets", True),
        Clue("full of hope", True),
        Clue("unlisted", True),
    ]
    text = ["Era plin de regret."] * 3 + ["Era plin de speranță."] * 2
    assert translate(clues, [first, second], text, "xx") == [
        Clue("memorie", False),
        Clue("pizmui", True, "verb"),
        Clue("notabil", False),
        Clue("plin de regret", True),
    ]


def test_a_lemma_gets_a_wildcard_for_its_forms():
    (clue,) = translate([Clue("shameful", True)], [{"shameful": [Sense(("vergognoso",))]}], [], "it")
    assert clue.term == "vergognos*"


def test_mpqa_is_imported(tmp_path, capsys):
    lines = [
        "type=weaksubj len=1 word1=blame pos1=verb stemmed1=y priorpolarity=negative",
        "",
        "type=strongsubj len=1 word1=oddly pos1=adverb stemmed1=n m priorpolarity=neutral",
    ]
    assert main(["lexicon", "import-mpqa", write(tmp_path / "a.tff", lines), "--into", str(tmp_path)]) == 0
    forms = [Clue(form, False, "verb") for form in ("blame", "blamed", "blames", "blaming")]
    assert read_clues(tmp_path / "en/clues.tsv") == [*forms, Clue("oddly", True, "adv")]
    assert main(["lexicon", "import-mpqa", write(tmp_path / "b.tff", [*lines, "blame"]), "--into", "x"]) == 1
    assert "b.tff:4" in capsys.readouterr().err


def test_unknown_sentences_lower_recall_only():
    found = np.array([SUBJECTIVE, UNKNOWN, OBJECTIVE, OBJECTIVE, UNKNOWN])
    figures = scores(np.array([True, True, True, False, False]), found)
    assert (figures["subjective_precision"], figures["subjective_recall"]) == (1, 1 / 3)
    assert (figures["objective_precision"], figures["objective_recall"]) == (0.5, 0.5)
    assert (figures["all_precision"], figures["all_recall"], figures["all_f"]) == (2 / 3, 0.4, 0.5)
    assert figures["macro_f1"] == 0.5


def letter_counts(texts):
    """Stands in for the encoder, which needs a download."""
    return np.array([[text.count(letter) for letter in "abcdefghilmnoprstuy"] for text in texts], np.float32)


def test_a_distilled_classifier_runs_as_it_was_trained():
    texts, labels = zip(*corpus(3, 60), strict=True)
    labelled = LabelledSentences(list(texts), np.array(labels) == "SUBJ")
    target = EncoderTeacher(letter_counts, [labelled]).probabilities(texts)
    assert ((target > 0.5) == labelled.subjective).all()

    features = Features(SHIPPED / "en", "en", letter_counts)
    matrix = features.matrix(bags(features.lexicon, texts))
    weights = fit_weights({"en": features}, [Sample("en", "made up", matrix, target, 10.0)])["en"]
    classifier = classifier_of(features, weights, -0.2)
    assert classifier.weights["grotesque*"] > 0 > classifier.weights["reported"]  # by their kinds alone

    unseen = ['The mayor, Jane Doe, said "this plan is absurd" in 2020.', "What a wonderful, wonderful day!"]
    engine = Engine(Lexicon("en", cues=features.lexicon.cues, classifier=classifier), [], PAPER)
    trained = features.matrix(bags(features.lexicon, unseen)) @ weights - 0.2
    assert judge(engine, unseen).probability == pytest.approx(1 / (1 + np.exp(-trained)), abs=0.002)


@pytest.mark.parametrize(
    ("language", "opinion", "report"),
    [
        ("en", "Sadly, this is an absurd and shameful plan.", "The ministry opened two schools on Monday."),
        ("ro", "Din păcate, este un plan absurd și rușinos.", "Ministerul a deschis luni două școli."),
        ("ar", "للأسف، هذه خطة سخيفة ومخزية.", "أعلنت الوزارة افتتاح مدرستين يوم الاثنين."),
    ],
)
def test_the_shipped_classifiers_tell_opinion_from_reporting(language, opinion, report):
    scored = Analyzer(language=language).analyze_batch([opinion, report], sentences="all")
    assert [(s.sentences[0].classifier, s.sentences[0].rules) for s in scored] == [
        ("subjective", "subjective"),
        ("objective", "objective"),
    ]
