"""The verbs behind both the commands and the Python API."""
