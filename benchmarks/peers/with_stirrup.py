import asyncio
import sys

from stirrup.clients.chat_completions_client import ChatCompletionsClient
from stirrup.tools.code_backends.local import LocalCodeExecToolProvider

from stirrup import Agent


async def main(url: str) -> None:
    client = ChatCompletionsClient(
        model="instant",
        base_url=url,
        api_key="none",
        max_tokens=32_000,
        context_window_tokens=10**6,
    )
    agent = Agent(client=client, name="peer", tools=[LocalCodeExecToolProvider()], max_turns=250)
    async with agent.session() as session:
        await session.run("Prepare the report.")


asyncio.run(main(sys.argv[1]))
