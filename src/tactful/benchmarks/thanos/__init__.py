"""ThanosBench: how well a model plans (`skills`), and what its plan does for a reply (`responses`)."""
