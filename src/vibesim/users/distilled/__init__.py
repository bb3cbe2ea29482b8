"""Users distilled from real developers' transcripts."""

from vibesim.users.distilled.user import DistilledUser

__all__ = ["DistilledUser"]
