"""A model named on the command line for one role."""

from typing import get_args

from tactful.config import Role, Settings


def cast(settings: Settings, **names: str | None) -> Settings:
    """`settings` with another model in each named role, on the same server or device as that role's."""
    roles = {
        role: settings.model_for(role).model_copy(update={"name": name})
        for role in get_args(Role)
        if (name := names.get(role))
    }
    return settings.model_copy(update={"roles": settings.roles | roles})
