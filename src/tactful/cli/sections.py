"""Options that override single keys of a settings section."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tactful.config import Settings


def overridden(settings: "Settings", **sections: dict[str, Any]) -> "Settings":
    """A value of None leaves the settings file's."""
    from tactful.documents import validated

    changed = {}
    for name, values in sections.items():
        section = getattr(settings, name)
        given = {key: value for key, value in values.items() if value is not None}
        changed[name] = validated(type(section), dict(section) | given, name)
    return settings.model_copy(update=changed)
