"""The tester's seat."""
