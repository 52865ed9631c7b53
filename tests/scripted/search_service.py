"""A stand-in for Tavily, which the scripted provider's server also serves."""

import asyncio
import re
from urllib.parse import quote

from aiohttp import web


def results_for(query):
    page = quote(re.sub(r"\W+", "-", query.lower())[:40])
    return [
        {"title": f"About {query}", "url": f"https://docs.example/{page}", "content": "It scales."},
        {"title": "A second view", "url": "https://blog.example/queues", "content": "It does not."},
    ]


class SearchService:
    def __init__(self):
        self.queries = []
        self.keys = set()
        self.reply = lambda query: {"results": results_for(query)}
        """Gives the body, or a status and a body."""
        self.hold = None
        """A `threading.Event` to wait for before replying."""
        self.pages = {}
        """The text that extract gives, by address. Any other page fails."""
        self.extracted = []

    async def extract(self, request):
        urls = (await request.json())["urls"]
        self.extracted += urls
        results = [
            {"url": url, "raw_content": self.pages[url]} for url in urls if url in self.pages
        ]
        failed = [
            {"url": url, "error": "Failed to fetch url"} for url in urls if url not in self.pages
        ]
        return web.json_response({"results": results, "failed_results": failed})

    async def handle(self, request):
        query = (await request.json())["query"]
        self.queries.append(query)
        self.keys.add(request.headers.get("Authorization"))
        while self.hold and not self.hold.is_set():
            await asyncio.sleep(0.01)
        reply = self.reply(query)
        status, body = reply if isinstance(reply, tuple) else (200, reply)
        return web.json_response(body, status=status)
