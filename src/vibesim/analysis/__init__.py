"""Pure functions from tables of rounds to estimates."""
