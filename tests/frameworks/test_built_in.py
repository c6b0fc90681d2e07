"""Every framework is data that the same code can run, the guide's example included."""

import io
import json
import re
from pathlib import Path

import jsonschema
import pytest

from tactful import Supporter, frameworks
from tactful.agents.checks import beginnings
from tactful.assemble import Assembly
from tactful.config import Settings
from tactful.documents import read_yaml
from tactful.frameworks import built_in, load_framework
from tactful.frameworks.editor import json_schema
from tests.scripted import ScriptedModel, whole

FOLDER = Path(frameworks.__file__).parent
GUIDE = Path(__file__).parents[2] / "docs/frameworks.md"
NAMES = ["negotiation", "persuasion", "tutoring"]


@pytest.fixture
def example(tmp_path):
    path = tmp_path / "interview.yaml"
    path.write_text(re.search(r"```yaml\n(.*?)```", GUIDE.read_text("utf-8"), re.S)[1])
    return path


@pytest.fixture(params=[*NAMES, "the guide's example"])
def name(request, example, monkeypatch):
    async def opened(settings):
        return ScriptedModel()

    monkeypatch.setattr("tactful.assemble.open_model", opened)
    return request.param if request.param in NAMES else str(example)


def test_the_shipped_schema_is_current():
    assert json.loads((FOLDER / "framework.schema.json").read_text()) == json_schema(), (
        "run: python -m tactful.frameworks.editor > src/tactful/frameworks/framework.schema.json"
    )


def test_the_schema_accepts_every_framework_and_marks_a_typo(example):
    validator = jsonschema.Draft202012Validator(json_schema())
    for path in [example, *(FOLDER / f"{name}.yaml" for name in built_in())]:
        validator.validate(read_yaml(path))
    assert not validator.is_valid(read_yaml(example) | {"topcs": []})


def test_the_guides_error_is_the_real_one(tactful, example, tmp_path):
    example.write_text(example.read_text().replace("strategies: ask}", "strategies: aks}"))
    result = tactful("generate", "--framework", example, "--out", tmp_path / "run")
    assert (
        result.status == 2 and re.search("`(interview.yaml: .*)`", GUIDE.read_text("utf-8"))[1] in result.err
    )


def test_it_generates_and_evaluates(tactful, name, tmp_path):
    framework, out = load_framework(name), tmp_path / "run"
    assert tactful("generate", "--framework", name, "--count", 3, "--out", out).status == 0
    found = json.loads(tactful("evaluate", out, "--metrics", "stats,planning", "--json").out)
    assert set(found["stats"]["skills"]) <= set(framework.skills)
    assert set(found["planning"]["end_reasons"]) & set(framework.endings)


def test_it_talks_to_a_person(tactful, name, monkeypatch):
    framework = load_framework(name)
    assert Supporter(framework=name).reply("Hello there").skill in framework.skills
    monkeypatch.setattr("sys.stdin", io.StringIO("Hello there\n"))
    assert re.search(
        f"skill = ({'|'.join(framework.skills)})", tactful("chat", "--framework", name, "--show-plan").out
    )


@pytest.mark.parametrize("planner", ["likelihood", "voting", "none"])
async def test_a_buyers_limit_and_a_sellers_floor_reach_only_their_own_side(planner):
    model = ScriptedModel()
    assembly = Assembly(Settings(framework="negotiation", planner=planner, max_turns=4), model)
    await assembly.dialogue("1", "A bike, listed at $300. | buyer: LIMIT | seller: FLOOR", 0)
    prompts = list(map(whole, model.prompts))
    for secret, owner in {"LIMIT": assembly.framework.user, "FLOOR": assembly.framework.agent}.items():
        knowing = [prompt for prompt in prompts if secret in prompt]
        assert knowing and all(owner.instructions in prompt and "$300" in prompt for prompt in knowing)
    assert not any("LIMIT" in prompt and "FLOOR" in prompt for prompt in prompts)


@pytest.mark.parametrize("name", NAMES)
def test_its_topics_differ_and_hold_the_agents_own_facts(name):
    framework = load_framework(name)
    parts = [framework.split_topic(topic) for topic in framework.topics]
    assert len({public for public, _ in parts}) == len(parts) >= 40
    assert all("|" not in public and framework.agent.id in private for public, private in parts)


@pytest.mark.parametrize("name", NAMES)
def test_the_user_has_an_answer_to_every_skill_that_can_be_planned(name):
    framework = load_framework(name)
    for key, skill in framework.skills.items():
        answers = [move for move in framework.user.moves.values() if key in move.after]
        assert not any(skill.prior) or any(move.earliest <= skill.earliest + 2 for move in answers), key


@pytest.mark.parametrize("name", built_in())
def test_nobody_is_addressed_by_their_role(name):
    framework = load_framework(name)
    for speaker, other in [(framework.user, framework.agent), (framework.agent, framework.user)]:
        role = other.name
        for sentence in [f"You did well, {role}.", f"{role}, that is all.", f"Hi {role}!"]:
            assert list(beginnings(f"Okay. {sentence}", [speaker.name, role], speaker.avoid, 3)) == ["Okay."]
        plain = f"It is hard to be a {role.lower()}."
        assert list(beginnings(plain, [speaker.name, role], speaker.avoid, 3)) == [plain]


@pytest.mark.parametrize("side", ["user", "agent"])
def test_a_haggler_does_not_read_out_their_brief(side):
    framework = load_framework("negotiation")
    speaker = getattr(framework, side)
    topic = (
        "A lamp. | buyer: Offers $20 first, then $25. Never pays over $30. "
        "| seller: Counters with $40 first, then $35. Never sells under $28."
    )
    for sentence in framework.split_topic(topic)[1][speaker.id].split(". "):
        assert list(beginnings(f"Okay. {sentence}.", [speaker.name], speaker.avoid, 3)) == ["Okay."]
