"""The policy's seat."""
