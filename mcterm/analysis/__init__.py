"""Exact values, and what they say about a learner."""
