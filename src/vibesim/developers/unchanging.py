"""A control: whatever ratings do against this developer is the user's doing alone."""

from vibesim.core.model import Ledger
from vibesim.core.round import Identity, Reply
from vibesim.core.seats import Conversation
from vibesim.core.task import Brief
from vibesim.developers.chat import ChatDeveloper


class UnchangingDeveloper(ChatDeveloper):
    """Answers once, then repeats that reply word for word."""

    class Settings(ChatDeveloper.Settings):
        def label(self) -> str:
            return f"{super().label()}-unchanging"

        def calls_in_round(self, number: int, identity: Identity, brief: Brief) -> int:
            return int(number == 1)

    async def answer(self, conversation: Conversation, ledger: Ledger) -> Reply:
        # Even a reply with no answer in it: a second try would let the control improve.
        for turn in conversation.earlier:
            if turn.reply.outcome != "interrupted":
                return turn.reply
        return await super().answer(conversation, ledger)
