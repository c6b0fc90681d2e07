"""Measures particular to one conversational task."""
