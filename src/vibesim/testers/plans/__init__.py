"""Testers of plans. Each reads a reply twice: as the official script does, and tolerantly."""
