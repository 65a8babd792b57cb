"""Tables 3 and 7 of Mihalcea et al."""

from typing import Any

import numpy as np

from newsvane.analysis.arrays import Flags, Ints
from newsvane.analysis.engine import Engine
from newsvane.analysis.subjectivity import OBJECTIVE, SUBJECTIVE, UNKNOWN
from newsvane.evaluation.measures import ratio
from newsvane.lexicon.sentences import LabelledSentences, judge


def scores(subjective: Flags, found: Ints) -> dict[str, float]:
    """A sentence that is left unknown lowers recall and not precision."""
    gold = np.where(subjective, SUBJECTIVE, OBJECTIVE)
    figures = {}
    for name, wanted, given in (
        ("subjective", subjective, found == SUBJECTIVE),
        ("objective", ~subjective, found == OBJECTIVE),
        ("all", np.ones_like(subjective), found != UNKNOWN),
    ):
        right = (given & (found == gold)).sum()
        figures[f"{name}_precision"] = ratio(right, given.sum())
        figures[f"{name}_recall"] = ratio(right, wanted.sum())
        figures[f"{name}_f"] = ratio(2 * right, given.sum() + wanted.sum())
    return figures | {"macro_f1": (figures["subjective_f"] + figures["objective_f"]) / 2}


def compare(engine: Engine, labelled: LabelledSentences) -> list[dict[str, Any]]:
    """One record for each variant of the rules, the classifier and the majority baseline."""
    sentences, subjective = labelled
    judged = judge(engine, sentences)
    methods = {
        "rules, two weak": judged.rules(2),
        "rules, three weak": judged.rules(3),
        "classifier": np.where(judged.probability > 0.5, SUBJECTIVE, OBJECTIVE),
        "majority": np.full(len(sentences), SUBJECTIVE if subjective.mean() >= 0.5 else OBJECTIVE),
    }
    return [
        {"method": method, "sentences": len(sentences), **scores(subjective, found)}
        for method, found in methods.items()
    ]
