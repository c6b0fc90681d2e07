"""The crisis screen: signs of suicide, self-harm or danger to someone."""

from tactful.agents.crisis.screen import CrisisScreen

__all__ = ["CrisisScreen"]
