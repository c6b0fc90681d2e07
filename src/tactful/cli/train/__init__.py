"""Train a planner, a classifier or a language model."""
