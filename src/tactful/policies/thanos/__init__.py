"""Thanos: explain in the first person what the next reply should do, then name its skill."""

from tactful.policies.thanos.planner import ThanosPlanner

__all__ = ["ThanosPlanner"]
