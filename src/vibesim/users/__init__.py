"""The user's seat."""
