"""Reading and writing dialogue corpora."""

from tactful.corpora.loading import load

__all__ = ["load"]
