"""Programs that some tests need, beyond Python and Java."""

import os
import shutil

import pytest


def program(*names):
    """The path of the first that is installed. Without any, the test is skipped, and in CI it fails."""
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not on PATH")
