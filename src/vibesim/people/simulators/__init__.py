"""Five ways to write a distilled person's next message, behind one interface."""

from typing import TYPE_CHECKING, Literal, get_args

from vibesim.core import plugins
from vibesim.core.errors import InputError, suggest

if TYPE_CHECKING:
    from vibesim.people.simulators.interface import Kit, Simulator

Name = Literal["inline", "folder_access", "intent_first", "scaffold", "move_conditioned"]
NAMES: tuple[Name, ...] = get_args(Name)
DEFAULT: Name = "move_conditioned"
CONTEXT = 16_000
"""Characters of the session so far, and as many again of the folder."""
ATTEMPTS = 4


def build(name: str, kit: "Kit") -> "Simulator":
    """One of NAMES, or module:Class for a class that is built from the kit."""
    from vibesim.people.simulators import conditioned, folder_access, prompted

    match name:
        case "inline":
            return prompted.Inline(kit)
        case "folder_access":
            return folder_access.FolderAccess(kit)
        case "intent_first":
            return prompted.IntentFirst(kit)
        case "scaffold":
            return prompted.Scaffold(kit)
        case "move_conditioned":
            return conditioned.MoveConditioned(kit)
    if ":" in name:
        simulator: Simulator = plugins.find("users", name)(kit)
        return simulator
    raise InputError(f'no simulator is called "{name}". {suggest(name, NAMES)}')
