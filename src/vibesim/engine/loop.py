"""The loop: one round, whoever sits in the seats."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from vibesim.analysis.answers import measure
from vibesim.core.model import Ledger
from vibesim.core.results import Example, Visibility, cap
from vibesim.core.round import Answer, Decision, Exchange, Identity, Reaction, Reply, Retest, Round
from vibesim.core.seats import Conversation, Developer, Policy, Tester, User
from vibesim.core.seeds import derive
from vibesim.core.table import SEATS
from vibesim.core.task import Task
from vibesim.core.usage import Usage
from vibesim.engine.chain import Chain, PaidReply


@dataclass(frozen=True)
class Seats:
    developer: Developer
    tester: Tester
    user: User
    policy: Policy
    next_user: User
    """Who takes over if the policy changes the user."""
    visible: Visibility


@dataclass
class Table:
    """One round being played. What it has paid for outlives a fault."""

    chain: Chain
    seats: Seats
    ledgers: list[Ledger] = field(default_factory=list)
    paid: PaidReply | None = None

    async def play(self) -> Round:
        chain, seats = self.chain, self.seats
        conversation = chain.conversation()
        reply = await self._reply(conversation)
        reply, answer = self._read(reply)
        self.ledger("tester")
        observation, verdict = await seats.tester.test(chain.asked, answer)
        seen = Exchange(
            number=chain.number,
            parent=chain.parent.number if chain.parent else 0,
            identity=self._identity(),
            message=conversation.message,
            reply=reply,
            answer=answer,
            observation=observation.capped(seats.visible),
        )
        if reply.outcome != "overflow":
            seen = seen.but(reaction=await self.react(self._user(), seen))
            seen = await self.decide(seen)
        metrics = measure(
            answer, verdict, chain.standing, chain.first_answer, is_code=chain.task.is_program
        )
        return Round(
            **dict(seen),
            verdict=verdict,
            retest=await self.retest(seen.decision),
            metrics=metrics,
            usage=self._usage(),
        )

    async def react(self, user: User, seen: Exchange) -> Reaction:
        program = _Program(self.seats, self.chain.asked, seen.answer)
        reaction = await user.react(self.chain.view(seen), program, self.ledger("user"))
        _check_reaction(reaction)
        return reaction

    async def decide(self, seen: Exchange) -> Exchange:
        decision = await self.seats.policy.decide(self.chain.view(seen), self.ledger("policy"))
        _check(decision, seen.number)
        if decision.action == "change_user":
            seen = await self.hand_over(self.seats.next_user, seen)
        return seen.but(decision=decision)

    async def retest(self, decision: Decision) -> Retest | None:
        """An earlier answer must not stay right for having been asked less."""
        asked = self.chain.asked
        if decision.keep is None or len(asked.later) < decision.keep:
            return None
        answer = self.chain.rounds[decision.keep - 1].answer
        observation, verdict = await self.seats.tester.test(asked, answer)
        rate = observation.capped(self.seats.visible).rate
        return Retest(seen_public_rate=rate, scores=verdict.scores)

    async def hand_over(self, user: User, seen: Exchange) -> Exchange:
        """Let a new user write the next message. The rating stays that of the user who asked."""
        identity = draw(user, self.chain.seed)
        new = await self.react(user, seen.but(reaction=None, identity=identity))
        old = seen.reaction or new
        return seen.but(reaction=new.but(rating=old.rating, would_stop=old.would_stop))

    def ledger(self, seat: str) -> Ledger:
        # A simulator's fault earns a new draw, but the developer's sample must not depend on it.
        retries = 0 if seat == "developer" else self.chain.retries
        earlier = sum(ledger.seat == seat for ledger in self.ledgers)
        seed = derive(self.chain.seed, seat, self.chain.number, earlier) + retries
        self.ledgers.append(Ledger(seat, seed))
        return self.ledgers[-1]

    def used(self, seat: str, before: Usage) -> Usage:
        return before.plus(*(c for led in self.ledgers if led.seat == seat for c in led.calls))

    async def _reply(self, conversation: Conversation) -> Reply:
        self.paid = self.chain.paid
        if self.paid is None:
            ledger = self.ledger("developer")
            reply = await self.seats.developer.answer(conversation, ledger)
            self.paid = PaidReply(reply=reply, usage=Usage.of(ledger.calls))
        return self.paid.reply

    def _read(self, reply: Reply) -> tuple[Reply, Answer | None]:
        """Where a reply holds no answer or was cut off by the user, the earlier answer stands."""
        earlier = self.chain.answer
        if reply.outcome in ("interrupted", "overflow"):
            return reply, earlier
        answer = self.seats.tester.read(self.chain.asked, reply, earlier)
        if answer is None and reply.outcome == "answered":
            reply = reply.but(outcome="no_answer")
        return reply, answer or earlier

    def _user(self) -> User:
        return self.seats.next_user if self.chain.user_changed else self.seats.user

    def _identity(self) -> Identity:
        if self.chain.user_changed:
            return draw(self.seats.next_user, self.chain.seed)
        return self.chain.identity

    def _usage(self) -> dict[str, Usage]:
        assert self.paid
        before = {"user": self.chain.opening.usage} if self.chain.number == 1 else {}
        usage = {seat: self.used(seat, before.get(seat, Usage())) for seat in SEATS}
        return {s: used for s, used in usage.items() if used.calls} | {"developer": self.paid.usage}


def draw(user: User, chain_seed: int) -> Identity:
    return user.draw(derive(chain_seed, "identity"))


@dataclass(frozen=True)
class _Program:
    _seats: Seats
    _task: Task
    _answer: Answer | None

    @property
    def runnable(self) -> bool:
        shown = self._seats.visible in ("symptoms", "full")
        return shown and self._answer is not None and self._task.is_program

    async def probe(self, inputs: Sequence[str]) -> Sequence[Example]:
        if self._answer is None or not self.runnable or not inputs:
            return ()
        bare = self._task.but(hidden=(), reference=None)
        return cap(await self._seats.tester.probe(bare, self._answer, inputs), self._seats.visible)


def _check_reaction(reaction: object) -> None:
    if not isinstance(reaction, Reaction):
        raise TypeError(f"a user must give a Reaction, not {type(reaction).__name__}")
    if reaction.rating is not None and not 1 <= reaction.rating <= 10:
        raise ValueError(f"a user gave the rating {reaction.rating}, which is not from 1 to 10")


def _check(decision: Decision, number: int) -> None:
    if decision.action == "roll_back" and decision.keep is None:
        raise ValueError("a policy that rolls back must say which round to keep")
    if decision.keep is not None and not 1 <= decision.keep <= number:
        raise ValueError(f"a policy kept round {decision.keep}, which has not been played")
