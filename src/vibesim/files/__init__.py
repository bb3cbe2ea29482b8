"""Files as people save them: text, rows, YAML, prompts and downloads."""
