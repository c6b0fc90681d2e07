"""The tasks, as `tasks.yaml` describes them."""

from pathlib import Path

from tactful.documents import Section, read_yaml, validated

_HERE = Path(__file__).parent


class Task(Section):
    id: str
    corpus: str
    """The corpus format that implies this task."""
    agent: str
    """The side that the model plays, as prompts call it."""
    user: str
    speakers: list[str]
    """What corpora call the agent's side."""
    framework: str
    """The planned agent's: a built-in one, or a file beside this module."""
    facts: dict[str, str] = {}
    """What the agent knows: for each heading, `topic` or a key of the dialogue's `meta`."""
    measures: list[str]

    @property
    def framework_source(self) -> str:
        return str(_HERE / self.framework) if self.framework.endswith(".yaml") else self.framework


class Trait(Section):
    """Something that a reply shows or lacks. Its measure is the share of replies that show it."""

    name: str
    label: str
    """The `yes` or `no` label in a turn's `meta`, on which a classifier for it is trained."""
    ask: str
    """The question for a judge."""


class _File(Section):
    tasks: list[Task]
    traits: dict[str, Trait]
    lead_ins: list[str]


_FILE = validated(_File, read_yaml(_HERE / "tasks.yaml"), "tasks.yaml")
TASKS = {task.id: task for task in _FILE.tasks}
TRAITS = _FILE.traits
LEAD_INS = _FILE.lead_ins
