import pytest

from tactful.eval.tasks.slots import entities, inform, success

SLOTS = {"train-day": ["friday"], "train-destination": ["ely"], "train-leaveat": ["15:00"]}


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("A train leaves for Ely at 15:00 on Friday.", 1),
        ("There is one at 3 pm.", 2 / 4),
        ("On Friday, certainly.", 1 / 4),
        ("Surely, at 15:30 or 3:00 am.", 0),
    ],
)
def test_inform_weighs_a_new_value_double(reply, expected):
    assert inform(reply, SLOTS, ["train-leaveat"]) == expected


@pytest.mark.parametrize(
    ("slot", "value", "reply"),
    [
        ("hotel-bookpeople", "4", "For four people."),
        ("hotel-area", "centre", "In the center."),
        ("hotel-internet", "yes", "It has Wi-Fi."),
        ("taxi-departure", "saint johns college", "From Saint John's College."),
        ("train-arriveby", "09:15", "By 9:15."),
    ],
)
def test_inform_accepts_other_spellings(slot, value, reply):
    assert inform(reply, {slot: [value]}, []) == 1


def test_inform_does_not_apply_without_slots():
    assert inform("Goodbye.", {}, []) is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Sure! I'll check. What day?", []),
        (
            "TR4283 leaves Ely at 5:29 pm on Monday for 4.40 pounds.",
            ["TR4283", "Ely", "5:29 pm", "Monday", "4.40 pounds"],
        ),
        (
            "Try the Acorn Bed and Breakfast, 12 Mill Road, CB1 2AZ.",
            ["Acorn Bed and Breakfast", "12 Mill Road", "CB1 2AZ"],
        ),
        ("Golden House has two tables; call 01223 356555.", ["Golden House", "two", "01223 356555"]),
    ],
)
def test_entities(text, expected):
    assert entities(text) == expected


def test_success_on_worked_counts():
    # Replies with 3, 0 and 1 entities against references with 1, 1 and 1 differ by 2, -1 and 0.
    assert success(mean_gap=1, mean_difference=1 / 3) == pytest.approx(2 / 3)
