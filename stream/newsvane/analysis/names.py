"""All the names in a batch: listed, guessed, and those that refer back to one of these."""

import numpy as np

from newsvane.analysis.arrays import Flags, Ints, Spans, among, merged, ranges, where
from newsvane.analysis.cast import Cast
from newsvane.analysis.folding import CAPITALISED, Tokens
from newsvane.analysis.guessing import declares_acronym, guess_names
from newsvane.analysis.listed import NOBODY, ListedNames
from newsvane.analysis.name_forms import NameForms
from newsvane.analysis.name_rules import COMMON, COMPANY, PARTICLE, PERSON, PLACE, Verdicts
from newsvane.analysis.references import (
    have_initials,
    listed_variants,
    one_form_each,
    refer_back,
    short_forms_of,
    spell_out,
)
from newsvane.analysis.sentences import Sentences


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
    return Spans(names.start, names.end, one_form_each(tokens, sentences, names, forms.inflection))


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
    variants = listed_variants(tokens, cues, guesses.names, found, listed)
    unlisted = guesses.names.take(~among(guesses.names.start, variants.start))
    found = merged(found.take(~(guesses.names.cover(len(tokens))[found.start] | mistaken)), variants)
    found = listed.settle(found, tokens, sentences.articles(found.start))

    def entities(names: Spans) -> Spans:
        return _entities(tokens, cues, sentences, names, forms, cast)

    # Most surnames refer back, so they become entities only if they are left over.
    alone = (unlisted.value == PERSON) & _surnames(tokens, cues, unlisted)
    surnames, full = unlisted.take(alone), unlisted.take(~alone)
    guessed = entities(full)

    people = found.take(listed.is_person[np.maximum(found.value, NOBODY)])
    is_surname = _surnames(tokens, cues, people)
    if len(initialled := where(have_initials(cues, full))):
        known = merged(people.take(~is_surname), guessed.take(full.value == PERSON))
        guessed.value[initialled] = spell_out(tokens, cues, sentences, guessed.take(initialled), known, forms)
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
    short_forms = short_forms_of(tokens, cues, in_full, declaring, companies)
    back = refer_back(tokens, sentences, short_forms, where(first != 0), forms.inflection)
    back = Spans(first[back.start], back.end, back.value)

    # A listed name stays its own entity's where the article also gives that entity's full name.
    key = sentences.articles(found.start) << 32 | (found.value + 1)
    certain = among(key, key[found.end - found.start > 1]) & (found.value != NOBODY)
    back = back.take(~found.take(certain).cover(len(tokens))[back.start])
    replaced = back.cover(len(tokens))
    replaced[declaring.end + 1] = True
    return merged(
        names.take(~replaced[names.start]), back, entities(surnames.take(~replaced[surnames.start]))
    )
