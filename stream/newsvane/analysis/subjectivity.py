"""The two sentence classifiers of Mihalcea et al.: rules over clues, and weights learned by projection."""

import numpy as np

from newsvane.analysis.arrays import Flags, Floats, Ints, Spans, steps
from newsvane.analysis.folding import NEWLINE, Tokens
from newsvane.analysis.lexicon import Classifier
from newsvane.analysis.sentences import Sentences
from newsvane.records import SentenceLabel

WEAK, STRONG = 1, 2
OBJECTIVE, SUBJECTIVE, UNKNOWN = range(3)
LABELS: tuple[SentenceLabel, ...] = ("objective", "subjective", "unknown")
_QUOTE = ord('"')
WEIGHT_UNIT = 1e-4  # weights are summed as integers, so that batching cannot change a result


def rule_labels(strong: Ints, weak: Ints, document: Ints, weak_clues: int = 2) -> Ints:
    """Section 3.2. The arrays hold each sentence's counts of clues and its document, in reading order."""
    follows = document[1:] == document[:-1]
    nearby = weak.copy()
    nearby[1:] += weak[:-1] * follows
    nearby[:-1] += weak[1:] * follows
    objective = (strong == 0) & (nearby <= weak_clues)
    return np.where(strong >= 2, SUBJECTIVE, np.where(objective, OBJECTIVE, UNKNOWN))


def apply_rules(clues: Spans, sentences: Sentences, weak_clues: int) -> Ints:
    """Per sentence: an index into `LABELS`."""
    real, sentence = sentences.has_words, sentences.of_token[clues.start]
    strong, weak = (
        np.bincount(sentence[clues.value == kind], minlength=len(real)) for kind in (STRONG, WEAK)
    )
    labels = np.full(len(real), UNKNOWN)
    labels[real] = rule_labels(strong[real], weak[real], sentences.text[real], weak_clues)
    return labels


def quoted(tokens: Tokens) -> Flags:
    """Per token: is it between quotation marks? A quotation ends with its paragraph at the latest."""
    is_break = tokens.mark_code == NEWLINE
    counted = is_break | (tokens.mark_code == _QUOTE)
    at, is_break = tokens.marks[counted], is_break[counted]
    number = np.arange(len(at))
    is_open = (number - np.maximum.accumulate(number * is_break)) % 2 == 1
    flags: Flags = is_open.repeat(steps(np.append(at, len(tokens))))
    flags[at] = False
    return flags


def probabilities(
    tokens: Tokens, weights: Ints, in_name: Flags, names: Spans, sentences: Sentences, classifier: Classifier
) -> Floats:
    """Per sentence: the probability that it is subjective. A name has no weight and counts as one token."""
    weights = weights * ~in_name
    total = sentences.total(weights) * WEIGHT_UNIT
    if classifier.quoted != 1 and (tokens.mark_code == _QUOTE).any():
        total += sentences.total(weights * quoted(tokens)) * (WEIGHT_UNIT * (classifier.quoted - 1))
    if classifier.length_power:
        extra = np.bincount(sentences.of_token[names.start], names.end - names.start - 1, len(sentences))
        total /= np.maximum(sentences.end - sentences.start - extra, 1) ** classifier.length_power
    return np.round(0.5 + 0.5 * np.tanh((total + classifier.bias) / 2), 3)
