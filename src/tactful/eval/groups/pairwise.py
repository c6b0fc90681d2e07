"""Head to head, by a model

Each dialogue against one of the reference, as in section 4.3 of the skill-of-mind paper.
"""

from collections import Counter

from tactful.dialogue import Dialogue
from tactful.eval.findings import Findings
from tactful.eval.judges import PairwiseJudge, Verdict, judge_all, win_rate
from tactful.eval.rubric import load_rubric
from tactful.eval.study import Study
from tactful.eval.tables import Table, shown
from tactful.seeds import derive

ORDER = 75


def by_default(study: Study) -> bool:
    return study.model_given and len(study.corpora) == 2


async def measure(study: Study, findings: Findings) -> None:
    pairs, rubric = study.pairs(), load_rubric(study.rubric or "conversation")
    judge = PairwiseJudge(await study.model(), study.prompts, rubric)

    async def compare(pair: tuple[Dialogue, Dialogue]) -> dict[str, Verdict | None]:
        one, other = map(rubric.responder, pair, [corpus.speaker for corpus in study.corpora])
        return await judge.compare(
            pair[0].turns, pair[1].turns, (one, other), seed=derive(study.seed, pair[0].id)
        )

    results = await judge_all(compare, pairs, study.concurrency)
    findings.keep("judge", [judge.model.name])
    findings.keep("method", [judge.method])
    findings.add("pairs", "Pairs", [len(pairs)])
    rows = []
    for name in rubric.criteria:
        verdicts = [each[name] for each in results]
        rate, tally = win_rate(verdicts, seed=study.seed), Counter(verdicts)
        counts = {
            "wins": tally["first"],
            "ties": tally["tie"],
            "losses": tally["second"],
            "missing": tally[None],
        }
        findings.keep(("criteria", name), [{"win_rate": rate, **counts}])
        rows.append([name.capitalize(), shown(rate, ".0%"), *map(str, counts.values())])
    columns = ["Criterion", "Win rate", "Wins", "Ties", "Losses", "Missing"]
    findings.tables.append(
        Table(" against ".join(findings.names), columns, rows, "A tie counts as half a win.")
    )
    findings.notes.append(f"Judged by the model {judge.model.name} ({judge.method}), not by people.")
    findings.failed = not any(verdict for each in results for verdict in each.values())
