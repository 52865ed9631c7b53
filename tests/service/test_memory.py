import gc

from roundtable.calls import Reply


def replies():
    return sum(type(each) is Reply for each in gc.get_objects())


async def test_a_finished_call_and_its_prompt_are_freed_without_the_collector(site, user):
    gc.collect()
    gc.disable()
    try:
        before, run = replies(), await user.ask(rounds=2)
        await site.services.worker.done_with(run["id"])

        assert run["status"] == "completed"
        assert replies() <= before
    finally:
        gc.enable()
