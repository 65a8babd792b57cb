"""Tables 1, 2 and 3 of Steinberger et al., as records."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from newsvane.aggregation.entities import Total
from newsvane.aggregation.gate import INSUFFICIENT, verdicts
from newsvane.analysis.arrays import Ints
from newsvane.analyzer import Analyzer
from newsvane.errors import NewsvaneError
from newsvane.evaluation.labelled import Labelled
from newsvane.evaluation.measures import CLASSES, Confusion, ratio
from newsvane.settings import Settings

Record = dict[str, Any]


def predict(analyzer: Analyzer, labelled: Labelled) -> Ints:
    return analyzer.scan(labelled.articles, labelled.language).polarity


def accuracy(labelled: Labelled, found: Sequence[int] | Ints) -> Record:
    """Table 2, with macro-F1."""
    confusion = Confusion(labelled.labels, found)
    record = {"data": labelled.name, "mentions": confusion.size, "macro_f1": confusion.macro_f1}
    record["accuracy"] = confusion.accuracy
    for name in CLASSES:
        record[f"{name}_precision"], record[f"{name}_recall"] = (
            confusion.precision(name),
            confusion.recall(name),
        )
    return record | {
        "all_neutral": confusion.all_neutral,
        "random": confusion.random,
        "kappa": confusion.kappa,
    }


def aggregated(labelled: Labelled, found: Ints, names: Sequence[str], settings: Settings) -> list[Record]:
    """Table 3. As in the paper, `precision` leaves out the entities that the labels call neutral."""
    _, entity = np.unique(names, return_inverse=True)
    gold, score = np.bincount(entity, labelled.labels), np.bincount(entity, found)

    def row(gate: str, polarity: Ints, threshold: int) -> Record:
        truth = np.sign(gold) * (np.abs(gold) >= threshold)
        both, called, right = (
            (polarity * truth != 0).sum(),
            (polarity != 0).sum(),
            (polarity * truth > 0).sum(),
        )
        return {
            "data": labelled.name,
            "gate": gate,
            "precision": ratio(right, both) if both else None,
            "entities": int(both),
            "precision_with_neutral": ratio(right, called) if called else None,
            "entities_with_neutral": int(called),
        }

    rows = [row(f"threshold {t}", np.sign(score).astype(int) * (np.abs(score) >= t), t) for t in (1, 2, 3)]
    return [
        *rows,
        row(f"{settings.profile} gate", _gated(labelled, found, entity, settings), settings.threshold),
    ]


def _gated(labelled: Labelled, found: Ints, entity: Ints, settings: Settings) -> Ints:
    """Each entity's polarity as the stream would give it, were each labelled sentence an article."""
    article = np.arange(len(labelled.articles)).repeat([len(a.targets or ()) for a in labelled.articles])
    totals = np.zeros((len(Total), entity.max() + 1), np.int64)
    for total, values in (
        (Total.POSITIVE, found > 0),
        (Total.NEGATIVE, found < 0),
        (Total.POLAR_SUM, (found != 0) * article),
        (Total.POLAR_SQUARES, (found != 0) * article**2),
    ):
        np.add.at(totals[total], entity, values)
    verdict = verdicts(totals, settings)
    return np.where(verdict == INSUFFICIENT, 0, verdict - 1)


def names_from(source: Labelled, labelled: Labelled) -> list[str]:
    """The name that each mention has in another language's copy of the same labels."""
    names = dict(zip(source.keys, source.names, strict=True))
    if missing := [key for key in labelled.keys if key not in names]:
        raise NewsvaneError(f"{source.name} lacks the mention {missing[0]} of {labelled.name}")
    return [names[key] for key in labelled.keys]


def agreement(name: str, first: dict[Any, int], second: dict[Any, int]) -> Record:
    """Table 1, over the mentions that both sets of labels have."""
    shared = [key for key in first if key in second]
    if not shared:
        raise NewsvaneError(f"{name}: no mention is in both")
    confusion = Confusion([first[key] for key in shared], [second[key] for key in shared])
    record = {"data": name, "mentions": confusion.size, "all": confusion.accuracy}
    return (
        record
        | {c: confusion.f1(c) for c in CLASSES}
        | {"random": confusion.random, "kappa": confusion.kappa}
    )
