"""A run as it is watched: threads, pace and replay, with no UI library in them."""
