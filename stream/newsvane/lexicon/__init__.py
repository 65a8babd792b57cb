"""Reading, checking and building dictionaries."""
