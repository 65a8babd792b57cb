"""Every setting, once. Each is an option, a `NEWSVANE_*` variable and a key of the TOML file."""

import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from newsvane.errors import NewsvaneError


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    # Analysis
    language: Annotated[
        str | None, Meta(description="language of articles that name none (default: detect it)")
    ] = None
    profile: Annotated[Literal["news", "paper"], Meta(description="scoring profile: news or paper")] = "news"
    entities: Annotated[str | None, Meta(description="CSV file of your own entities")] = None
    lexicons: Annotated[
        str | None, Meta(description="folder of dictionaries to use instead of the shipped ones")
    ] = None

    # Aggregation
    threshold: Annotated[int, Meta(ge=1, description="least size of a score that has a polarity")] = 2
    windows: Annotated[str, Meta(description="rolling windows, separated by commas")] = "1h,24h,7d"

    # Kafka
    broker: Annotated[str | None, Meta(description="HOST:PORT of Kafka (default: the local one)")] = None

    # Worker and web
    web_host: Annotated[str, Meta(description="address that the HTTP server binds")] = "127.0.0.1"
    web_port: Annotated[int, Meta(ge=0, le=65535, description="port of the HTTP server")] = 6066

    # Feeds


def load_settings(options: Mapping[str, Any], config: str | None = None) -> Settings:
    """Merge the sources: options win over variables, and variables over the file."""
    values: dict[str, Any] = {}
    if config := config or os.environ.get("NEWSVANE_CONFIG"):
        try:
            table = tomllib.loads(Path(config).read_text(encoding="utf-8-sig"))
        except (OSError, ValueError) as error:
            raise NewsvaneError(f"cannot read the settings in {config}: {error}") from None
        values = {key.lower().replace("-", "_"): value for key, value in table.items()}
    for name in Settings.__struct_fields__:
        if options.get(name) is not None:
            values[name] = options[name]
        elif variable := os.environ.get(f"NEWSVANE_{name.upper()}"):
            values[name] = variable
    try:
        return msgspec.convert(values, Settings, strict=False)
    except msgspec.ValidationError as error:
        raise NewsvaneError(f"bad setting: {str(error).replace('$.', '')}") from None
