"""A user who only ever asks for a better answer."""

from vibesim.users.refine.user import RefineUser

__all__ = ["RefineUser"]
