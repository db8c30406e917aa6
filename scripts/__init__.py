"""Helpers for working on the project. None of this is installed."""
