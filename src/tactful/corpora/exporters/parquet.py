"""One row for each utterance, with the same columns as `csv`."""

from tactful.corpora.exporters.csv import rows

__all__ = ["SUFFIX", "rows"]

SUFFIX = ".parquet"
