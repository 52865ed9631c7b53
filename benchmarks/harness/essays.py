"""Made-up Markdown with the marks of a real answer: headings, lists, tables, code and figures."""

import random
import re

_SUBJECTS = (
    "PostgreSQL|A read replica|The nightly export|Your on-call rota|The billing service"
    "|A managed cluster|The team’s current schema|Logical replication|Sharding by tenant"
    "|A document store|The reporting workload|Connection pooling|The migration itself"
    "|Amazon RDS|The data model"
)
_VERBS = (
    "simplifies|puts at risk|roughly doubles|has little effect on|depends on|postpones"
    "|is usually cheaper than|doesn’t remove the need for|competes with|makes room for"
)
_OBJECTS = (
    "point-in-time recovery|**write latency at peak**|the `orders` table|a second region"
    "|ad hoc joins across customers|*predictable* monthly costs|the audit trail|schema changes"
    "|a failover drill (which nobody has run)|“zero-downtime” upgrades|index maintenance"
)
_ENDINGS = (
    ", because the working set still fits in memory| — at least until traffic passes {n},000 "
    "requests a minute|, although I would measure that before relying on it| by about {n}%"
    "|, at a cost of ${n}0 a month| for the first {n} weeks|; the alternative is harder to undo"
    "| unless the contract rules it out|, and that matters more than raw throughput"
)
_TOKEN = re.compile(r" ?[^\W\d]{1,7}|\d{1,3}| ?[^\w\s]{1,2}|\s+")


def tokens_of(text: str) -> list[str]:
    """About four characters each, as a real tokenizer cuts English."""
    return _TOKEN.findall(text)


class Writer:
    """Each text ends with the sentence or block in which it reaches its number of tokens."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)

    def sentences(self, tokens: int) -> str:
        written = []
        while tokens > 0:
            written.append(self._sentence())
            tokens -= len(tokens_of(written[-1]))
        return " ".join(written)

    def essay(self, tokens: int) -> str:
        kinds = [self._paragraph, self._section, self._list, self._table, self._code]
        blocks = []
        while tokens > 0:
            blocks.append(self._random.choices(kinds, weights=[8, 5, 4, 1, 1])[0]())
            tokens -= len(tokens_of(blocks[-1]))
        return "\n\n".join([*blocks, self._sentence()])

    def _one_of(self, choices: str) -> str:
        return self._random.choice(choices.split("|")).format(n=self._random.randint(2, 95))

    def _sentence(self) -> str:
        return " ".join(map(self._one_of, (_SUBJECTS, _VERBS, _OBJECTS))) + (
            f"{self._one_of(_ENDINGS)}."
        )

    def _paragraph(self) -> str:
        return self.sentences(self._random.randint(40, 110))

    def _section(self) -> str:
        return f"## {self._one_of(_SUBJECTS)}\n\n{self._paragraph()}"

    def _list(self) -> str:
        return "\n".join(f"- **{self._one_of(_SUBJECTS)}:** {self._sentence()}" for _ in range(4))

    def _table(self) -> str:
        rows = (
            f"| {self._one_of(_SUBJECTS)} | {self._one_of('${n}0')} | {self._one_of(_OBJECTS)} |"
            for _ in range(4)
        )
        return "\n".join(["| Option | A month | Watch |", "|---|---:|---|", *rows])

    def _code(self) -> str:
        query = "SELECT tenant_id, count(*)\nFROM orders\nWHERE age < {n}\nGROUP BY tenant_id;"
        return f"```sql\n{self._one_of(query)}\n```"
