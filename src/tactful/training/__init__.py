"""Learning from corpora: classifiers, planners and adapters."""
