"""Files and feeds, turned into articles. Importing this loads no feed or HTTP library."""

from newsvane.ingest.origin import ErrorLog, OnError, Origin
from newsvane.ingest.reader import READER_SETTINGS, read_articles

__all__ = ["READER_SETTINGS", "ErrorLog", "OnError", "Origin", "read_articles"]
