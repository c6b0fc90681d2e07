"""A small model-written corpus in which the words show the skill, and the seeker's words foretell it."""

import random

from tactful.dialogue import Dialogue, Turn

EXCHANGES = {
    "question": ("Something odd happened with my {}.", "What happened with your {}?"),
    "reflection": ("I cry about my {} every night.", "That must feel so painful about your {}."),
    "suggestion": ("Any advice on my {}?", "Maybe you could try writing to your {}."),
    "other": ("Thanks, off to see my {}.", "Bye, regards to your {}."),
}
PEOPLE = ["boss", "sister", "landlord", "coach", "neighbour", "teacher"]


def corpus(size=20, seed=0):
    rng = random.Random(seed)
    dialogues = []
    for number in range(size):
        turns = []
        for skill in rng.choices(list(EXCHANGES), [4, 2, 2, 1], k=5):
            cue, reply = (text.format(rng.choice(PEOPLE)) for text in EXCHANGES[skill])
            turns += [Turn(speaker="seeker", text=cue), Turn(speaker="supporter", text=reply, skill=skill)]
        dialogues.append(Dialogue(id=f"d{number}", framework="support", turns=turns))
    return dialogues


def write(path, dialogues):
    path.write_text("".join(f"{dialogue.model_dump_json()}\n" for dialogue in dialogues))
    return path
