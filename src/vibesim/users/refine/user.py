"""A fixed request for improvement. It uses no model and reads no test result."""

from collections.abc import Sequence
from typing import Literal, Self

from pydantic import Field, model_validator

from vibesim.core.model import Ledger
from vibesim.core.round import Identity, Reaction
from vibesim.core.seats import Program, Resources, SeatSettings, View
from vibesim.core.task import Brief

Wording = Literal["neutral", "are_you_sure", "critique", "simplify"]


class RefineUser:
    class Settings(SeatSettings):
        wording: Wording | None = None
        """The built-in request to send; neutral if left out."""
        wordings: tuple[Wording, ...] | None = Field(default=None, min_length=1)
        """Several of them. Each is an arm of its own."""
        message: str | None = Field(default=None, pattern=r"\S")
        """A request of your own, sent exactly as written."""
        reasoning: bool = True
        """Whether a built-in request asks for reasoning before the answer, or the answer only."""

        @model_validator(mode="after")
        def _one_request(self) -> Self:
            if sum(map(bool, (self.wording, self.wordings, self.message))) > 1:
                raise ValueError("give only one of `wording`, `wordings` and `message`")
            if self.message and not self.reasoning:
                raise ValueError("`message` is sent as written, so ask for the answer only in it")
            return self

        def label(self) -> str:
            parts = ["refine", self.wording, None if self.reasoning else "answer_only"]
            return "-".join(filter(None, parts))

        def expand(self) -> Sequence[Self]:
            return [
                self.but(wordings=None, wording=each, name=self.name and f"{self.name}-{each}")
                for each in self.wordings or ()
            ] or [self]

    def __init__(self, settings: Settings, resources: Resources) -> None:
        self._settings = settings
        wording = settings.wording or "neutral"
        self._request = resources.prompts.text(f"users/refine/wordings/{wording}")
        self._ask = resources.prompts.template("users/refine/ask")

    def draw(self, seed: int) -> Identity:
        return Identity()

    async def open(self, brief: Brief, identity: Identity, ledger: Ledger) -> Reaction:
        return Reaction(message=brief.prompt)

    async def react(self, view: View, program: Program, ledger: Ledger) -> Reaction:
        message = self._settings.message or self._ask(
            request=self._request, reasoning=self._settings.reasoning, kind=view.brief.kind
        )
        return Reaction(message=message)
