"""Faust as Newsvane needs it: the only code that leans on its private parts."""

from newsvane.pipeline.driver.app import App
from newsvane.pipeline.driver.changelogs import add_table
from newsvane.pipeline.driver.transport import ROUND_S, Chunk

__all__ = ["ROUND_S", "App", "Chunk", "add_table"]
