"""A model whose answers the test decides."""

import asyncio
import random
import re

from tactful.models import Capabilities, Completion, Usage

FULL = Capabilities(prefill=True, patterns=True, choices=True, probabilities=True, scoring=True)
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def whole(prompt):
    """All the text of a prompt."""
    return "\n".join([*(message.content for message in prompt.messages), prompt.prefill])


def babble(prompt, sampling):
    """A seeded, well-formed answer that resembles no other."""
    rng = random.Random(f"{sampling.seed}{whole(prompt)}")
    if sampling.choices:
        return rng.choice(sampling.choices)
    words = " ".join("".join(rng.choices(SYLLABLES, k=3)) for _ in range(6)).capitalize()
    endings = [f"{start}{words}{end}" for start in ("", " ") for end in ('."', '?"', ".", "?")]
    return next((text for text in endings if re.fullmatch(sampling.pattern or "$^", text)), f"{words}.")


class ScriptedModel:
    """`say(prompt, sampling)` gives a text or Completion; `lean(prompt, options)` gives log-probabilities."""

    def __init__(self, say=babble, lean=None, capabilities=FULL, name="scripted"):
        self.say = say
        self.lean = lean or (lambda prompt, options: [-1.0] * len(options))
        self.capabilities = capabilities
        self.name = name
        self.usage = Usage()
        self.prompts = []

    async def _receive(self, prompt):
        assert self.capabilities.prefill or not getattr(prompt, "prefill", "")
        self.prompts.append(prompt)
        self.usage.requests += 1
        await asyncio.sleep(0)

    async def complete(self, prompt, sampling, on_text=None):
        await self._receive(prompt)
        seeded = [type(sampling)(**{**vars(sampling), "seed": sampling.seed + i}) for i in range(sampling.n)]
        answers = [self.say(prompt, each) for each in seeded]
        completions = [Completion(each) if isinstance(each, str) else each for each in answers]
        for stop in sampling.stop:
            completions = [
                Completion(each.text.split(stop)[0]) if stop in each.text else each for each in completions
            ]
        if on_text:
            for word in re.finditer(r"\S+", completions[0].text):
                on_text(completions[0].text[: word.end()])
                await asyncio.sleep(0)
        return completions

    async def weigh(self, prompt, options):
        assert self.capabilities.probabilities
        await self._receive(prompt)
        return self.lean(prompt, options)

    async def score(self, prompt, continuations):
        assert self.capabilities.scoring
        await self._receive(prompt)
        return [[value] for value in self.lean(prompt, continuations)]

    def count_tokens(self, text):
        return len(text.split())
