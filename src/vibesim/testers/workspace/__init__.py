"""Grading a folder of files with pytest suites."""
