"""Scoring simulated users against real ones."""
