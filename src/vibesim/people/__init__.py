"""Real developers: their transcripts, their moves and their distilled folders."""
