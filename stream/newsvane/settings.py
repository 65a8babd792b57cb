"""Every setting, once. Each is an option, a `NEWSVANE_*` variable and a key of the TOML file."""

import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from newsvane.errors import NewsvaneError

# The options of every command that talks to Kafka. The password is none: `ps` would show it.
KAFKA_SETTINGS = (
    *("kafka_port", "prefix", "partitions", "replicas", "alter_topics"),
    *("tls", "tls_ca", "tls_cert", "tls_key", "sasl_mechanism", "sasl_user", "sasl_without_tls"),
)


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
    weak_clues: Annotated[
        int, Meta(ge=0, description="most weak clues around a sentence that the rules call objective")
    ] = 2

    # Aggregation
    threshold: Annotated[int, Meta(ge=1, description="least size of a score that has a polarity")] = 2
    windows: Annotated[str, Meta(description="rolling windows, separated by commas")] = "1h,24h,7d"
    alert_articles: Annotated[int, Meta(ge=2, description="independent articles that an alert needs")] = 4
    alert_cooldown: Annotated[str, Meta(description="least time between an entity's alerts")] = "6h"

    # Kafka
    broker: Annotated[str | None, Meta(description="HOST:PORT of Kafka (default: the local one)")] = None
    kafka_port: Annotated[int, Meta(ge=0, le=65535, description="port of the local Kafka")] = 9092
    prefix: Annotated[
        str, Meta(pattern=r"^[A-Za-z0-9._-]{1,200}$", description="start of the topics' and group's names")
    ] = "newsvane"
    partitions: Annotated[
        int, Meta(ge=1, le=1024, description="partitions of each topic: the most workers that can share")
    ] = 8
    replicas: Annotated[
        int, Meta(ge=0, description="copies of each new topic (default: one per broker, up to 3)")
    ] = 0
    alter_topics: Annotated[bool, Meta(description="mend unfit topic settings instead of refusing")] = False
    tls: Annotated[bool, Meta(description="use TLS; the other TLS and SASL settings imply it")] = False
    tls_ca: Annotated[str | None, Meta(description="PEM file of the authority that signed Kafka")] = None
    tls_cert: Annotated[str | None, Meta(description="PEM file of this client's certificate")] = None
    tls_key: Annotated[str | None, Meta(description="PEM file of that certificate's key")] = None
    sasl_mechanism: Annotated[
        Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"],
        Meta(description="PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512"),
    ] = "PLAIN"
    sasl_user: Annotated[str | None, Meta(description="SASL user; set NEWSVANE_SASL_PASSWORD too")] = None
    sasl_password: Annotated[str | None, Meta(description="SASL password; never an option")] = None
    sasl_without_tls: Annotated[bool, Meta(description="let the password travel unencrypted")] = False

    # Worker and web
    data: Annotated[
        str | None, Meta(description="folder of the local Kafka's data (default: ~/.local/share/newsvane)")
    ] = None
    session_timeout_seconds: Annotated[
        float, Meta(ge=3, le=30, description="silence after which a worker's partitions go to the others")
    ] = 10
    web_url: Annotated[
        str | None, Meta(description="URL at which the other workers reach this one (default: its address)")
    ] = None
    web_host: Annotated[str, Meta(description="address that the HTTP server binds")] = "127.0.0.1"
    web_port: Annotated[int, Meta(ge=0, le=65535, description="port of the HTTP server")] = 6066
    web_token: Annotated[str | None, Meta(description="secret that HTTP clients must send")] = None

    # Feeds
    lines: Annotated[bool, Meta(description="read each line of plain text as an article")] = False
    date_order: Annotated[
        Literal["dmy", "mdy"] | None, Meta(description="how to read dates such as 01/02/2024: dmy or mdy")
    ] = None
    full_text: Annotated[bool, Meta(description="fetch the page behind a feed's teaser")] = False
    poll_seconds: Annotated[float, Meta(gt=0, description="time between polls of an active feed")] = 300
    fetch_timeout_seconds: Annotated[float, Meta(gt=0, description="time limit of one fetch")] = 10
    fetches_per_host: Annotated[int, Meta(ge=1, description="simultaneous requests to one host")] = 6
    allowed_networks: Annotated[
        str, Meta(description="private networks that feeds may link to, such as 10.1.0.0/16, with commas")
    ] = ""
    feed_state: Annotated[
        str | None, Meta(description="file that remembers what was sent (default: in the data folder)")
    ] = None


def data_folder(settings: Settings) -> Path:
    default = Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share", "newsvane")
    return Path(settings.data or default).expanduser()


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
