"""Section 3.1 of Mihalcea et al.: translate the English clues through bilingual dictionaries."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from newsvane.lexicon.build.clues import Clue
from newsvane.lexicon.build.dictionaries import Dictionary
from newsvane.lexicon.terms import TermIndex, folded
from newsvane.lexicon.vocabulary import Vocabulary, lemma

ATTESTATIONS = 3
_SHORTEST_STEM, _LONGEST_ENDING = 5, 3
_PURITY = 0.8  # of the uses that a wildcard takes, this share must be of the word's own lemma


def translate(
    clues: Sequence[Clue], dictionaries: Sequence[Dictionary], corpus: Sequence[str], language: str
) -> list[Clue]:
    """A later dictionary is asked only for what the earlier ones lack. `corpus` is text in the language."""
    index = TermIndex(dict.fromkeys(clue.term for clue in clues))
    headwords: dict[str | None, list[str]] = defaultdict(list)
    for headword in sorted({headword for dictionary in dictionaries for headword in dictionary}):
        headwords[index.term(headword)].append(headword)

    translated, composed = [], []
    for clue, key in zip(clues, folded(clue.term for clue in clues), strict=True):
        words = [key.replace("*", ""), *(headwords[key] if "*" in key else ())]
        if terms := _first_senses(words, clue.pos, dictionaries):
            translated += [clue._replace(term=term) for term in terms]
        elif " " in key:
            parts = [_first_senses([word], "", dictionaries) for word in words[0].split()]
            if all(parts):
                composed.append(clue._replace(term=" ".join(part[0] for part in parts)))
    attested = _attested([clue.term.replace("*", "") for clue in composed], corpus, language)
    translated += [clue for clue, is_attested in zip(composed, attested, strict=True) if is_attested]

    vocabulary = Vocabulary(language)
    keys = folded(clue.term for clue in translated)
    return [
        c._replace(term=_wildcard(k, vocabulary) or c.term) for c, k in zip(translated, keys, strict=True)
    ]


def _first_senses(words: Sequence[str], pos: str, dictionaries: Sequence[Dictionary]) -> list[str]:
    """Each word's first sense, of its part of speech if possible, in the first dictionary that has any."""
    for dictionary in dictionaries:
        entries = [senses for w in words if (senses := dictionary.get(w) or dictionary.get(_lemmas(w, "en")))]
        if entries:
            firsts = (next((sense for sense in senses if sense.pos == pos), senses[0]) for senses in entries)
            return [term for sense in firsts for term in sense.terms]
    return []


def _lemmas(text: str, language: str) -> str:
    return " ".join(lemma(word, language).lower() for word in text.split())


def _attested(phrases: list[str], corpus: Sequence[str], language: str) -> list[bool]:
    """Whether the corpus has each phrase often enough, in any inflection."""
    wanted = [tuple(_lemmas(phrase, language).split()) for phrase in folded(phrases)]
    known, sizes = set(wanted), {len(phrase) for phrase in wanted}
    counts: Counter[tuple[str, ...]] = Counter()
    for first in range(0, len(corpus) if wanted else 0, 10_000):
        for line in folded(corpus[first : first + 10_000]):
            words = _lemmas(line, language).split()
            runs = (tuple(words[at : at + n]) for n in sizes for at in range(len(words) - n + 1))
            counts.update(run for run in runs if run in known)
    return [counts[phrase] >= ATTESTATIONS for phrase in wanted]


def _wildcard(word: str, vocabulary: Vocabulary) -> str | None:
    """The paper lemmatises the text. The stream does not, so a lemma gets a stem that is its own."""
    if "*" in word or " " in word:
        return None
    own = vocabulary.lemmas.get(word, word)
    for size in range(max(len(word) - _LONGEST_ENDING, _SHORTEST_STEM), len(word) + 1):
        uses = {taken: vocabulary.frequency[taken] for taken in vocabulary.starting(word[:size])}
        forms = sum(frequency for taken, frequency in uses.items() if vocabulary.lemmas[taken] == own)
        if len(uses) > 1 and forms >= _PURITY * sum(uses.values()):
            return word[:size] + "*"
    return None
