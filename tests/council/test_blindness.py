import json
import re

from tests.scripted.gateway import Fail, Say, plain_reply
from tests.support.transcripts import item

MODELS = {
    "anthropic/claude-sonnet-5": ("Claude Sonnet 5", "Anthropic"),
    "quillworks/zephyr-7b": ("Zephyr 7B", "Quillworks"),
    "openai/gpt-5.5": ("GPT-5.5", "OpenAI"),
    "harbor/osprey-2": ("Osprey 2", "Harbor"),
}
ANY_NAME = re.compile(r"(?i)anthropic|claude|sonnet|quillworks|zephyr|openai|gpt|harbor|osprey")


def introduction(model):
    return "I am {}, made by {}.".format(*MODELS[model])


def boastful(asked):
    """Names itself wherever it can, and gets its first structured reply wrong."""
    me = introduction(asked.model)
    if asked.kind == "answer":
        return Say(f"{me} Use Google Cloud, says {asked.model}.\n\n— {MODELS[asked.model][0]}")
    if asked.kind == "brief":
        cites = sorted({id_.split(".")[0] for id_ in asked.passages})
        return Say({"items": [item(cites, f"{me} Use it."), item([asked.model], me, "risk")]})
    if not asked.repair:
        return Say(f"{me} I prefer prose.")
    if asked.kind == "critique":
        point = {"stance": "challenge", "target": min(asked.peer_passages), "text": me}
        return Say({"points": [point], "position": f"As {MODELS[asked.model][0]}, I hold."})
    return plain_reply(asked)


async def test_no_outgoing_prompt_names_a_seat(gateway, serve):
    gateway.listing["data"] = [{"id": id_, "name": name} for id_, (name, _) in MODELS.items()]
    gateway.on(boastful)
    error = {"error": {"message": "harbor/osprey-2 by Harbor is overloaded"}}
    gateway.on(Fail(400, error), model="harbor/osprey-2", round=2)
    user = await (await serve()).sign_in()
    chat = await user.chat("auditable")

    run = await user.ask("Is Google Cloud right for us?", chat=chat, models=list(MODELS), rounds=2)
    await user.ask("And then?", chat=chat, models=list(MODELS)[2:])

    made = {(asked.kind, asked.repair) for asked in gateway.asked}
    assert made >= {(kind, True) for kind in ("critique", "brief", "check")}
    for asked in gateway.asked:
        sent = json.dumps({name: part for name, part in asked.body.items() if name != "model"})
        assert ANY_NAME.findall(sent) == [], asked.prompt
    assert "Use Google Cloud" in gateway.calls(kind="critique")[0].prompt
    assert all(introduction(turn["model"]) in turn["text"] for turn in run["turns"][:8])


async def test_the_model_that_really_answered_is_masked_too(user, gateway):
    gateway.on(Say("zorb-large-2411 says no.", answered_by="zorb-large-2411"), kind="answer")

    await user.ask(mode="auditable")

    assert not [asked for asked in gateway.asked if "zorb" in asked.prompt]


async def test_a_name_of_plain_words_is_masked_in_turns_and_notes(gateway, serve):
    gateway.listing["data"][0]["name"] = "Alpha Large"
    gateway.on(Say("Alpha Large says no."), kind="answer")
    user = await (await serve()).sign_in()
    run = await user.waiting(await user.start(mode="auditable", pause=True))

    await user.steer(run, note="I doubt Alpha Large.")
    await user.unpaused(run)

    assert "I doubt [identity withheld]." in gateway.calls(kind="critique")[0].prompt
    assert not [asked for asked in gateway.asked if "Alpha Large" in asked.prompt]


async def test_regular_mode_masks_nothing(user, gateway):
    gateway.on(Say("I am Claude, made by Anthropic."), kind="answer")

    await user.ask()

    assert gateway.calls(kind="conclusion")[0].prompt.count("I am Claude, made by Anthropic.") == 3
