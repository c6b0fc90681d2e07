"""Ratings by a model

Whole dialogues on a rubric; for support dialogues, the five ratings of the thesis's Table 7.
"""

from tactful.dialogue import Dialogue
from tactful.eval.findings import Findings
from tactful.eval.intervals import mean
from tactful.eval.judges import RubricJudge, judge_all
from tactful.eval.rubric import load_rubric, usual_rubric
from tactful.eval.study import Corpus, Study
from tactful.seeds import derive

ORDER = 70


def by_default(study: Study) -> bool:
    return study.model_given


async def measure(study: Study, findings: Findings) -> None:
    rubric = load_rubric(study.rubric or usual_rubric(study.corpora[0].dialogues))
    judge = RubricJudge(await study.model(), study.prompts, rubric)

    async def rated(corpus: Corpus) -> list[dict[str, float | None]]:
        async def rate(dialogue: Dialogue) -> dict[str, float | None]:
            responder = rubric.responder(dialogue, corpus.speaker)
            return await judge.rate(dialogue.turns, responder, seed=derive(study.seed, dialogue.id))

        return await judge_all(rate, corpus.sample(study.count, study.seed), study.concurrency)

    ratings = [await rated(corpus) for corpus in study.corpora]
    findings.keep("judge", [judge.model.name])
    findings.keep("method", [judge.method])
    for name, criterion in rubric.criteria.items():
        means = [mean([scores[name] for scores in each], seed=study.seed) for each in ratings]
        findings.add(("scores", name), f"{name.capitalize()} (1 to {len(criterion.levels)})", means, "higher")
    verdicts = [[score for scores in each for score in scores.values()] for each in ratings]
    findings.add("dialogues", "Dialogues rated", [len(each) for each in ratings])
    findings.add("missing", "Missing verdicts", [each.count(None) for each in verdicts])
    findings.notes.append(f"Judged by the model {judge.model.name} ({judge.method}), not by people.")
    findings.failed = any(set(each) == {None} for each in verdicts)
