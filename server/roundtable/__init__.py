"""AI RoundTable: put one question to a council of models."""

# Not imported from `typing`, which would cost every child process that starts from this package.
TYPE_CHECKING = False

__all__ = ["File", "Result", "ask", "ask_async"]

if TYPE_CHECKING:
    from roundtable.library import File, Result, ask, ask_async
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from roundtable import library

        return getattr(library, name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
