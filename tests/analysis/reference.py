"""The paper's scorer, written plainly. A sentence is a list of (word, start, end)."""


def fits(pattern, word):
    word = word.lower()
    return word.startswith(pattern[:-1]) if pattern.endswith("*") else word == pattern


def longest_matches(sentence, patterns, taken, fits):
    """(first word, last word, pattern): of overlaps the longest, then first, then most specific."""
    found = []
    for pattern in patterns:
        parts = pattern.split()
        for first in range(len(sentence) - len(parts) + 1):
            words = sentence[first : first + len(parts)]
            if all(fits(part, word) for part, (word, _, _) in zip(parts, words, strict=True)):
                specific = len(pattern.replace("*", "")), "*" not in pattern
                found.append((words[-1][2] - words[0][1], -first, specific, len(parts), pattern))
    chosen = []
    for _, first, _, size, pattern in sorted(found, reverse=True):
        places = set(range(-first, size - first))
        if not places & taken:
            taken |= places
            chosen.append((-first, size - first - 1, pattern))
    return sorted(chosen)


def score(sentence, names, terms, modifiers):
    """Each mention as (name, start, end, [(start, end, value)])."""
    taken = set()
    mentions = longest_matches(sentence, names, taken, str.__eq__)
    matches = longest_matches(sentence, [*terms, *modifiers], taken, fits)
    valued, waiting = [], []
    for first, last, pattern in matches:
        if pattern in modifiers:
            waiting.append((first, last, modifiers[pattern]))
            continue
        acting = [modifier for modifier in waiting if first - modifier[1] <= 3]
        kinds, waiting = [kind for _, _, kind in acting], []
        strength = max(abs(terms[pattern]) + kinds.count("enhancer") - kinds.count("diminisher"), 0)
        value = strength if terms[pattern] > 0 else -strength
        if "negation" in kinds:
            value = -1 if value > 2 else -value
        valued.append(
            (first, last, (sentence[acting[0][0] if acting else first][1], sentence[last][2], value))
        )
    return [
        (
            name,
            sentence[a][1],
            sentence[b][2],
            [t for first, last, t in valued if t[2] and last >= a - 6 and first <= b + 6],
        )
        for a, b, name in mentions
    ]
