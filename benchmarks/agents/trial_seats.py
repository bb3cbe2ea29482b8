"""A user and a policy that put an agent through a fixed course."""

from vibesim.core.round import Decision, Identity, Reaction
from vibesim.core.seats import SeatSettings


class Course:
    class Settings(SeatSettings):
        interrupt: bool = False

    def __init__(self, settings, resources):
        self.interrupt = settings.interrupt

    def draw(self, seed):
        return Identity()

    async def open(self, brief, identity, ledger):
        return Reaction(message="TURN-1: please fix my stock library.")

    async def react(self, view, program, ledger):
        number = view.current.number + 1
        cut = 1 if self.interrupt and number == 4 else None
        return Reaction(message=f"TURN-{number}: go on.", interrupt_after=cut)


class DropRoundTwo:
    """Rolls round 2 back, so that round 3 repeats its message."""

    def __init__(self, settings, resources):
        pass

    async def decide(self, view, ledger):
        return Decision(action="roll_back", keep=1) if view.current.number == 2 else Decision()
