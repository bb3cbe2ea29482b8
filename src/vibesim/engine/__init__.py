"""Studies and the loop."""
