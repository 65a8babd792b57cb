"""Files and feeds to articles."""
