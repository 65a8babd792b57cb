"""One language's analysis, from articles to scored mentions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from newsvane.analysis import subjectivity
from newsvane.analysis.arrays import Flags, Floats, Ints, Spans, merged
from newsvane.analysis.automaton import CLUE, CUE, FEATURE, TERM, AutomatonBuilder
from newsvane.analysis.cast import Cast
from newsvane.analysis.context import Context, TermTable, find_context
from newsvane.analysis.folding import Tokens, tokenize, words_of
from newsvane.analysis.inflection import Inflection
from newsvane.analysis.known_words import KnownWords
from newsvane.analysis.lexicon import PAPER, Lexicon, Listed, Profile, Weights
from newsvane.analysis.listed import NOBODY, ListedNames
from newsvane.analysis.matching import Matches
from newsvane.analysis.name_forms import NameForms
from newsvane.analysis.name_rules import INFLECTING, Verdicts
from newsvane.analysis.names import find_names
from newsvane.analysis.scoring import polarities, term_values
from newsvane.analysis.sentences import Sentences, split_sentences
from newsvane.analysis.targets import locate_targets
from newsvane.records import Article

_ABBREVIATION = 1  # the value in the CUE layer of a phrase


@dataclass(frozen=True)
class Reading:
    """All that was found in a batch. Its texts are each article's title and then its text."""

    articles: Sequence[Article]
    matches: Matches
    sentences: Sentences
    subjectivity: Floats  # per sentence
    in_name: Flags  # per token
    cast: Cast
    context: Context
    values: Floats  # per pair of the context

    # Per mention.
    entity: Ints  # number in the cast
    text: Ints
    sentence: Ints
    start: Ints  # in the batch's text
    end: Ints
    score: Floats
    polarity: Ints

    def clues(self) -> Spans:
        matches = self.matches
        clues = matches.longest(matches.single(CLUE), matches.phrases(CLUE))
        return clues.take(~clues.touch(self.in_name))


class Engine:
    """Not for two threads at once."""

    def __init__(self, lexicon: Lexicon, listed: Sequence[Listed], profile: Profile) -> None:
        self.lexicon, self.profile = lexicon, profile
        self._inflection = Inflection(lexicon)
        builder = AutomatonBuilder(self._inflection)
        self.terms = _add_terms(lexicon, profile, builder)
        self._listed = ListedNames(listed, builder, self._inflection.inflects)
        self._forms = NameForms(lexicon, self._inflection)
        self._cast, self._verdicts = Cast(self._listed, self._forms), Verdicts()
        weights = lexicon.classifier.weights.items()
        for layer, values in (
            (CUE, {term: _ABBREVIATION for term in lexicon.abbreviations if "." in term}),
            (CLUE, {term: subjectivity.WEAK + strong for term, strong in lexicon.clues.items()}),
            (FEATURE, {term: round(weight / subjectivity.WEIGHT_UNIT) or 1 for term, weight in weights}),
        ):
            for words, value in zip(words_of(list(values)), values.values(), strict=True):
                builder.add(words, layer, value)
        for words, cue in zip(words_of(list(lexicon.cues)), lexicon.cues.values(), strict=True):
            if len(words) == 1:
                builder.add(words, CUE, cue)
                if cue & INFLECTING and self._inflection.inflects:
                    builder.add(words, CUE, cue & INFLECTING, inflects=True)
        self._automaton = builder.build()
        self._known_words = KnownWords(self._automaton, self._inflection)

    def match(self, texts: Sequence[str]) -> Matches:
        return Matches(tokenize(texts), self._known_words, self._automaton)

    def read(self, articles: Sequence[Article]) -> Reading:
        matches = self.match([text for article in articles for text in (article.title, article.text)])
        if self._cast.is_full:
            self._cast = Cast(self._listed, self._forms)
        tokens, cues, cast = matches.tokens, matches.cues, self._cast
        targets = locate_targets(articles, tokens)

        listed = self._listed.find(matches)
        known = merged(listed, matches.phrases(CUE))
        sentences = _split(tokens, cues, merged(known, targets.span) if targets else known, known)
        names = find_names(tokens, cues, sentences, listed, self._listed, self._forms, self._verdicts, cast)

        mentions = names.take(names.value != NOBODY)
        text = sentences.text[sentences.of_token[mentions.start]]
        columns = [*mentions, text, *tokens.offsets(mentions.start, mentions.end)]
        if targets:
            first, last, article = targets.span
            given = (
                first,
                last,
                targets.entities(tokens, names, cast),
                2 * article + 1,
                targets.start,
                targets.end,
            )
            kept = ~targets.chosen[text // 2]
            columns = [
                np.concatenate([ours[kept], theirs]) for ours, theirs in zip(columns, given, strict=True)
            ]
            order = columns[3].argsort(kind="stable")
            columns = [column[order] for column in columns]
            names = merged(names.take(~names.touch(targets.span.cover(len(tokens)))), targets.span)
        first, last, entity, text, start, end = columns

        in_name = names.cover(len(tokens))
        probability = subjectivity.probabilities(
            tokens, matches.words(FEATURE), in_name, names, sentences, self.lexicon.classifier
        )
        context = find_context(
            matches,
            sentences,
            probability,
            names,
            in_name,
            Spans(first, last, entity),
            self.terms,
            self.profile,
        )
        values = term_values(context, self.terms, self.profile)
        score = np.bincount(context.mention, values, len(entity)).astype(np.float64)
        return Reading(
            articles=articles,
            matches=matches,
            sentences=sentences,
            subjectivity=probability,
            in_name=in_name,
            cast=cast,
            context=context,
            values=values,
            entity=entity,
            text=text,
            sentence=sentences.of_token[first],
            start=start,
            end=end,
            score=score,
            polarity=polarities(score, self.profile),
        )


def _split(tokens: Tokens, cues: Ints, whole: Spans, known: Spans) -> Sentences:
    inside = Spans(whole.start, np.maximum(whole.end - 1, whole.start), whole.value).cover(len(tokens))
    return split_sentences(tokens, cues, known.cover(len(tokens)), inside)


def _add_terms(lexicon: Lexicon, profile: Profile, builder: AutomatonBuilder) -> TermTable:
    """Terms and modifiers share a layer, so that the more specific of the two takes a word."""
    written = list(lexicon.terms | lexicon.modifiers)
    nothing = Weights(0, 0, 0)
    entries: dict[tuple[str, ...], tuple[str, Weights, int]] = {(): ("", nothing, 0)}
    for term, words in zip(written, words_of(written), strict=True):
        text, weights, kind = entries.get(tuple(words), (term, nothing, 0))
        entries[tuple(words)] = text, lexicon.terms.get(term, weights), lexicon.modifiers.get(term, kind)
    for number, key in enumerate(entries):
        builder.add(list(key), TERM, number)
    texts, all_weights, kinds = zip(*entries.values(), strict=True)
    numbers = np.array(all_weights, np.float64)
    value, weight = numbers[:, 0].copy(), numbers[:, 1:].copy()
    counts = value != 0 if profile is PAPER else np.count_nonzero(weight, axis=1) > 0
    return TermTable(list(texts), value, weight, np.array(kinds, np.intp), counts)
