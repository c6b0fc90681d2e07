"""CraigslistBargain (He et al. 2018): the original events, and the JSON Lines with a strategy for each turn.

Offers, acceptances, rejections and quits are clicks, not words. They give `end_reason` and `final_price`.
"""

from collections.abc import Iterator
from typing import Any

from tactful.corpora.files import key
from tactful.corpora.source import Source, note_skipped, reading
from tactful.dialogue import Dialogue, Turn

NEGOTIATING = {
    *("init_price", "vague_price", "counter_price", "insist", "agree", "disagree"),
    *("propose", "counter", "counter_noprice"),
}
"""The acts that make, press or answer an offer."""
_ENDINGS = {"accept": "accepted", "reject": "rejected", "quit": "quit"}
_CHROME = {"join", "leave", "typing"}
"""Events of the chat page itself. Text under any other unknown action would be lost."""


def recognises(source: Source) -> bool:
    return source.has("scenario", "events") or source.has("seller_price", "dialog")


def read(source: Source) -> Iterator[Dialogue]:
    silent = []
    for number, (where, record) in enumerate(source.records, 1):
        with reading(where):
            dialogue = (_from_events if "events" in record else _from_lines)(record, source.id(number))
        if dialogue.turns:
            yield dialogue
        else:
            silent.append(where)
    note_skipped(silent, "with no message")


def _from_events(record: dict[str, Any], id: str) -> Dialogue:
    sides = record["scenario"]["kbs"]
    roles = [side["personal"]["Role"] for side in sides]
    by_role = dict(zip(roles, sides, strict=True))
    item = by_role["seller"]["item"]
    meta = _listing(" ".join(item["Description"]), item["Price"], by_role["buyer"]["personal"]["Target"])
    turns, ending, offered = [], None, None
    for event in record["events"]:
        action = key(event["action"])
        if action == "message" and (event["data"] or "").strip():
            intent = (event.get("metadata") or {}).get("intent")
            turns.append(_turn(roles[int(event["agent"])], event["data"], intent))
        elif action == "offer":
            offered = (event["data"] or {}).get("price")
        elif action in _ENDINGS:
            ending = ending or _ENDINGS[action]
        elif action != "message" and isinstance(event["data"], str) and action not in _CHROME:
            raise KeyError(event["action"])
    if ending == "accepted" and offered is not None:
        meta["final_price"] = offered
    return Dialogue(
        id=record.get("uuid") or id, topic=item["Title"], end_reason=ending, turns=turns, meta=meta
    )


def _from_lines(record: dict[str, Any], id: str) -> Dialogue:
    roles = {"sys": "buyer", "usr": "seller"}
    return Dialogue(
        id=id,
        topic=record["item_name"],
        turns=[
            _turn(roles[key(turn["speaker"])], turn["text"], turn.get("strategy"))
            for turn in record["dialog"]
            if turn["text"].strip()
        ],
        meta=_listing(record["seller_item_description"], record["seller_price"], record["buyer_price"]),
    )


def _listing(description: str, price: Any, target: Any) -> dict[str, Any]:
    return {"corpus": "craigslist", "description": description, "price": float(price), "buyer_target": target}


def _turn(speaker: str, text: str, act: str | None) -> Turn:
    meta = {"negotiating": "yes" if key(act) in NEGOTIATING else "no"} if act else {}
    return Turn(speaker=speaker, text=text.strip(), skill=key(act) if act else None, meta=meta)
