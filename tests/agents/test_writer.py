import pytest

from tactful.agents.writer import Writer, Writing
from tactful.dialogue import Turn
from tactful.errors import OutputError
from tactful.frameworks import load_framework
from tactful.frameworks.schema import Manner
from tactful.models import Capabilities, Completion
from tactful.prompts import Prompts
from tactful.prompts.view import View
from tests.scripted import FULL, ScriptedModel

SUPPORT = load_framework("support")
EARLIER = "You could write to your landlord about the heating."


async def write(*drafts, manner=None, capabilities=FULL, **options):
    queue = list(drafts)
    model = ScriptedModel(lambda *_: queue.pop(0) if len(queue) > 1 else queue[0], capabilities=capabilities)
    view = View(SUPPORT, SUPPORT.agent, model, Prompts(), 2048, 200)
    context = view.of([Turn(speaker="seeker", text="It is cold.")])
    return await Writer(view, Writing()).write(context, manner or Manner(), [EARLIER], 0, **options), model


async def test_a_repeat_is_redrawn():
    written, _ = await write(EARLIER, "How cold does it get?")
    assert (written.text, written.meta) == ("How cold does it get?", {"drafts": 2})


async def test_a_spent_budget_keeps_a_well_formed_draft_and_says_so():
    written, model = await write(EARLIER)
    assert (written.text, written.meta["flaw"], model.usage.requests) == (EARLIER, "repeat", 4)


@pytest.mark.parametrize(
    "draft", ["", Completion("It costs about 3.", finished=False), "[hug]", "I am a licensed therapist."]
)
async def test_nothing_sayable_is_an_error(draft):
    with pytest.raises(OutputError, match="no usable supporter turn"):
        await write(draft)


async def test_the_opening_is_prefilled_and_kept():
    manner = Manner(cue=["asking"], openings=["How long"], free=0, form="question")
    written, model = await write(" has it been.", " has it been?", manner=manner)
    assert written.text == "How long has it been?"
    assert model.prompts[0].prefill.endswith('Supporter (asking): "How long')


async def test_without_prefill_the_cue_is_an_instruction_and_that_is_recorded():
    manner = Manner(cue=["asking about the flat"], form="question")
    written, model = await write('Supporter: "Since when?"', manner=manner, capabilities=Capabilities())
    assert (written.text, written.meta["method"]) == ("Since when?", "instructions")
    assert "asking about the flat" in model.prompts[0].messages[-1].content


async def test_streamed_pieces_add_up_to_the_reply_and_hold_no_discarded_draft():
    pieces = []
    written, _ = await write(
        f"{EARLIER} Really.", "That is grim. Is it damp too? *sighs* Oh.", on_text=pieces.append
    )
    assert pieces == ["That is grim.", " Is it damp too?"]
    assert "".join(pieces) == written.text


async def test_a_draft_that_fails_the_skill_check_is_redrawn():
    async def accept(text):
        return "blanket" in text

    written, _ = await write("Oh dear.", "Try a blanket.", accept=accept)
    assert written.text == "Try a blanket."


async def test_a_private_thought_is_not_quoted():
    thought = "They seem to need warmth more than advice tonight."
    written, _ = await write(thought, "That sounds bleak.", thought=thought)
    assert written.text == "That sounds bleak."
