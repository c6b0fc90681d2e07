"""The supporter for apps: one object, with memory for each thread."""

from tactful.supporter.reply import Reply, ReplyStream
from tactful.supporter.supporter import Supporter

__all__ = ["Reply", "ReplyStream", "Supporter"]
