"""What the supporter and self-chat graphs take, hold and give."""

from pydantic import BaseModel

from tactful.dialogue import Turn
from tactful.policies.planner import Plan


class TurnInput(BaseModel):
    turns: list[Turn]
    seed: int = 0
    brief: dict[str, str] = {}
    """What the agent alone knows. The user's brief never enters this graph."""


class TurnState(TurnInput):
    plan: Plan = Plan()
    reply: Turn | None = None


class ChatInput(BaseModel):
    topic: str
    seed: int = 0
    attempt: int = 0
    """Another attempt draws other text, with the same briefs."""


class ChatState(ChatInput):
    situation: str = ""
    brief: dict[str, str] = {}
    agent_brief: dict[str, str] = {}
    turns: list[Turn] = []
    end_reason: str | None = None
