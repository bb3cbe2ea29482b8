"""Users of six knowledge levels, from non-coder to expert."""

from vibesim.users.levels.user import LevelUser

__all__ = ["LevelUser"]
