"""The stream: the only code that imports Faust."""
