"""Fits the `news` profile of a folder of dictionaries: English first, because it teaches the others."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from newsvane.analyzer import Analyzer
from newsvane.evaluation.labelled import Labelled
from newsvane.evaluation.projection import own_labels, project, read_corpora
from newsvane.lexicon.build.fit import Penalties, fit
from newsvane.lexicon.build.transfer import RELEARNING, adapt, translate_weights
from newsvane.lexicon.build.trust import trust
from newsvane.lexicon.build.weights import Dictionary, read_dictionary, write_dictionary
from newsvane.lexicon.read import language_folders

FEWEST_LABELS = 20


def fit_folder(
    root: Path, sets: Sequence[Labelled], stems: Sequence[Path], entities: str | None
) -> Iterator[str]:
    """Rewrite the languages that have labels or, given parallel corpora, all. Yields what to tell the user."""
    folders, analyzer = language_folders(root), Analyzer(lexicons=root, entities=entities)
    languages = sorted(folders if stems else {labelled.language for labelled in sets})
    dictionaries = {language: read_dictionary(folders[language], language) for language in languages}
    texts = read_corpora(stems, languages)
    factors = trust(dictionaries, texts) if stems else {}

    def learn(dictionary: Dictionary, language: str, penalties: Penalties) -> Iterator[str]:
        if own := [labelled for labelled in sets if labelled.language == language]:
            listed = analyzer.entities.listed(language)
            result = fit(
                dictionary, listed, own, penalties, factors.get(language) if language == "en" else None
            )
            dictionary = result.dictionary
            for name, quality in result.held_out.items():
                yield f"{language}: macro-F1 {quality:.3f} on {name}, by cross-validation"
        dictionaries[language] = dictionary

    if not stems:
        for language in languages:
            yield from learn(dictionaries[language], language, Penalties())
            write_dictionary(folders[language], dictionaries[language])
        return

    yield from learn(dictionaries["en"], "en", Penalties())
    english = dictionaries["en"]
    write_dictionary(folders["en"], english.scaled(factors["en"]))
    labels = own_labels(analyzer, texts["en"], "en")
    for language in (language for language in languages if language != "en"):
        dictionary = translate_weights(english, dictionaries[language]).scaled(factors[language])
        projected = project(analyzer, labels, texts[language], language, language)
        if len(projected.labels) >= FEWEST_LABELS:
            dictionary = adapt(dictionary, analyzer.entities.listed(language), projected)
        yield f"{language}: carried from English, with {len(projected.labels)} parallel mentions"
        yield from learn(dictionary, language, RELEARNING)
        write_dictionary(folders[language], dictionaries[language])
