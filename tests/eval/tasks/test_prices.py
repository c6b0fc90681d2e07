import pytest
from hypothesis import given
from hypothesis import strategies as st

from tactful.corpora import load
from tactful.dialogue import Turn
from tactful.eval.tasks.prices import bargain_strength, offer, prices


@pytest.mark.parametrize(
    ("text", "listed", "expected"),
    [
        ("I can do $1,200.", 1500, [1200]),
        ("1.2k, final", 1500, [1200]),
        ("$1.2K or 1,250", 1500, [1200, 1250]),
        ("80 bucks", 1500, [80]),
        ("120$ or $ 99.50", 130, [120, 99.5]),
        ("How about 35?", 45, [35]),
        ("somewhere near 15-20", 25, [15, 20]),
        ("2600/mo", 3000, [2600]),
        ("nine hundred and fifty", 1000, [950]),
        ("twenty-five dollars", 30, [25]),
        ("two grand, or 19 hundred", 2200, [2000, 1900]),
        ("a thousand five hundred", 2000, [1500]),
        ("one hundred twenty five bucks", 150, [125]),
        ("It has 15k miles and a 2 year warranty", 20000, []),
        ("It's a 2001 Civic, bought in 2007", 2500, []),
        ("I'd take 2000", 2500, [2000]),
        ("1100 square feet, 25% off, at 5:30", 1500, []),
        ('A 55" screen, the 64gb model', 60, []),
        ("That one is nice", 2, []),
    ],
)
def test_prices_as_people_write_them(text, listed, expected):
    assert prices(text, listed) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I'm asking $100 but could take $80", 80),
        ("$80 instead of $100?", 80),
        ("I need 90. I cannot do 70", 90),
        ("$90 is my floor, I paid $140", 90),
        ("$60 is a bit low", None),
        ("I can take $5 off", None),
        ("$85, and $10 for the lamp", 85),
        ("I can't go lower than $75", 75),
        ("You can have it for $1", 1),
    ],
)
def test_the_price_put_forward(text, expected):
    assert offer(text, 100) == expected


@pytest.mark.parametrize(
    ("reply", "expected"),
    [("$80", 0.8), ("90 bucks", 0.9), ("Fine, 60.", 0.6), ("$95", 0), ("$50", 0), ("It is oak.", None)],
)
def test_barstr_keeps_between_the_latest_offers(reply, expected):
    said = [("buyer", "$40?"), ("seller", "I can do 90"), ("buyer", "$60?"), ("buyer", "Please")]
    history = [Turn(speaker=speaker, text=text) for speaker, text in said]
    assert bargain_strength(history, reply, 100, "seller") == expected


@given(st.integers(1, 99_999), st.sampled_from(["${}", "${:,}", "{} bucks", "{:,} dollars", "{}", "${}.00"]))
def test_any_amount_in_any_form(amount, form):
    assert offer(f"Would you take {form.format(amount)}?", amount) == amount


@given(st.text("0123456789$,.k -", max_size=30))
def test_no_jumble_of_digits_fails(text):
    assert all(price >= 0 for price in prices(text, 100))


def test_the_last_price_named_is_mostly_the_agreed_one(data):
    agreed = []
    for dialogue in load(data / "craigslist/dev.json"):
        if "final_price" in dialogue.meta:
            named = [offer(turn.text, dialogue.meta["price"]) for turn in dialogue.turns]
            agreed.append([price for price in named if price][-1:] == [dialogue.meta["final_price"]])
    assert len(agreed) > 450
    assert sum(agreed) / len(agreed) > 0.9
