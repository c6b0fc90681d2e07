"""The prompting benchmark of Joshi et al.: models and shot counts compared on five conversational tasks."""
