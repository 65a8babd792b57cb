"""The table of docs/accuracy.md: both profiles and VADER on every set of labelled mentions.

Usage: python -m benchmarks.accuracy DATA_DIR
"""

import sys
from pathlib import Path

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from benchmarks.peers.scoring import NEUTRAL_BAND
from newsvane import Analyzer
from newsvane.evaluation.labelled import read_labelled
from newsvane.evaluation.mentions import accuracy, predict


def vader(labelled):
    """Every mention gets the polarity of its sentence."""
    scores = SentimentIntensityAnalyzer().polarity_scores
    compounds = (scores(article.text)["compound"] for article in labelled.articles for _ in article.targets)
    return [(compound >= NEUTRAL_BAND) - (compound <= -NEUTRAL_BAND) for compound in compounds]


def main():
    analyzers = Analyzer(), Analyzer(profile="paper")
    print(
        "| Set | Mentions | `news` | `paper` | VADER | Accuracy of `news` | All neutral |\n"
        + "|---" * 7
        + "|"
    )
    for path in sorted(Path(sys.argv[1], "mentions/measure").glob("*.jsonl")):
        labelled = read_labelled(path, None)
        news, paper = (accuracy(labelled, predict(analyzer, labelled)) for analyzer in analyzers)
        rival = f"{accuracy(labelled, vader(labelled))['macro_f1']:.3f}" if labelled.language == "en" else ""
        print(
            f"| {path.stem} | {news['mentions']:,} | {news['macro_f1']:.3f} | {paper['macro_f1']:.3f} "
            f"| {rival} | {news['accuracy']:.2f} | {news['all_neutral']:.2f} |"
        )


if __name__ == "__main__":
    main()
