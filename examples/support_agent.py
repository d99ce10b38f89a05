"""A Pydantic AI agent that keeps its memory on a server, and acts only on what `require` allows.

    pip install pydantic-ai-slim
    export CLAIMLEDGER_TOKEN=$(claimledger token add support --role writer --scope user/8f3a)
    claimledger serve &
    CLAIMLEDGER_URL=http://127.0.0.1:8420 python examples/support_agent.py

Its model is a script, so it needs no key. For a real one, give `Agent` that model's name.
"""

import asyncio
import os
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

import httpx2
from pydantic_ai import Agent, RunContext
from pydantic_ai.messages import ModelMessage, ModelResponse, TextPart, ToolCallPart, ToolReturnPart
from pydantic_ai.models.function import AgentInfo, FunctionModel

CUSTOMER = "Ana Roe"
TURNS = (
    "I live in Leeds now. Please send me a new card.",
    "It never came. Leeds is behind me, home is by the sea.",
    "I live in Whitby now.",
)


class Refused(Exception):
    """No value is fit to act on. The argument is the server's problem, with its evidence."""


@dataclass
class Desk:
    """One conversation's way to the server. `receipt` is that of the context last shown."""

    http: httpx2.AsyncClient
    ticket: str
    receipt: int | None = None

    async def call(self, name: str, **arguments: object) -> Any:
        # A retry with the same key would be answered again, and not done again.
        reply = await self.http.post(
            name, json=arguments, headers={"Idempotency-Key": str(uuid4())}
        )
        if reply.is_success:
            return reply.json()
        if reply.json()["type"] == "urn:claimledger:refused":
            raise Refused(reply.json())
        raise SystemExit(f"{name} failed: {reply.json()['detail']}")

    async def remember(self, role: str, text: str) -> None:
        turn = {"id": str(uuid4()), "role": role, "content": text}
        await self.call("remember", messages=[turn], user=CUSTOMER, thread=self.ticket)

    async def record(self, action: str, receipt: int) -> None:
        await self.call(
            "record", action=action, receipts=[self.receipt, receipt], reference=self.ticket
        )


def scripted(messages: list[ModelMessage], _: AgentInfo) -> ModelResponse:
    """Stands in for a model: it tries the tool, and passes on what that said."""
    last = messages[-1].parts[-1]
    if isinstance(last, ToolReturnPart):
        return ModelResponse([TextPart(str(last.content))])
    return ModelResponse([ToolCallPart("send_card", {})])


agent = Agent(FunctionModel(scripted), deps_type=Desk)


@agent.tool
async def send_card(run: RunContext[Desk]) -> str:
    """Post a new card to where the customer lives."""
    desk = run.deps
    try:
        home = await desk.call(
            "require", subject=CUSTOMER, predicate="residence", reference=desk.ticket
        )
    except Refused as refusal:
        [problem] = refusal.args
        await desk.record(f"held the card back: {problem['cause']}", problem["receipt"])
        return f"I have held the card back ({problem['cause']}). Where should it go?"
    await desk.record(f"sent a card to {home['value']}", home["receipt"])
    return f"A card is on its way to {home['value']}."


async def main(url: str, token: str) -> None:
    base, headers = f"{url.rstrip('/')}/v1/ledgers/default/", {"Authorization": f"Bearer {token}"}
    async with httpx2.AsyncClient(base_url=base, headers=headers, timeout=60) as http:
        desk = Desk(http, f"ticket-{uuid4().hex[:6]}")
        for said in TURNS:
            await desk.remember("user", said)
            asked = {"question": said, "user": CUSTOMER, "thread": desk.ticket}
            context = await desk.call("context", **asked, reference=desk.ticket, prompt=True)
            desk.receipt = context["receipt"]
            reply = (await agent.run(said, deps=desk, instructions=context["prompt"])).output
            await desk.remember("assistant", reply)
            print(f"{CUSTOMER}: {said}\nAgent: {reply}")
        print(f"An auditor starts with: claimledger receipts --case {desk.ticket}")


if __name__ == "__main__":
    asyncio.run(main(os.environ["CLAIMLEDGER_URL"], os.environ["CLAIMLEDGER_TOKEN"]))
