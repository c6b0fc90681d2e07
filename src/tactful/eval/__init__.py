"""Measuring dialogues: metrics, judges, ratings by people, and the report."""
