"""Have people rate dialogues, in Label Studio."""
