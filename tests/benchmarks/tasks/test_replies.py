import pytest

from tactful.benchmarks.tasks.definitions import TASKS
from tactful.benchmarks.tasks.replies import own_message


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I can do $80.", ("I can do $80.", True)),
        ('**Seller:** "It is oak."', ("It is oak.", True)),
        ("Seller: Yes.\nIt works.\n\nBuyer: Great\nSeller: Deal", ("Yes. It works.", False)),
        ('"Firm" means "firm"', ('"Firm" means "firm"', True)),
        ("Ask any buyer: it is cheap.", ("Ask any buyer: it is cheap.", True)),
        ("Buyer: Hello?", ("", False)),
    ],
)
def test_only_the_models_own_message_is_scored(text, expected):
    assert own_message(text, TASKS["negotiation"]) == expected
