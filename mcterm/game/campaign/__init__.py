"""Challenges: their files, how an attempt is scored, and the player's progress."""
