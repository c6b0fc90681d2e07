import pytest

from tactful.benchmarks.tasks.rewording import faithful
from tactful.dialogue import Turn


@pytest.mark.model
async def test_only_faithful_rewordings_are_kept():
    said = Turn(
        speaker="customer", text="I need a cheap hotel for 2 nights.", meta={"slots": {"price": ["cheap"]}}
    )
    drafts = [
        "i need a cheap hotel for 2 nights",
        "Please find me a cheap hotel for 2 nights.",
        "Please find me a cheap hotel for 2 nights!",
        "I need a cheap hotel for 3 nights.",
        "I need a fancy hotel for 2 nights.",
        "Sorry, there is no cheap hotel for 2 nights.",
        "My 2 cats like cheap fish.",
        "",
    ]
    assert await faithful(said, drafts) == [drafts[2]]
