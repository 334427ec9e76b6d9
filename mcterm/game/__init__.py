"""Matches and level editing, with no screen in them."""
