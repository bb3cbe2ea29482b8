"""The developer's seat."""
