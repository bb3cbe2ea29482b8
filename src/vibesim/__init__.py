"""Measure what happens when a model works with a user for many rounds.

The names in `__all__` are the public API. Each is imported when first used, so that
`import vibesim` and `vibesim --help` stay fast.
"""
