"""Running a user's own script, and checking what it learns and how."""
