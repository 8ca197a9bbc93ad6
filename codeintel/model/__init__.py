"""Frozen values and errors. This package loads nothing else of ours."""
