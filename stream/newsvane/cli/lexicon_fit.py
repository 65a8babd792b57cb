"""`newsvane lexicon fit`: the `news` profile's weights and parameters, from labelled mentions."""

import argparse
import shutil
from pathlib import Path

from newsvane.errors import NewsvaneError
from newsvane.lexicon.tables import SHIPPED
from newsvane.settings import Settings

_FEWEST_LABELS = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "labels", type=Path, nargs="+", metavar="FILE", help="labelled mentions, as JSON Lines"
    )
    parser.add_argument(
        "--output",
        type=Path,
        required=True,
        metavar="DIR",
        help="a new folder, or the one given as --lexicons",
    )
    parser.add_argument(
        "--parallel",
        type=Path,
        nargs="+",
        default=[],
        metavar="STEM",
        help="carry the English weights to every other language, calibrated on STEM.en and STEM.LANGUAGE",
    )


def run(args: argparse.Namespace, settings: Settings) -> int:
    from newsvane.analyzer import Analyzer
    from newsvane.evaluation.labelled import read_labelled
    from newsvane.evaluation.projection import own_labels, project, read_corpora
    from newsvane.lexicon.build.fit import Penalties, fit
    from newsvane.lexicon.build.transfer import RELEARNING, adapt, translate_weights
    from newsvane.lexicon.build.weights import read_dictionary, write_dictionary
    from newsvane.lexicon.read import language_folders

    source, output = Path(settings.lexicons or SHIPPED), args.output
    sets = [read_labelled(path, settings.language) for path in args.labels]
    known = language_folders(source)
    for labelled in sets:
        if labelled.language not in known:
            raise NewsvaneError(
                f"{source} has no dictionary for {labelled.language}, the language of {labelled.name}"
            )
        if len(labelled.labels) < _FEWEST_LABELS:
            raise NewsvaneError(f"{labelled.name} has under {_FEWEST_LABELS} labels, too few to learn from")
    if args.parallel and "en" not in known:
        raise NewsvaneError(f"--parallel needs an English dictionary in {source}")
    if output.resolve() != source.resolve():
        if output.exists() and any(output.iterdir()):
            raise NewsvaneError(f"{output} is not empty; to refit it in place, give it as --lexicons too")
        shutil.copytree(source, output, dirs_exist_ok=True)

    folders, analyzer = language_folders(output), Analyzer(lexicons=output, entities=settings.entities)
    for language in sorted(folders, key=lambda language: language != "en"):
        own = [labelled for labelled in sets if labelled.language == language]
        carried = args.parallel and language != "en"
        if not own and not carried:
            continue
        dictionary, listed = read_dictionary(folders[language], language), analyzer.entities.listed(language)
        if carried:
            dictionary = translate_weights(read_dictionary(folders["en"], "en"), dictionary)
            english, translated = read_corpora(args.parallel, language)
            projected = project(analyzer, own_labels(analyzer, english, "en"), translated, language, language)
            if len(projected.labels) >= _FEWEST_LABELS:
                dictionary = adapt(dictionary, listed, projected)
            print(f"{language}: carried from English, with {len(projected.labels)} parallel mentions")
        if own:
            result = fit(dictionary, listed, own, RELEARNING if carried else Penalties())
            dictionary = result.dictionary
            for name, quality in result.held_out.items():
                print(f"{language}: macro-F1 {quality:.3f} on {name}, by cross-validation")
        write_dictionary(folders[language], dictionary)
    return 0
