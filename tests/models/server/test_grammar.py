import pytest

from tactful.models.server.grammar import gbnf


@pytest.mark.parametrize(
    ("pattern", "rule"),
    [
        ("ab|c", '("a" "b" | "c")'),
        (r'[^"\n]{2,9}\?', r'([^\U00000022\U0000000A]){2,9} "\U0000003F"'),
        (r"(?:[A-Z\d])+é?", r'([A-Z0-9]){1,} ("\U000000E9"){0,1}'),
        (r"\S.|", r'([^ \t\r\n] [^\n] | "")'),
    ],
)
def test_a_pattern_becomes_a_rule(pattern, rule):
    assert gbnf(pattern) == f"root ::= {rule}"


@pytest.mark.parametrize("pattern", ["a(?=b)", r"(a)\1", "(", r"[\Sa]"])
def test_what_no_grammar_can_say_is_refused(pattern):
    with pytest.raises(ValueError, match="cannot express"):
        gbnf(pattern)
