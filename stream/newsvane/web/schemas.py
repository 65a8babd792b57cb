"""JSON Schemas of the public records. `python -m newsvane.web.schemas docs/schemas` writes them."""

import json
import sys
from pathlib import Path
from typing import Any

import msgspec

from newsvane.aggregation.records import Alert, EntityRecord
from newsvane.records import Article, Rejection, ScoredArticle


def article_schema() -> dict[str, Any]:
    """What producers may send, which is looser than the `Article` that it becomes."""
    types = msgspec.json.schema(Article)["$defs"]
    fields = types["Article"]["properties"] | {
        "id": {"type": ["string", "integer", "null"], "description": "Defaults to `url`, then to a hash."},
        "title": {"type": ["string", "null"]},
        "text": {"type": ["string", "null"]},
        "published": {"type": ["string", "number", "null"], "description": "RFC 3339 is best."},
        "targets": {"type": ["array", "null"], "items": types["Target"]},
    }
    return {
        "title": "Article",
        "description": "The record of `newsvane.articles`. Other fields are ignored.",
        "type": "object",
        "properties": fields,
        "anyOf": [
            {"required": [name], "properties": {name: {"type": "string", "pattern": r"\S"}}}
            for name in ("title", "text")
        ],
    }


def schemas() -> dict[str, dict[str, Any]]:
    """By the last part of the topic's name."""
    types = {"mentions": ScoredArticle, "sentiment": EntityRecord, "alerts": Alert, "rejected": Rejection}
    made = {"articles": article_schema()} | {
        topic: msgspec.json.schema(kind) for topic, kind in types.items()
    }
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return {topic: dialect | schema for topic, schema in made.items()}


if __name__ == "__main__":
    for topic, schema in schemas().items():
        Path(sys.argv[1], f"{topic}.json").write_text(json.dumps(schema, indent=2) + "\n", encoding="utf-8")
