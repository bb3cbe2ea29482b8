"""Users with a temperament, patience and priorities."""

from vibesim.users.persona.user import PersonaUser

__all__ = ["PersonaUser"]
