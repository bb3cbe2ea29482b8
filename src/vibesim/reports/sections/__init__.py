"""The sections of a run's page, one question a file."""
