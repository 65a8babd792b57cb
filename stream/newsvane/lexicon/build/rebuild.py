"""Builds the shipped triangulated lists, subjectivity classifiers and clues from their public sources."""

from collections.abc import Iterator
from pathlib import Path

from newsvane.analysis.arrays import Floats
from newsvane.evaluation.labelled import read_labelled
from newsvane.lexicon.build import clues
from newsvane.lexicon.build.bayes import write_classifier
from newsvane.lexicon.build.dictionaries import Dictionary, open_dictionary
from newsvane.lexicon.build.distil import Sample, bias_for, classifier_of, fit_weights
from newsvane.lexicon.build.features import Features
from newsvane.lexicon.build.teachers import Encode, EncoderTeacher, balanced
from newsvane.lexicon.build.translate import translate
from newsvane.lexicon.build.triangulate import frequent, triangulate, write_triangulated
from newsvane.lexicon.lists import master_values, read_entries
from newsvane.lexicon.sentences import bags, read_labelled_sentences, read_parallel
from newsvane.lexicon.tables import read_table
from newsvane.lexicon.terms import folded
from newsvane.lexicon.vocabulary import Vocabulary

# The FreeDict dictionaries that come from WikDict, under CC BY-SA. The others are under the GPL.
_FREEDICT = {
    "en": {"bg": "eng-bul", "pl": "pol-eng"},
    "es": {
        "de": "deu-spa",
        "fr": "fra-spa",
        "it": "ita-spa",
        "nl": "nld-spa",
        "pl": "pol-spa",
        "pt": "por-spa",
    },
}
_PARALLEL = ("ntrex", "flores")
_COUNT = 0.5  # of a sentence against the prior; labels this noisy are not worth a whole observation
# Every language calls this share of the parallel text subjective, the best in cross-validation on NewsSD.
_SUBJECTIVE_SHARE = 0.2
_OWN_LABELS = 0.3  # the share of ntrex-subjective.tsv in NTREX's labels; the rest is the teacher's
_CLUE_PER_MILLION = 0.3


def _folders(root: Path) -> dict[str, Path]:
    return {path.parent.name: path.parent for path in sorted(root.glob("*/corrections.tsv"))}


def _parallel(data: Path, language: str) -> list[str]:
    paths = ([data / "parallel/fit" / f"{name}.{side}" for side in ("en", language)] for name in _PARALLEL)
    return [line for pair in paths for line in read_parallel(*pair)[1]]


def _dictionaries(nltk_data: Path, dictd: Path, source: str, target: str) -> list[Dictionary]:
    pair = _FREEDICT[source].get(target)
    paths = [nltk_data, *([dictd / f"freedict-{pair}.index"] if pair else [])]
    return [open_dictionary(path, source, target) for path in paths]


def rebuild_triangulated(root: Path, nltk_data: Path, dictd: Path) -> Iterator[str]:
    master = master_values(root / "en/corrections.tsv")
    lists = {source: read_entries(root / source / "corrections.tsv", master) for source in _FREEDICT}
    for folder in (path.parent for path in sorted(root.glob("*/markers.tsv"))):
        if (target := folder.name) not in lists:
            routes = [(lists[source], _dictionaries(nltk_data, dictd, source, target)) for source in lists]
            rows = frequent(triangulate(*routes), target)
            write_triangulated(folder / "triangulated.tsv", rows)
            yield f"{folder / 'triangulated.tsv'}: {len(rows)} terms"


def rebuild_subjectivity(root: Path, data: Path, encode: Encode) -> Iterator[str]:
    labelled = {
        code: read_labelled_sentences(data / f"subjectivity/fit/newssd.{code}.tsv") for code in ("en", "it")
    }
    teacher = EncoderTeacher(encode, list(labelled.values()))
    projected = teacher.probabilities(_parallel(data, "en"))
    _add_own_labels(projected, root, data)
    articles = read_labelled(data / "mentions/fit/newsmtsc-train.en.jsonl", "en").articles
    news = list(dict.fromkeys(" ".join(article.text.split()) for article in articles))
    features = {language: Features(folder, language, encode) for language, folder in _folders(root).items()}

    def sample(
        language: str, corpus: str, sentences: list[str], target: Floats, count: Floats | float
    ) -> Sample:
        matrix = features[language].matrix(bags(features[language].lexicon, sentences))
        return Sample(language, corpus, matrix, target, count)

    parallel = {code: sample(code, "parallel", _parallel(data, code), projected, _COUNT) for code in features}
    gold = {
        code: sample(
            code, f"NewsSD {code}", sentences, subjective.astype(float), _COUNT * balanced(subjective)
        )
        for code, (sentences, subjective) in labelled.items()
    }
    more = sample("en", "NewsMTSC", news, teacher.probabilities(news), _COUNT)
    weights = fit_weights(features, [*parallel.values(), *gold.values(), more])

    for language, folder in _folders(root).items():
        bias = bias_for(parallel[language].matrix @ weights[language], _SUBJECTIVE_SHARE)
        classifier = classifier_of(features[language], weights[language], bias)
        write_classifier(folder / "subjectivity.tsv", classifier)
        yield f"{folder / 'subjectivity.tsv'}: {len(classifier.weights)} terms"


def _add_own_labels(probabilities: Floats, root: Path, data: Path) -> None:
    size = len(read_parallel(data / "parallel/fit/ntrex.en")[0])
    probabilities[:size] *= 1 - _OWN_LABELS
    for _, row in read_table(root / "en/ntrex-subjective.tsv", ("line",)):
        probabilities[int(row["line"]) - 1] += _OWN_LABELS


def rebuild_clues(root: Path, data: Path, nltk_data: Path, dictd: Path) -> Iterator[str]:
    vocabulary = Vocabulary("en")
    lists = sorted(nltk_data.rglob("opinion_lexicon/*-words.txt"))
    words = [word for path in lists for word in path.read_text("latin-1").split("\n") if word.isalpha()]
    known = [word for word in words if vocabulary.per_million(word) >= _CLUE_PER_MILLION]
    pos = {word: senses[0].pos for word, senses in open_dictionary(nltk_data, "en", "en").items()}
    english = clues.english_clues(root / "en", known, pos)
    for language, folder in _folders(root).items():
        found = english
        if language != "en":
            main = open_dictionary(folder / "corrections.tsv", "en", language)
            second = [
                _first_translations(d, language) for d in _dictionaries(nltk_data, dictd, "en", language)
            ]
            found = translate(english, [main, *second], _parallel(data, language), language)
            found = clues.without_identity(found + clues.marker_clues(folder), folder)
        yield f"{folder / 'clues.tsv'}: {clues.write_clues(folder / 'clues.tsv', found)} clues"


def _first_translations(dictionary: Dictionary, language: str) -> Dictionary:
    """A wordnet lists synonyms in no order, and its most frequent are seldom meant in this one sense."""
    vocabulary = Vocabulary(language)
    terms = [term for senses in dictionary.values() for sense in senses[:2] for term in sense.terms]
    usable = {
        t for t, key in zip(terms, folded(terms), strict=True) if key and vocabulary.per_million(key) < 100
    }
    kept = {
        word: [
            s._replace(terms=found[:1])
            for s in senses[:2]
            if (found := tuple(t for t in s.terms if t in usable))
        ]
        for word, senses in dictionary.items()
    }
    return {word: senses for word, senses in kept.items() if senses}
