"""Sentiment toward people, organisations and countries in the news.

The public API is `Analyzer`, the records that it takes and returns, and `NewsvaneError`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from newsvane.analyzer import Analyzer
    from newsvane.errors import NewsvaneError
    from newsvane.records import Article, ScoredArticle

__all__ = ["Analyzer", "Article", "NewsvaneError", "ScoredArticle"]

_HOMES = {"Analyzer": "analyzer", "NewsvaneError": "errors", "Article": "records", "ScoredArticle": "records"}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `newsvane --help` does not wait for NumPy.
    if name not in _HOMES:
        raise AttributeError(f"module 'newsvane' has no attribute {name!r}")
    return getattr(import_module(f"newsvane.{_HOMES[name]}"), name)
