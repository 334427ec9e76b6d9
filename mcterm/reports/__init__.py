"""Boards, charts, tables and figures, for a terminal or a file."""
