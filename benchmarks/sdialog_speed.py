"""Words per second of sdialog 0.5.3, to set beside `tactful bench speed batching --max-turns 12`.

sdialog is no dependency. Run this in an environment of its own:

    pip install sdialog==0.5.3 accelerate
    python benchmarks/sdialog_speed.py --count 12
"""

import argparse
import json
import time
from pathlib import Path

from sdialog.agents import Agent
from sdialog.personas import Persona

parser = argparse.ArgumentParser()
parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-1.7B-Instruct")
parser.add_argument("--count", type=int, default=12)
parser.add_argument("--utterances", type=int, default=12)
arguments = parser.parse_args()

topics = (Path(__file__).parents[1] / "src/tactful/frameworks/support.txt").read_text("utf-8").splitlines()
model = {"model": f"huggingface:{arguments.model}", "max_new_tokens": 72}
texts, seconds = [], 0.0
for topic in topics[: arguments.count]:
    # Each agent loads the model, which is not timed.
    seeker = Agent(Persona(name="Seeker", role="someone who seeks support", circumstances=topic), **model)
    supporter = Agent(Persona(name="Supporter", role="a kind listener"), **model)
    began = time.perf_counter()
    dialogue = seeker.dialog_with(supporter, max_turns=arguments.utterances, seed=0)
    seconds += time.perf_counter() - began
    texts += [turn.text for turn in dialogue.turns]
words = sum(len(text.split()) for text in texts)
figures = {"utterances": len(texts), "words": words, "seconds": seconds, "words_per_second": words / seconds}
print(json.dumps(figures | {"dtype": str(seeker.base_model.dtype)}))
