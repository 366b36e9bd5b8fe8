"""Baselines, scores and statistical tests."""
