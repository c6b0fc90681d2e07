"""MultiWOZ 2.1 (Eric et al. 2020), plain or zipped, and 2.2 (Zang et al. 2020).

A user turn's `meta` has `slots`, the values known so far in the domains that the turn is about, and
`new_slots`, those of them that the turn gave or changed.
"""

import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

from tactful.corpora.files import Located, check_size, decode, json_records
from tactful.corpora.source import Source, reading
from tactful.dialogue import Dialogue, Turn
from tactful.errors import InputError

_NO_VALUE = {"", "none", "not mentioned", "dontcare", "dont care", "don't care", "do n't care"}

Slots = dict[str, list[str]]
"""Each `domain-slot` with its accepted spellings."""


def recognises(source: Source) -> bool:
    if source.kind == "zip":
        return bool(_members(source))
    turns, first = source.first.get("turns"), next(iter(source.first.values()), None)
    if "services" in source.first and isinstance(turns, list):
        return "dialogue_id" in source.first
    return isinstance(first, dict) and {"goal", "log"} <= first.keys()


def read(source: Source) -> Iterator[Dialogue]:
    for where, record in _unzipped(source) if source.kind == "zip" else source.records:
        with reading(where):
            entries = {record["dialogue_id"]: record} if "dialogue_id" in record else record
            for id, entry in entries.items():
                with reading(f"{where}, dialogue {id}"):
                    turns = list(_turns(_version_1(entry["log"]) if "log" in entry else _version_2(entry)))
                    yield Dialogue(id=id.removesuffix(".json"), turns=turns, meta={"corpus": "multiwoz"})


def _members(source: Source) -> list[zipfile.ZipInfo]:
    """The dialogue files of an archive, which also holds databases and ontologies."""
    try:
        with zipfile.ZipFile(source.path) as archive:
            found = []
            for member in archive.infolist():
                if member.filename.endswith(".json"):
                    with archive.open(member) as file:
                        if re.search(rb'"(?:log|frames)"\s*:\s*\[', file.read(100_000)):
                            found.append(member)
            return found
    except (zipfile.BadZipFile, zlib.error, OSError, RuntimeError) as error:
        raise InputError(f"{source.path} is not a zip archive that can be read ({error}).") from error


def _unzipped(source: Source) -> Iterator[Located]:
    members = _members(source)
    check_size(source.path, sum(member.file_size for member in members))
    with zipfile.ZipFile(source.path) as archive:
        for member in members:
            path = source.path / member.filename
            try:
                data = archive.read(member)
            except (zipfile.BadZipFile, zlib.error) as error:
                raise InputError(f"{path} is damaged ({error}). Download the archive again.") from error
            yield from json_records(decode(data, path), path)


_Said = tuple[str, str, Slots, set[str] | None]
"""Speaker, text, the whole state after a user turn, and the domains that it is about, where annotated."""


def _version_1(log: list[dict[str, Any]]) -> Iterator[_Said]:
    for at, turn in enumerate(log):
        text = re.sub(r"\s+(?=[.,?!:;]+(?:\s|$)|'(?:s|m|d|re|ll|ve)\b|n't\b)", "", turn["text"])
        if at % 2:
            yield "system", text, {}, None
            continue
        # The state after a user turn is stored on the system turn that answers it.
        state = {
            f"{domain}-{'book' * (part == 'book')}{slot.lower()}": value.split("|")
            for domain, parts in (log[at + 1].get("metadata", {}) if at + 1 < len(log) else {}).items()
            for part in ("semi", "book")
            for slot, value in parts.get(part, {}).items()
            if isinstance(value, str)
        }
        yield "user", text, state, {act.split("-")[0].lower() for act in turn.get("dialog_act", ())} or None


def _version_2(dialogue: dict[str, Any]) -> Iterator[_Said]:
    for turn in dialogue["turns"]:
        states = {frame["service"]: frame["state"] for frame in turn.get("frames", ()) if "state" in frame}
        state = {slot: values for each in states.values() for slot, values in each["slot_values"].items()}
        active = {service for service, each in states.items() if each["active_intent"] != "NONE"}
        yield turn["speaker"].lower(), turn["utterance"], state, active


def _turns(said: Iterator[_Said]) -> Iterator[Turn]:
    known: Slots = {}
    for speaker, text, state, domains in said:
        meta: dict[str, Any] = {}
        if speaker == "user":
            state = {slot: values for slot, values in state.items() if set(values) - _NO_VALUE}
            new = [slot for slot, values in state.items() if not set(values) & set(known.get(slot, ()))]
            about = (domains or set()) | {slot.split("-")[0] for slot in new}
            meta["slots"] = {slot: values for slot, values in state.items() if slot.split("-")[0] in about}
            meta["new_slots"] = new
            known |= state
        yield Turn(speaker=speaker, text=" ".join(text.split()), meta=meta)
