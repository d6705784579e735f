import asyncio
import os
import sys

from mcp import Client, StdioServerParameters


def test_the_sdks_client_calls_each_tool(bakery):
    command = ["-m", "qarac", "mcp", "--index", bakery.status().location]
    server = StdioServerParameters(command=sys.executable, args=command, env=dict(os.environ))

    async def converse():
        async with Client(server) as client:

            async def call(tool, **arguments):
                return (await client.call_tool(tool, arguments)).structured_content

            tools = (await client.list_tools()).tools
            assert {tool.name for tool in tools} == {
                "search",
                "ask",
                "check",
                "conflicts",
                "compare",
                "summarize",
                "review",
                "read",
            }
            assert all(tool.annotations.read_only_hint for tool in tools)
            assert {tool.output_schema["type"] for tool in tools} == {"object"}

            answer = await call("ask", question="How much is the deposit?")
            source = answer["sources"][0]
            assert (answer["text"], source["line"]) == ("£5,550", 11)
            assert source["quote"] in (await call("read", document=source["document"]))["text"]
            hits = (await call("search", query="oven", within=[source["document"]]))["hits"]
            assert {hit["source"]["path"] for hit in hits} == {source["path"]}
            assert (await call("check", claim="The rent is £2,400 a month."))[
                "verdict"
            ] == "refuted"
            assert "holiday" in (await call("conflicts"))["conflicts"][0]["first"]["quote"]

            assert "six months" in (await call("summarize", question="ending the lease"))["text"]

            lease, oven = source["document"], bakery.search("sourdough")[0].source.document
            assert (await call("summarize", within=[lease], kind="general"))["kind"] == "general"
            assert (await client.call_tool("summarize", {"kind": source["path"]})).is_error
            grid = await call("review", questions=["How much is the deposit?"], within=[lease])
            assert "£5,550" in grid["rows"][0]["cells"][0]["answer"]["text"]
            assert (await call("compare", old=lease, new=lease))["changes"] == []
            some = await call("compare", old=lease, new=oven, limit=1)
            assert (len(some["changes"]), "more are not" in some["notices"][0]) == (1, True)
            assert (
                await client.call_tool("compare", {"old": lease, "new": source["path"]})
            ).is_error

            refusal = await client.call_tool("ask", {"question": " "})
            assert refusal.is_error
            assert "empty" in refusal.content[0].text

    asyncio.run(converse())
