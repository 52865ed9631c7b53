"""A council in a Python program. `roundtable` itself gives these names, at their first use."""

from roundtable.client.protocol import File
from roundtable.library.asking import ask, ask_async
from roundtable.library.result import Result

__all__ = ["File", "Result", "ask", "ask_async"]
