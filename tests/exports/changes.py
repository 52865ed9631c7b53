"""A change written out field by field: two tasks, two revisions sent back, and a commit."""

from roundtable.protocols.change_progress import progress_of
from roundtable.provenance.revisions import plan_hash, revision_hash
from roundtable_schemas import changes as c
from roundtable_schemas.runs import Run, Seat, Steering
from roundtable_schemas.sources import CitedSource, SourcePassage
from roundtable_schemas.turns import Failure, Search, Turn
from tests.exports.records import NOW

BASE, COMMIT, TREE = "ba5e" * 10, "c0ffee12" * 5, "7ee0" * 10
BRANCH = "roundtable/limit-logins"
MODELS = {"A": "alpha", "B": "beta", "C": "gamma"}
COMMAND = "/home/kim/venv/bin/pytest -q"
FAILED_LOG = 'File "/home/kim/venv/lib/runner.py", line 3\nAssertionError: the sixth try got in\n'


def added(path, *lines):
    header = f"diff --git a/{path} b/{path}\nnew file mode 100644\nindex 0000000..1234567\n"
    hunk = f"--- /dev/null\n+++ b/{path}\n@@ -0,0 +1,{len(lines)} @@\n"
    return c.FilePatch(
        path=path,
        status="added",
        old_mode=None,
        new_mode="100644",
        binary=False,
        added_lines=len(lines),
        removed_lines=0,
        diff=header + hunk + "".join(f"+{line}\n" for line in lines),
    )


def limiter(most):
    return added("app/limits.py", "def allowed(tries):", f"    return tries <= {most}")


def changed_run(*final_files, **fields):
    """`final_files` replace those of the last revision."""
    docs = added("docs/login.md", "Five tries a minute.")
    tasks = [
        c.Task(id="K1", title="Limit the tries", paths=["app"], implementer="A"),
        c.Task(id="K2", title="Describe the limit", paths=["docs"], implementer="A"),
    ]
    tasks[0].instructions, tasks[0].done_when = "Count them in __call__.", "A sixth is refused."
    summary = "Add a counter, and describe it."
    plan = c.Plan(sha256=plan_hash(summary, tasks), turn_id="T2", summary=summary, tasks=tasks)
    change = c.Change(
        base=BASE,
        base_branch="main",
        policy=c.Policy(sha256="9" * 64, checks=[COMMAND], toolchain=["/home/kim/venv"]),
        implementers=["A"],
        reviewers=["B", "C"],
        plans=[plan],
    )
    turns = []

    def turn(seat, round_, text, step):
        who = {"seat": seat, "model": MODELS[seat], "provider": "test", "status": "completed"}
        turns.append(Turn(id=f"T{len(turns) + 1}", step=step, round=round_, text=text, **who))
        return turns[-1].id

    def revise(task_id, files, *, passes=True, findings=()):
        id_, sha256 = f"R{len(change.revisions) + 1}", revision_hash(BASE, files)
        turn_id = None if task_id == "all" else turn("A", 2, f"I wrote {id_}.", f"work-{id_}")
        risk, named = c.Risk(level="low"), {"revision_id": id_, "sha256": sha256}
        change.revisions.append(
            c.Revision(
                id=id_, task_id=task_id, sha256=sha256, turn_id=turn_id, files=files, risk=risk
            )
        )
        result = {"passed": passes, "exit_code": int(not passes), "duration_ms": 1200}
        log = "3 passed\n" if passes else FAILED_LOG
        change.checks.append(c.Check(**named, **result, command=COMMAND, log=log))
        for seat, found in (("B", findings), ("C", ())) if passes else ():
            turn_id = turn(seat, 3, f"Seat {seat} read {id_}.", f"review-{id_}-{seat}")
            verdict = "request_changes" if found else "approve"
            change.reviews.append(
                c.Review(**named, seat=seat, turn_id=turn_id, verdict=verdict, findings=found)
            )
        return named

    turn("A", 0, "The login has no limit.", "turn-0-A")
    turn("A", 1, summary, "plan-1-A")
    revise("K1", [limiter(50)], passes=False)
    revise("K2", [docs])
    finding = c.Finding(severity="blocking", cites=["S1.1-2"], text="It allows six tries.")
    revise("K1", [limiter(6)], findings=[finding])
    revise("K1", [limiter(5)])
    final = revise("all", [*final_files] or [limiter(5), docs])
    reason = c.RiskReason(code="size", level="medium", message="It is large.", paths=["app"])
    change.revisions[-1].risk = c.Risk(level="medium", reasons=[reason])
    change.commit = c.Commit(**final, id=COMMIT, tree=TREE, branch=BRANCH, applied=True)
    other = {"run_id": "another-run", "chat_id": "another-chat", "task_id": "K1"}
    blocker = c.Lock(path="app", expires_at=NOW, **other)
    change.locks = [c.TaskLocks(task_id="K1", state="waiting", blocked_by=[blocker])]
    turns[2].searches = [
        Search(tool="write_file", query="app/unsaved.py", status="completed"),
        Search(tool="agent", query="Edit /var/kim/worktrees/1/limits.py", status="completed"),
    ]
    run = Run(
        id="run",
        chat_id="chat",
        mode="regular",
        protocol="change",
        leads=[*MODELS],
        question="Add rate limiting to the login route",
        rounds=3,
        status="completed",
        created_at=NOW,
        seats=[Seat(label=label, model=model) for label, model in MODELS.items()],
        turns=turns,
        sources=_sources(),
        steering=[answer("plan-1", plan.sha256), answer("patch-R5", final["sha256"])],
        conclusion="The change is on its branch.",
        change=change,
    )
    change.progress = progress_of(run, change)
    return run.model_copy(update=fields)


def unapplied(status, code=None, **fields):
    """As it stood before the person's last answer."""
    error = code and Failure(code=code, message="Set ROUNDTABLE_X in /home/kim/env.", remedy="")
    run = changed_run(status=status, error=error, conclusion=None, **fields)
    run.change.commit, run.steering = None, run.steering[:1]
    return run


def answer(gate, sha256, outcome="accept", note=""):
    return Steering(
        gate=gate,
        outcome=outcome,
        sha256=sha256,
        after_round=1 if gate.startswith("plan") else 3,
        to_result=False,
        note=note,
        author="kim@example.com",
        created_at=NOW,
    )


def _sources():
    def source(id_, lines, **about):
        passages = [
            SourcePassage(id=f"{id_}.{number}", locator=f"line {number}", text=text)
            for number, text in enumerate(lines, 1)
        ]
        return CitedSource(id=id_, sha256="", passages=passages, **about)

    code = ["def allowed(tries):", "    return tries <= 6"]
    return [
        source("S1", code, kind="code", title="app/limits.py", path="app/limits.py"),
        source("S2", FAILED_LOG.splitlines(), kind="file", title=f"Log of {COMMAND}"),
    ]
