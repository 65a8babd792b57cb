"""The words and stems that a shipped classifier weighs, each described in a way that all languages share."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from scipy import sparse

from newsvane.lexicon.build.teachers import Encode
from newsvane.lexicon.lists import read_entries, read_identity, read_markers
from newsvane.lexicon.read import read_lexicon
from newsvane.lexicon.sentences import Bag
from newsvane.lexicon.terms import TermIndex, folded
from newsvane.lexicon.vocabulary import Vocabulary

QUOTED = 0.1
LENGTH_POWER = 0.5

_FREQUENT_TERMS = 8000
_WHOLE_WORDS = 300  # the most frequent are function words, whose forms differ in what they tell
_STEM = 6
_MARKS = "?!:;(,.—%…"


class Features:
    """A term's kind is that of its most frequent word: a marker's kind, a sentiment value or a frequency."""

    def __init__(self, folder: Path, language: str, encode: Encode) -> None:
        self.lexicon = read_lexicon(folder, language)
        prefixes = [*self.lexicon.prefixes, *self.lexicon.negation_prefixes]
        vocabulary = Vocabulary(language)
        values = {e.term: e.value for e in read_entries(folder / "corrections.tsv") if e.value is not None}
        markers, sentiment = TermIndex(read_markers(folder), prefixes), TermIndex(values, prefixes)
        listed = [*markers.entries, *(term for term, value in sentiment.entries.items() if value)]
        self.identity = {word for word in folded(read_identity(folder)) if " " not in word}

        words = _typical_words([term for term in listed if " " not in term], vocabulary, prefixes)
        words = {term: word for term, word in words.items() if word not in self.identity}
        kinds = {}
        for term, word in words.items():
            value, frequency = sentiment.get(word), vocabulary.frequency.get(word, 0)
            band = "frequent" if frequency > 1e-3 else "usual" if frequency > 3e-5 else "rare"
            kinds[term] = markers.get(word) or (f"sentiment {value:g}" if value else band)
        self.kinds = kinds | {mark: mark for mark in _MARKS} | {f"{digit}*": "number" for digit in range(10)}
        self.terms = list(self.kinds)

        # A stem that takes no frequent word is no word itself, so the encoder has nothing to say about it.
        spelled = {
            n: vocabulary.spelling[w] for n, w in enumerate(words.values()) if w in vocabulary.spelling
        }
        vectors = encode(list(spelled.values()))
        self.vectors = np.zeros((len(self.terms), vectors.shape[1]), np.float32)
        self.vectors[list(spelled)] = (vectors - vectors.mean(0)) / vectors.std()
        self._index = TermIndex({term: number for number, term in enumerate(self.terms)}, prefixes)

    def matrix(self, sentences: Sequence[Bag]) -> sparse.csr_array:
        """(sentence, term): what each term's weight is multiplied by in the sentence's logit."""
        distinct = {word for bag in sentences for word in bag.tokens} - self.identity
        numbers = {word: number for word in distinct if (number := self._index.get(word)) is not None}
        cells = [
            (row, numbers[word], (QUOTED if quoted else 1) / bag.length**LENGTH_POWER)
            for row, bag in enumerate(sentences)
            for word, quoted in zip(bag.tokens, bag.quoted, strict=True)
            if word in numbers
        ]
        rows, columns, values = zip(*cells, strict=True)
        return sparse.csr_array((values, (rows, columns)), (len(sentences), len(self.terms)))

    def neutral_identity(self) -> Mapping[str, float]:
        """Rows that keep identity words from the stems above them."""
        return {word: 0.0 for word in self.identity if self._index.term(word)}


def _typical_words(listed: list[str], vocabulary: Vocabulary, prefixes: list[str]) -> dict[str, str]:
    """A term for each frequent word, and the listed stems, each with the most frequent word it takes."""
    index = TermIndex(dict.fromkeys(listed), prefixes)
    words: dict[str, str] = {}
    for rank, word in enumerate(vocabulary.frequency):
        if term := index.term(word):
            words.setdefault(term, word)
        elif len(words) < _FREQUENT_TERMS:
            words.setdefault(word if len(word) < _STEM or rank < _WHOLE_WORDS else word[:_STEM] + "*", word)
    return words | {term: term.rstrip("*") for term in listed if term not in words and "*" in term}
