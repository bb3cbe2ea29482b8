"""Running code that we do not trust."""
