"""Any number of distinct articles from a fixed set of real ones.

The set is sent round after round. Each article gets an id of its own, and a meaningless word of its own at
the end of every sentence, so that no sentence is a copy. The word changes no score, so the right totals of
n rounds are n times those of one.
"""

import re
from collections import Counter
from datetime import UTC, datetime
from itertools import count

import orjson

from newsvane import Analyzer
from newsvane.analysis.cast import entity_id

FILES = ("articles/worldwide.en.jsonl", "articles/wikinews.en.jsonl")
_WORD, _END = "qzWORDqz", b"qzENDqz"
_LAST_LETTER = re.compile(r".*[^\W_]", re.DOTALL)
_CONSONANTS = str.maketrans("0123456789", "bcdfghjklm")
_SYLLABLES = ("ba", "do", "fe", "gu", "ki", "lo", "mu", "ne", "ri", "vo")


def person(number):
    """An invented name, on no list."""
    syllables = [_SYLLABLES[int(digit)] for digit in f"{number:08}"]
    return f"Z{''.join(syllables[:4])} X{''.join(syllables[4:])}"


def person_id(number):
    return entity_id(person(number))


class Corpus:
    def __init__(self, data, most=None):
        lines = [line for name in FILES for line in (data / name).read_bytes().splitlines()]
        self.originals = [orjson.loads(line) for line in lines[:most]]
        scored = Analyzer().analyze_batch(self.originals, sentences="all")
        self._templates = list(map(_template, self.originals, scored))
        self._serials = count()
        # The peers cannot find unlisted names, so they are given all that our analyzer finds.
        self.names = {mention.text: mention.entity for one in scored for mention in one.mentions}
        self.mentions = sum(len(one.mentions) for one in scored) / len(self)
        self.size = sum(map(len, self.rounds(1))) / len(self)

    def __len__(self):
        return len(self._templates)

    def rounds_for(self, articles):
        return max(1, round(articles / len(self)))

    def rounds(self, rounds):
        return [self.article(place) for place in range(rounds * len(self))]

    def article(self, place, people=(), published=None):
        """A new article as JSON. It ends with one more sentence about each of the invented `people`."""
        word = f"qz{next(self._serials):08}".translate(_CONSONANTS)
        end = "".join(rf"\n\nMr {person(number)} spoke on the matter {word}." for number in people)
        value = self._templates[place % len(self)].replace(_WORD.encode(), word.encode())
        value = value.replace(_END, end.encode())
        if published is None:
            return value
        return b'{"published":"%s",%s' % (
            datetime.fromtimestamp(published, UTC).isoformat().encode(),
            value[1:],
        )


def _template(original, scored):
    fields = {"title": original.get("title") or "", "text": original["text"]}
    seen = Counter()
    for sentence in reversed(scored.sentences):
        if words := _LAST_LETTER.match(sentence.text):
            # A sentence that an article repeats gets the word once more each time.
            spelling = re.sub(r"\W", "", sentence.text.lower())
            seen[spelling] += 1
            text, at = fields[sentence.field], sentence.start + words.end()
            fields[sentence.field] = text[:at] + f" {_WORD}" * seen[spelling] + text[at:]
    fields["text"] += _END.decode()
    return orjson.dumps({"id": _WORD, "language": "en", "url": original.get("url"), **fields})
