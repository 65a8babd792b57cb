"""Which short or inflected names stand for an entity that is named in full."""

from collections import defaultdict
from itertools import islice

import numpy as np

from newsvane.analysis.arrays import Flags, Ints, Spans, among, indexes, merged, ranges, where
from newsvane.analysis.folding import Tokens
from newsvane.analysis.inflection import SHORTEST_STEM, Inflection
from newsvane.analysis.listed import NOBODY, ListedNames, openings
from newsvane.analysis.name_forms import NameForms
from newsvane.analysis.name_rules import GIVEN, INITIAL, ORDINARY, PARTICLE, PERSON, PERSONAL
from newsvane.analysis.sentences import Sentences

_MOST_NAMESAKES = 32  # per article; more than real text has, and it keeps the work linear


def _keys(tokens: Tokens, sentences: Sentences, words: Ints, inflection: Inflection) -> Ints:
    """Equal for the forms of one word in one article, and for few others."""
    key = sentences.articles(words)
    if not inflection.inflects:
        return tokens.hash[words].view(np.int64) + key
    for letter in range(SHORTEST_STEM):
        key = key * 1_000_003 + tokens.codes[tokens.start[words] + letter] * (letter < tokens.size(words))
    return key


def one_form_each(tokens: Tokens, sentences: Sentences, names: Spans, inflection: Inflection) -> Ints:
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


def have_initials(cues: Ints, guessed: Spans) -> Flags:
    """Which guesses are a person's initials and surname."""
    start, end, kind = guessed
    return (kind == PERSON) & (cues[start] & cues[end - 3] & INITIAL != 0) & (end - start >= 3)


def listed_variants(tokens: Tokens, cues: Ints, guessed: Spans, found: Spans, listed: ListedNames) -> Spans:
    """The guesses such as "V. Putin" and "Vladimir V. Putin", which start and end as a listed name does."""
    long = guessed.take((guessed.value == PERSON) & (guessed.end - guessed.start >= 3))
    if not len(long.start):
        return long
    _, end, entity = found.take(among(found.start, long.end - 1) & (found.end - found.start == 1))
    variants = Spans(long.start[long.end.searchsorted(end)], end, entity)
    keys = openings(tokens, variants.start, entity, cues[variants.start] & INITIAL == 0)
    return variants.take(listed.openings.searchsorted(keys) < listed.openings.searchsorted(keys, "right"))


def spell_out(
    tokens: Tokens, cues: Ints, sentences: Sentences, abridged: Spans, people: Spans, forms: NameForms
) -> Ints:
    """The entity of each name with initials: that of a full name in its article that fits, or its own."""
    people = people.take(cues[people.start] & INITIAL == 0)
    surnames = Spans(people.end - 1, people.start, people.value)
    back = refer_back(tokens, sentences, surnames, abridged.end - 1, forms.inflection)
    which, entity = abridged.end.searchsorted(back.end), abridged.value.copy()
    known = openings(tokens, people.start, people.value)
    fits = among(openings(tokens, abridged.start[which], back.value), known)
    entity[which[fits]] = back.value[fits]
    return entity


def short_forms_of(tokens: Tokens, cues: Ints, people: Spans, declaring: Spans, companies: Spans) -> Spans:
    """The words by which full names may be called again. `end` is where the full name starts."""
    start, end, person = people
    forms = merged(
        Spans(end - 1, start, person).take(cues[end - 1] & PERSONAL == 0),  # not "Jr" or "III"
        # A first name, a surname that stands first (Nagy Péter), or the first of two (García Márquez).
        Spans(start, start, person).take((cues[start] & ORDINARY == 0) & (tokens.shape[start] != 0)),
        Spans(end - 2, start, person).take(
            (end - start > 2) & (cues[end - 2] & (GIVEN | PARTICLE | ORDINARY) == 0)
        ),
        Spans(declaring.end + 1, declaring.start, declaring.value),
        Spans(companies.start, companies.start, companies.value),
    )
    return forms.take((tokens.size(forms.start) > 1) & (forms.value != NOBODY))


def refer_back(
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
