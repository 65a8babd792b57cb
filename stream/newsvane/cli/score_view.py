"""Scored articles for a terminal: each mention beside its sentence, with the terms coloured."""

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from newsvane.cli.output import COLOURS, printable
from newsvane.records import Mention, ScoredArticle, Sentence


def show(articles: list[ScoredArticle], every_sentence: bool) -> None:
    console = Console()
    for article in articles:
        heading = Text(printable(article.title or article.id), "bold")
        console.print(
            heading.append(f"  {article.language}, subjectivity {article.subjectivity:.2f}", "not bold")
        )
        console.print(_mentions(article) if article.mentions else "  no entity is mentioned\n")
        if every_sentence:
            console.print(_sentences(article))


def _mentions(article: ScoredArticle) -> Table:
    table = Table("entity", "score", "polarity", "terms", "sentence", box=box.SIMPLE_HEAD)
    for mention in article.mentions:
        terms = "\n".join(f"{term.value:+g} {printable(term.text)}" for term in mention.terms)
        table.add_row(
            Text(printable(mention.entity)),
            f"{mention.score:+g}",
            Text(mention.polarity, COLOURS[mention.polarity]),
            Text(terms),
            _highlighted(article.sentences[mention.sentence], mention),
        )
    return table


def _highlighted(sentence: Sentence, mention: Mention) -> Text:
    text = Text(printable(sentence.text))
    for term in mention.terms:
        colour = COLOURS["positive" if term.value > 0 else "negative"]
        text.stylize(colour, term.start - sentence.start, term.end - sentence.start)
    text.stylize("bold underline", max(mention.start - sentence.start, 0), mention.end - sentence.start)
    return text


def _sentences(article: ScoredArticle) -> Table:
    table = Table("rules", "classifier", "subjectivity", "sentence", box=box.SIMPLE_HEAD)
    for sentence in article.sentences:
        table.add_row(
            sentence.rules,
            sentence.classifier,
            f"{sentence.subjectivity:.2f}",
            Text(printable(sentence.text)),
        )
    return table
