"""All the names in a batch: listed, guessed, and those that refer back to one of these."""

from collections import defaultdict
from itertools import islice

import numpy as np

from newsvane.analysis.arrays import Flags, Ints, Spans, among, indexes, merged, ranges, where
from newsvane.analysis.cast import Cast
from newsvane.analysis.folding import CAPITALISED, Tokens
from newsvane.analysis.guessing import declares_acronym, guess_names
from newsvane.analysis.inflection import SHORTEST_STEM, Inflection
from newsvane.analysis.listed import NOBODY, ListedNames
from newsvane.analysis.name_forms import NameForms
from newsvane.analysis.name_rules import COMMON, COMPANY, GIVEN, ORDINARY, PARTICLE, PERSON, PLACE, Verdicts
from newsvane.analysis.sentences import Sentences

_MOST_NAMESAKES = 32  # per article; more than real text has, and it keeps the work linear


def _articles(sentences: Sentences, tokens: Ints) -> Ints:
    return sentences.text[sentences.of_token[tokens]] // 2


def _keys(tokens: Tokens, sentences: Sentences, words: Ints, inflection: Inflection) -> Ints:
    """Equal for the forms of one word in one article, and for few others."""
    key = _articles(sentences, words)
    if not inflection.inflects:
        return tokens.hash[words].view(np.int64) + key
    for letter in range(SHORTEST_STEM):
        key = key * 1_000_003 + tokens.codes[tokens.start[words] + letter] * (letter < tokens.size(words))
    return key


def _numbered(tokens: Tokens, names: Spans, has_form: Flags, cast: Cast) -> Ints:
    """Each guessed name's number in the cast."""
    start, end, kind = names
    full = tokens.written(start, end)
    bare = full.copy()
    # "Zentrix" and "Zentrix Inc." are one company.
    if len(companies := where(has_form)):
        shorter = tokens.written(start[companies], end[companies] - 1)
        for at, name in zip(companies.tolist(), shorter, strict=True):
            bare[at] = name
    return cast.guessed(zip(full, bare, (kind == PERSON).tolist(), strict=True))


def _one_form_each(tokens: Tokens, sentences: Sentences, names: Spans, inflection: Inflection) -> Ints:
    """The entities of `names`, after each has taken that of its shortest form in the article."""
    keys = _keys(tokens, sentences, names.end - 1, inflection) * 31 + (names.end - names.start)
    keys = keys * 1_000_003 + tokens.code(names.start)
    order = np.lexsort((tokens.end[names.end - 1] - tokens.start[names.start], keys))
    keys, value = keys[order], names.value.copy()
    differing = keys[1:][(keys[1:] == keys[:-1]) & (value[order][1:] != value[order][:-1])]
    rivals = among(keys, differing)
    order = order[rivals]
    words = iter(tokens.folded(indexes(names.start[order], names.end[order])))
    known: dict[int, list[tuple[list[str], int]]] = defaultdict(list)
    for at, key, (start, end, entity) in zip(
        order.tolist(), keys[rivals].tolist(), names.take(order).rows(), strict=True
    ):
        name = list(islice(words, end - start))
        same = [first for form, first in known[key] if all(map(inflection.same_name, form, name))]
        if same:
            value[at] = same[0]
        elif len(known[key]) < _MOST_NAMESAKES:
            known[key].append((name, entity))
    return value


def _entities(
    tokens: Tokens, cues: Ints, sentences: Sentences, guessed: Spans, forms: NameForms, cast: Cast
) -> Spans:
    if not len(guessed.start):
        return guessed
    names = Spans(
        guessed.start, guessed.end, _numbered(tokens, guessed, _has_legal_form(cues, guessed), cast)
    )
    if not forms.inflection.inflects or len(names.start) == 1:
        return names
    return Spans(names.start, names.end, _one_form_each(tokens, sentences, names, forms.inflection))


def _has_legal_form(cues: Ints, guessed: Spans) -> Flags:
    return (
        (guessed.value != PERSON) & (cues[guessed.end - 1] & COMPANY != 0) & (guessed.end - guessed.start > 1)
    )


def _surnames(tokens: Tokens, cues: Ints, names: Spans) -> Flags:
    """Which names are a surname alone: Dijk, Van Dijk, Ocasio-Cortez."""
    surname = np.ones(len(names.start), np.bool_)
    if len(surname):
        owner, token = ranges(names.start + 1, names.end)
        surname[owner[~tokens.joined[token] & (cues[token - 1] & PARTICLE == 0)]] = False
    return surname


def find_names(
    tokens: Tokens,
    cues: Ints,
    sentences: Sentences,
    found: Spans,
    listed: ListedNames,
    forms: NameForms,
    verdicts: Verdicts,
    cast: Cast,
) -> Spans:
    """Every name, by start, given the listed ones `found`. Values are numbers in the cast, or NOBODY."""
    gives_way = listed.gives_way[np.maximum(found.value, NOBODY)]
    guesses = guess_names(tokens, cues, found, gives_way, sentences, forms, verdicts)
    cues = guesses.cues
    # Shipped names give way to a place, and to a common word that has a capital only as the first.
    opening = (sentences.start[sentences.of_token[found.start]] == found.start) & (
        cues[found.start] & COMMON != 0
    )
    mistaken = guesses.places.cover(len(tokens))[found.start] | (
        opening & (tokens.shape[found.start] == CAPITALISED)
    )
    if not forms.has_capitals:
        mistaken |= gives_way & (cues[found.end] & PLACE != 0)
    mistaken &= (found.end - found.start == 1) & ~listed.is_own[np.maximum(found.value, NOBODY)]
    found = found.take(~(guesses.names.cover(len(tokens))[found.start] | mistaken))
    found = listed.settle(found, tokens, _articles(sentences, found.start))

    def entities(names: Spans) -> Spans:
        return _entities(tokens, cues, sentences, names, forms, cast)

    # Most surnames refer back, so they become entities only if they are left over.
    alone = (guesses.names.value == PERSON) & _surnames(tokens, cues, guesses.names)
    surnames, full = guesses.names.take(alone), guesses.names.take(~alone)
    guessed = entities(full)

    people = found.take(listed.is_person[np.maximum(found.value, NOBODY)])
    is_surname = _surnames(tokens, cues, people)
    in_full = merged(people.take(~is_surname), guessed.take(full.value == PERSON))
    names = merged(found, guessed)
    declaring = names.take(declares_acronym(tokens, names.end) & (names.end - names.start > 1))
    companies = guessed.take(_has_legal_form(cues, full) & (guessed.end - guessed.start == 2))
    if not any(len(some.start) for some in (in_full, declaring, companies)):
        return merged(names, entities(surnames))

    # Whatever might refer back, by its last word; the value is where it starts.
    first = np.zeros(len(tokens), np.intp)
    others = guesses.others
    first[others.end - 1] = np.where(_surnames(tokens, cues, others), others.start, others.end - 1)
    first[found.end - 1] = 0
    for short in names.take(names.end - names.start == 1), people.take(is_surname), surnames:
        first[short.end - 1] = short.start
    # "World Health Organization (WHO)" is one mention, not two.
    first[declaring.end + 1] = 0
    short_forms = _short_forms(tokens, cues, in_full, declaring, companies)
    back = _refer_back(tokens, sentences, short_forms, where(first != 0), forms.inflection)
    back = Spans(first[back.start], back.end, back.value)

    # A listed name stays its own entity's where the article also gives that entity's full name.
    key = _articles(sentences, found.start) << 32 | (found.value + 1)
    certain = among(key, key[found.end - found.start > 1]) & (found.value != NOBODY)
    back = back.take(~found.take(certain).cover(len(tokens))[back.start])
    replaced = back.cover(len(tokens))
    replaced[declaring.end + 1] = True
    return merged(
        names.take(~replaced[names.start]), back, entities(surnames.take(~replaced[surnames.start]))
    )


def _short_forms(tokens: Tokens, cues: Ints, people: Spans, declaring: Spans, companies: Spans) -> Spans:
    """The words by which full names may be called again. `end` is where the full name starts."""
    start, end, person = people
    forms = merged(
        Spans(end - 1, start, person),
        # A first name, a surname that stands first (Nagy Péter), or the first of two (García Márquez).
        Spans(start, start, person).take((cues[start] & ORDINARY == 0) & (tokens.shape[start] != 0)),
        Spans(end - 2, start, person).take(
            (end - start > 2) & (cues[end - 2] & (GIVEN | PARTICLE | ORDINARY) == 0)
        ),
        Spans(declaring.end + 1, declaring.start, declaring.value),
        Spans(companies.start, companies.start, companies.value),
    )
    return forms.take((tokens.size(forms.start) > 1) & (forms.value != NOBODY))


def _refer_back(
    tokens: Tokens, sentences: Sentences, short_forms: Spans, bare: Ints, inflection: Inflection
) -> Spans:
    """Find the entity behind each of the `bare` words that is a short form of one name in its article."""
    known_keys, bare_keys = (
        _keys(tokens, sentences, words, inflection) for words in (short_forms.start, bare)
    )
    # Each entity's first use of a short form is enough, however often its full name stands.
    order = np.lexsort((short_forms.value, known_keys))
    known_keys, short_forms = known_keys[order], short_forms.take(order)
    is_first = np.ones(len(order), np.bool_)
    is_first[1:] = (known_keys[1:] != known_keys[:-1]) | (short_forms.value[1:] != short_forms.value[:-1])
    known_keys, short_forms = known_keys[is_first], short_forms.take(is_first)

    order = bare_keys.argsort()  # a search is several times faster in order
    bare, bare_keys = bare[order], bare_keys[order]
    first = known_keys.searchsorted(bare_keys)
    which, form = ranges(
        first, np.minimum(known_keys.searchsorted(bare_keys, "right"), first + _MOST_NAMESAKES)
    )
    word, (short, full, entity) = bare[which], short_forms.take(form)
    # A title comes first but is written last, so it may refer to any name in the text.
    fits = (sentences.text[sentences.of_token[word]] % 2 == 0) | (full < word)
    fits &= tokens.shape[word] >= tokens.shape[short]
    if len(other := where(fits & (tokens.hash[word] != tokens.hash[short]))):
        fits[other] = list(map(inflection.same_name, tokens.folded(short[other]), tokens.folded(word[other])))
    fits &= np.bincount(which[fits], minlength=len(bare))[which] == 1
    return Spans(word, word + 1, entity).take(fits)
