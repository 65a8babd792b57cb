"""Lists of subjectivity clues: Newsvane's own, MPQA's, and the building of the English one."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from newsvane.errors import NewsvaneError
from newsvane.lexicon.lists import read_entries, read_identity, read_markers
from newsvane.lexicon.read import check_term, read_lexicon
from newsvane.lexicon.tables import TableError, read_table, read_text, write_table
from newsvane.lexicon.terms import TermIndex, folded
from newsvane.lexicon.vocabulary import Vocabulary

ANY_POS = "anypos"
_STRENGTHS = {"strong": True, "weak": False, "strongsubj": True, "weaksubj": False}
_STRONG_MARKERS = ("judgement", "attitude", "hedge", "certainty", "obligation", "polemic")
_MARKER_IS_STRONG = dict.fromkeys(_STRONG_MARKERS, True) | {"appraisal": False}
_STRONG_WEIGHT, _WEAK_WEIGHT = 1.6, 0.5


class Clue(NamedTuple):
    term: str
    strong: bool
    pos: str = ANY_POS


def read_clues(path: Path) -> list[Clue]:
    clues = []
    for line, row in read_table(path, ("term", "strength")):
        strong = _strength(row["strength"], path, line)
        clues.append(Clue(check_term(row["term"], path, line), strong, row.get("pos", "").lower() or ANY_POS))
    return clues


def write_clues(path: Path, clues: Iterable[Clue]) -> int:
    """A term and part of speech stand once, as strong if any source says so. Returns the number of rows."""
    rows = {(term, pos): "strong" if strong else "weak" for term, strong, pos in sorted(clues)}
    write_table(path, ("term", "strength", "pos"), ((term, how, pos) for (term, pos), how in rows.items()))
    return len(rows)


def read_mpqa(path: Path) -> list[Clue]:
    """Lines such as `type=weaksubj word1=blame pos1=verb stemmed1=y`. A stemmed clue takes its forms."""
    clues = []
    for line, text in enumerate(read_text(path).splitlines(), 1):
        if not text.strip() or text.lstrip().startswith("#"):
            continue
        fields = {key.lower(): value for key, _, value in (field.partition("=") for field in text.split())}
        words: list[str] = []
        while word := fields.get(f"word{len(words) + 1}"):
            words.append(word)
        if not words or "type" not in fields:
            raise TableError(path, line, "an MPQA line has type= and word1=")
        pos = fields.get("pos1", ANY_POS).lower().replace("adverb", "adv")
        strong, term = _strength(fields["type"], path, line), check_term(" ".join(words), path, line)
        stemmed = len(words) == 1 and fields.get("stemmed1", "").lower() == "y"
        clues += [Clue(form, strong, pos) for form in (_forms(term, pos) if stemmed else [term])]
    if not clues:
        raise NewsvaneError(f"{path} has no clues")
    return clues


def _strength(cell: str, path: Path, line: int) -> bool:
    if (strong := _STRENGTHS.get(cell.lower())) is None:
        raise TableError(path, line, f"{cell[:40]!r} is neither strong nor weak")
    return strong


def _forms(word: str, pos: str) -> list[str]:
    """The regular English forms of a noun or verb."""
    if pos in ("adj", "adv"):
        return [word]
    stem = word[:-1] + "i" if word[-1] == "y" and word[-2:-1] not in "aeiou" else word
    plural = stem + ("es" if stem != word or word.endswith(("s", "x", "z", "ch", "sh")) else "s")
    if pos == "noun":
        return [word, plural]
    return [word, plural, stem.removesuffix("e") + "ed", word.removesuffix("e") + "ing"]


def marker_clues(folder: Path) -> list[Clue]:
    markers = read_markers(folder).items()
    return [Clue(term, _MARKER_IS_STRONG[kind]) for term, kind in markers if kind in _MARKER_IS_STRONG]


def without_identity(clues: list[Clue], folder: Path) -> list[Clue]:
    index = TermIndex(dict.fromkeys(clue.term for clue in clues))
    taking = {index.term(word) for word in folded(read_identity(folder))}
    return [clue for clue, key in zip(clues, folded(c.term for c in clues), strict=True) if key not in taking]


def english_clues(folder: Path, opinion_words: Iterable[str], pos: Mapping[str, str]) -> list[Clue]:
    """The markers, and the sentiment and opinion words that the English classifier finds subjective.

    As in the paper, strength says how much more often a clue stands in subjective sentences.
    """
    weights, vocabulary = TermIndex(read_lexicon(folder, "en").classifier.weights), Vocabulary("en")
    sentiment = [entry for entry in read_entries(folder / "corrections.tsv") if entry.value]
    clues = marker_clues(folder) + [Clue(e.term, abs(e.value or 0) > 2) for e in sentiment if " " in e.term]
    for terms in [entry.term for entry in sentiment if " " not in entry.term], list(opinion_words):
        taken = TermIndex(dict.fromkeys(clue.term for clue in clues))
        for term in terms:
            weight = weights.get(_typical(term, vocabulary)) or 0
            if weight >= _WEAK_WEIGHT and not taken.term(term.rstrip("*")):
                clues.append(Clue(term, weight >= _STRONG_WEIGHT))
    for number, clue in enumerate(clues):
        word = _typical(clue.term, vocabulary)
        clues[number] = clue._replace(pos=pos.get(word) or pos.get(vocabulary.lemmas.get(word, ""), ANY_POS))
    return without_identity(clues, folder)


def _typical(term: str, vocabulary: Vocabulary) -> str:
    taken = vocabulary.starting(term[:-1]) if term.endswith("*") else []
    return max(taken, key=vocabulary.frequency.__getitem__, default=term.rstrip("*"))
