"""Testers of questions with one short answer."""
