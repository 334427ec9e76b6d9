"""Q tables, runs and comparisons as files, in and out."""
