"""IXQuisite: the style of explanations"""

from tactful.eval.findings import Findings
from tactful.eval.quality.ixquisite import MEASURES
from tactful.eval.study import Study

ORDER = 70
DIALOGUES = 200


def by_default(study: Study) -> bool:
    return False


async def measure(study: Study, findings: Findings) -> None:
    count = max(study.count, DIALOGUES)
    await findings.add_metrics(study, MEASURES, count)
    findings.notes.append(f"Means over the lead speaker's turns in up to {count} dialogues. For English.")
