import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsvane import Analyzer, NewsvaneError
from newsvane.analysis.automaton import FEATURE
from newsvane.analysis.engine import Engine
from newsvane.analysis.lexicon import PAPER, Classifier, Lexicon
from newsvane.cli import main
from newsvane.lexicon.build.dictionaries import Sense, open_dictionary
from newsvane.lexicon.terms import TermIndex

FILES = {
    "english": "term\tvalue\nexcellent\t4\nfail*\t-2\nfailsafe\t0\nfine\t2\nsharp\t2\n",
    "spanish": "term\tvalue\nexcelente\t2\nfracaso\t-2\nmulta\t-2\nseguro\t2\n",
    "from-english": "excellent\tutmärkt\nfailure\tfiasko\nfailsafe\tsäker\nfine\tfin|böter\nsharp\tvass\n",
    "from-spanish": "excelente\tutmärkt\nfracaso\tfiasko\nmulta\tböter\nseguro\tsäker\n",
}


def triangulate(tmp_path, files):
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    options = [part for name in files for part in (f"--{name}", str(tmp_path / name))]
    return main(["lexicon", "triangulate", "sv", "--output", str(tmp_path / "my/sv/sentiment.tsv"), *options])


def test_only_what_both_routes_agree_on_is_kept(tmp_path):
    assert triangulate(tmp_path, FILES) == 0
    assert (tmp_path / "my/sv/sentiment.tsv").read_text().splitlines()[1:] == [
        "fiasko\t-2\tfail*",
        "utmärkt\t2\texcellent",
    ]


def test_the_shipped_lists_give_a_seventeenth_language(tmp_path):
    assert triangulate(tmp_path, {name: FILES[name] for name in ("from-english", "from-spanish")}) == 0
    article = {"text": "Norvia är ett fiasko.", "language": "sv", "targets": [{"start": 0, "end": 6}]}
    assert Analyzer(lexicons=tmp_path / "my").analyze(article).mentions[0].polarity == "negative"


def test_an_empty_intersection_writes_nothing(tmp_path, capsys):
    assert triangulate(tmp_path, FILES | {"from-spanish": "utmärkt\texcelente\n"}) == 1
    assert "no word came through both routes" in capsys.readouterr().err
    assert not (tmp_path / "my").exists()


@pytest.mark.parametrize(
    "content",
    [
        "Good\tbra\ngood\tgod, fin\n",
        "My words\r\n\r\ngood;bra\r\n;\r\ngood;god|fin\r\n",
        'good,bra (adj.)\ngood,"god, fin"\n',
        "good bra\ngood god|fin\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content):
    (tmp_path / "words").write_text(content)
    assert open_dictionary(tmp_path / "words", "en", "sv") == {
        "good": [Sense(("bra",)), Sense(("god", "fin"))]
    }


def test_dictd_is_read_in_either_direction(tmp_path):
    entry = "dobry /ˈdɔbrɨ/ <adj>\n1. good, fine 2.\nwyjaśnienie\n2. kind\n".encode()
    (tmp_path / "freedict-pol-eng.dict.dz").write_bytes(gzip.compress(entry))
    index = tmp_path / "freedict-pol-eng.index"
    index.write_text(f"dobry\tA\t{'wxyz0123456789+/'[len(entry) - 48] if len(entry) < 64 else 'BA'}\n")
    assert open_dictionary(index, "pl", "en") == {
        "dobry": [Sense(("good", "fine"), "adj", 0), Sense(("kind",), "adj", 1)]
    }
    assert open_dictionary(index, "en", "pl")["kind"] == [Sense(("dobry",), "adj")]
    (tmp_path / "freedict-pol-eng.dict.dz").write_bytes(b"not packed")
    with pytest.raises(NewsvaneError, match="dictd"):
        open_dictionary(index, "pl", "en")


def test_wordnets_are_joined_by_synset_in_the_order_of_use(tmp_path):
    (tmp_path / "wordnet").mkdir()
    (tmp_path / "wordnet/index.sense").write_text(
        "fine%1:21:00:: 00000001 1 2\nfine%5:00:00:good:00 00000002 1 9\n"
    )
    (tmp_path / "wn-data-swe.tab").write_text(
        "# Swedish\n00000001-n\tswe:lemma\tböter\n00000002-a\tlemma\tfin\n00000002-a\tswe:def\t0\tbra nog\n"
    )
    assert open_dictionary(tmp_path, "en", "sv") == {
        "fine": [Sense(("fin",), "adj"), Sense(("böter",), "noun")]
    }
    with pytest.raises(NewsvaneError, match="no translations from en to da"):
        open_dictionary(tmp_path, "en", "da")


WORD = st.text("abc", min_size=1, max_size=5)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.lists(st.builds(str.__add__, WORD, st.sampled_from(["", "*"])), unique=True),
    st.lists(WORD, min_size=1),
)
def test_the_builders_match_words_as_the_automaton_does(terms, words):
    weights, prefixes = {term: float(n) for n, term in enumerate(terms, 1)}, ["a", "ab"]
    engine = Engine(Lexicon("xx", prefixes=prefixes, classifier=Classifier(weights)), [], PAPER)
    matches, index = engine.match(words), TermIndex(weights, prefixes)
    found = matches.words(FEATURE, matches.tokens.first_of_text) / 10_000
    assert found.tolist() == [index.get(word) or 0 for word in words]
