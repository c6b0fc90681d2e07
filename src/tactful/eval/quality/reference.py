"""What is usual for each measure in a corpus, so that measures on different scales can be compared."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean, pstdev
from typing import Literal, Self

from pydantic import Field

from tactful.corpora.files import replacing
from tactful.dialogue import Record
from tactful.documents import read_yaml, validated
from tactful.errors import InputError

FORMAT_VERSION = 1

BuiltIn = Literal["explanation", "support"]


class Spread(Record):
    mean: float = Field(allow_inf_nan=False)
    sd: float = Field(gt=0, allow_inf_nan=False)


class Reference(Record):
    format_version: int
    corpus: str
    turns: int
    scorer: str | None = None
    """The model and arithmetic behind the FED aspects, whose scale depends on both."""
    measures: dict[str, Spread]

    @classmethod
    def fit(
        cls, scores: Sequence[Mapping[str, float | None]], corpus: str, scorer: str | None = None
    ) -> Self:
        """A measure that never varies, or never applies, has no scale and is left out."""
        measures = {}
        for name in dict.fromkeys(name for each in scores for name in each):
            values = [value for each in scores if (value := each.get(name)) is not None]
            if len(values) > 1 and (sd := pstdev(values)):
                measures[name] = Spread(mean=float(f"{fmean(values):.5g}"), sd=float(f"{sd:.5g}"))
        return cls(
            format_version=FORMAT_VERSION, corpus=corpus, turns=len(scores), scorer=scorer, measures=measures
        )

    @classmethod
    def read(cls, path: Path) -> Self:
        data = read_yaml(path)
        if data.get("format_version") != FORMAT_VERSION:
            raise InputError(
                f"{path} is not a reference of format version {FORMAT_VERSION}. "
                "Write one with `tactful train reference`."
            )
        return validated(cls, data, path)

    @classmethod
    def built_in(cls, name: BuiltIn) -> Self:
        return cls.read(Path(__file__).parent / "references" / f"{name}.json")

    def write(self, path: Path) -> None:
        with replacing(path) as draft:
            draft.write_text(self.model_dump_json(indent=1) + "\n", "utf-8")
