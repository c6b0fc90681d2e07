"""Ratings by people: blinded tasks for Label Studio, and what its results show."""
