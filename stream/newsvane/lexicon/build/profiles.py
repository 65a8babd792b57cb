"""Fits the `news` profile of a folder of dictionaries: English first, because it teaches the others."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from newsvane.analysis.arrays import Floats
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
    """Rewrite the languages that have labels or, given parallel corpora, all. Yields news for the user."""
    folders, analyzer = language_folders(root), Analyzer(lexicons=root, entities=entities)
    languages = sorted(folders if stems else {labelled.language for labelled in sets})
    dictionaries = {language: read_dictionary(folders[language], language) for language in languages}
    listed = analyzer.entities.listed

    def learn(
        language: str, start: Dictionary, penalties: Penalties, factors: Floats | None = None
    ) -> Dictionary:
        if not (own := [labelled for labelled in sets if labelled.language == language]):
            return start
        result = fit(start, listed(language), own, penalties, factors)
        quality.update(result.held_out)
        return result.dictionary

    quality: dict[str, float] = {}
    if stems:
        texts, english = read_corpora(stems, languages), learn("en", dictionaries["en"], Penalties())
        carried = {code: translate_weights(english, dictionaries[code]) for code in languages if code != "en"}
        factors = trust({"en": english} | carried, texts)
        # Once more, for the neutral band that suits the trusted weights.
        english = learn("en", dictionaries["en"], Penalties(), factors["en"])
        write_dictionary(folders["en"], english.scaled(factors["en"]))
        labels = own_labels(analyzer, texts["en"], "en")
        for language, dictionary in carried.items():
            dictionary = dictionary.scaled(factors[language])
            projected = project(analyzer, labels, texts[language], language, language)
            if len(projected.labels) >= FEWEST_LABELS:
                dictionary = adapt(dictionary, listed(language), projected)
            write_dictionary(folders[language], learn(language, dictionary, RELEARNING))
            yield f"{language}: carried from English, with {len(projected.labels)} parallel mentions"
    else:
        for language, dictionary in dictionaries.items():
            write_dictionary(folders[language], learn(language, dictionary, Penalties()))
    for name, macro_f1 in quality.items():
        yield f"{name}: macro-F1 {macro_f1:.3f} by cross-validation"
