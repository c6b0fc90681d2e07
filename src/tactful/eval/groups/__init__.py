"""Each module here is one group of `tactful evaluate`, and its name is a value for `--metrics`.

A module has `async def measure(study: Study, findings: Findings) -> None`, and
`def by_default(study: Study) -> bool`, which says whether it runs when no groups are named. The first line
of its docstring is its heading. Groups are shown by `ORDER`, 50 unless stated. Every module is imported by
each evaluation: import extras inside functions.
"""
