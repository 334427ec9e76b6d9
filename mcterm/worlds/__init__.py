"""Levels: their files, their rules, and the one finite model they all become."""
