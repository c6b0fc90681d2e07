"""FED: how the other side would probably react"""

from functools import partial

from tactful.eval.findings import Findings
from tactful.eval.intervals import mean
from tactful.eval.judges import judge_all
from tactful.eval.quality.fed import DIALOGUE_TURNS, Fed, aspects
from tactful.eval.quality.settings import DEFAULT_SCORER
from tactful.eval.study import Study
from tactful.models import open_model
from tactful.sync import once

ORDER = 70


def by_default(study: Study) -> bool:
    return False


async def measure(study: Study, findings: Findings) -> None:
    fed = Fed(study.model if study.model_given else once(partial(open_model, DEFAULT_SCORER)))
    scorer = (await fed.model()).name
    scored = [
        await judge_all(
            partial(fed.of_dialogue, speaker=corpus.speaker),
            corpus.sample(study.count, study.seed),
            study.concurrency,
        )
        for corpus in study.corpora
    ]
    for name in aspects():
        means = [mean([each[name] if each else None for each in rows], seed=study.seed) for rows in scored]
        findings.add((name,), name.replace("_", " ").capitalize(), means, "higher")
    findings.keep("model", [scorer])
    findings.notes.append(
        f"Scored by {scorer} on the lead's last {DIALOGUE_TURNS} turns in up to {study.count} dialogues."
    )
