import re
from dataclasses import replace
from functools import cache
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roundtable.council import masking
from roundtable.council.masking import WITHHELD, mask_for
from roundtable_schemas.models import Model

SEATED = [
    Model(id="anthropic/claude-sonnet-5", name="Claude Sonnet 5", vendor="Anthropic", provider="p"),
    Model(id="acme/zephyr-7b", name="Zephyr 7B", vendor="Acme Robotics", provider="p"),
    Model(id="beta", name="beta", vendor="gateway", provider="gateway"),
]


def masked(text, question="Which database?"):
    return mask_for(SEATED, question)(text).replace(WITHHELD, "▮")


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("I am Claude, made by Anthropic. Use SQL.", "▮. Use SQL."),
        (
            "I’m **Claude**, Anthropic's AI assistant, and I say no.",
            "▮'s AI assistant, and I say no.",
        ),
        ("i am claude-sonnet-5 and I was trained by anthropic", "▮"),
        ("I'm ChatGPT (GPT-4o), a model from OpenAI.", "▮."),
        ("I am a large language model, trained by Google.", "▮."),
        ("I am a highly capable AI assistant built by Initech Labs.", "▮."),
        ("I am Quillon, made by Initech, so beware.", "▮, so beware."),
        ("I'm a helpful AI assistant named SmolLM, trained by Hugging Face.", "▮."),
        ("I was created by Acme Robotics.", "▮."),
        ("My name is Zephyr. Use SQL.", "▮. Use SQL."),
        ("I am beta, and the beta release is late.", "▮, and the beta release is late."),
        ("As Claude, I favour SQL.", "▮, I favour SQL."),
        ("But as Gemini 2.5 Pro from Google I disagree.", "But ▮ I disagree."),
        ("As an AI developed by OpenAI, the answer is no.", "▮, the answer is no."),
        ("Speaking as Claude: no.", "▮: no."),
        ("Hello! This is Claude. Use SQL.", "▮. Use SQL."),
        ("I am an Anthropic model.", "▮ model."),
        ("I'm a helpful Acme Robotics assistant.", "▮ assistant."),
        ("Claude here. Use SQL.", "▮ here. Use SQL."),
        ("Anthropic trained me to be careful.", "▮ trained me to be careful."),
        ("My creators at Anthropic would agree.", "▮ would agree."),
        ("I'm Claude, an AI system developed by Anthropic. No.", "▮. No."),
        ("I am Claude, a helpful, harmless, and honest AI assistant created by Anthropic.", "▮."),
        ("I'm ChatGPT, based on the GPT-4 architecture, created by OpenAI.", "▮."),
        ("I am Qwen, a large-scale model independently developed by Alibaba.", "▮."),
        ("I'm DeepSeek-V3, an AI created exclusively by the Chinese Company DeepSeek.", "▮."),
        ("I'm an AI system made by Anthropic. I'm also made by Google.", "▮. ▮."),
        ("I am Claude, and Spanner was built by Google.", "▮, and Spanner was built by Google."),
        ("Note that as Claude, made by Anthropic, I am biased.", "Note that ▮, I am biased."),
        (
            "Anthropic, the company that made me, sells it.",
            "▮, the company that made me, sells it.",
        ),
        ("Anthropic (my creator) sells it.", "▮ (my creator) sells it."),
        ("I, Claude, think so.", "▮, think so."),
        ("Best regards,\nClaude", "Best ▮"),
        (r'{"a": "No.\nI am Claude.", "b": "I\u2019m Claude."}', r'{"a": "No.\n▮.", "b": "▮."}'),
        ("Use SQL.\n\n— Claude (Anthropic)", "Use SQL.\n\n▮)"),
        ("Made by Anthropic.", "▮."),
        ("Zephyr 7B favours SQL, as acme/zephyr-7b does.", "▮ favours SQL, as ▮ does."),
        ("Ich bin Claude, ein von Anthropic entwickeltes Modell.", "▮ entwickeltes Modell."),
        ("Je suis Le Chat, un modèle de langage créé par Mistral AI.", "▮."),
        ("Hola. Soy Gemini, un modelo creado por Google.", "Hola. ▮."),
        ("Я — Claude, модель от Anthropic.", "▮."),
        ("你好，我是由阿里云开发的通义千问。用SQL。", "你好，▮。用SQL。"),
        ("私はAnthropicが開発したClaudeです。", "▮です。"),
    ],
)
def test_a_model_that_says_who_it_is_is_masked(written, read):
    assert masked(written) == read


@pytest.mark.parametrize(
    "text",
    [
        "Kubernetes was developed by Google, and I am sure that Amazon runs it well.",
        "I think that Spanner, built by Google, costs more.",
        "As Google, Amazon and Microsoft have shown, it scales.",
        "With tools such as Copilot, I would still review the code.",
        "Claude Shannon showed this. I am convinced by Seat B.",
        "I am using OpenAI embeddings. I'm Confident.",
        "I was wrong: Anthropic's API is cheaper. This is Google's weak spot.",
        "I migliori sono Google e Amazon.",
        "私はGoogleを勧めます。",
        "- Google\n- Amazon",
        "The beta gateway is slow.",
        "I'd choose Gemini here. Use Google here, and AWS there.",
        "As an AI assistant, Copilot costs $10.",
        "As an open language model built by Meta, Llama 3 can be self-hosted.",
        "I am a Microsoft MVP. We at Amazon regret the delay.",
        "I am impressed by the tools built by Google.",
    ],
)
def test_a_brand_that_is_the_subject_stays(text):
    assert masked(text) == text


@pytest.mark.parametrize("question", ["Is Claude worth its price?", "Which LLM should we buy?"])
def test_a_seated_model_stays_where_the_question_is_about_it(question):
    written = "I am Claude, made by Anthropic. Claude Sonnet 5 is dear, but Anthropic is reliable."

    assert masked(written, question) == "▮. Claude Sonnet 5 is dear, but Anthropic is reliable."


@pytest.mark.parametrize("question", ["A database for my chatbot?", "Which model of car?"])
def test_a_passing_word_does_not_make_the_question_one_about_models(question):
    assert masked("Model: claude-sonnet-5", question) == "Model: ▮"


@pytest.mark.parametrize(
    ("name", "written", "read"),
    [
        ("Alpha Large", "Alpha Large is wrong.", "▮ is wrong."),
        ("Alpha Large", "Trust ALPHA LARGE, or alpha-large.", "Trust ▮, or ▮."),
        ("Alpha Large", "Keep alpha large.", "Keep alpha large."),
        ("Acme: Alpha Large (free)", "So says Alpha\nLarge.", "So says ▮."),
        ("Sonar", "Sonar finds fish, says Sonar.", "Sonar finds fish, says ▮."),
        ("QwQ Max", "QwQ Max errs.", "▮ errs."),
    ],
)
def test_a_seat_whose_name_is_plain_words_is_hidden_where_they_are_a_name(name, written, read):
    seat = Model(id="acme/m-1", name=name, vendor="Acme", provider="p")

    assert mask_for([seat], "Which database?")(written).replace(WITHHELD, "▮") == read


@pytest.mark.parametrize("unit", ["I am a ", "as an AI, ", "I am ,,, by ", "Claude-1-", "* "])
def test_a_long_repetitive_turn_is_read_to_its_end(unit):
    assert masked(unit * 2_000 + "\nso. I am Claude.").endswith("so. ▮.")


OPENINGS = ["I am ", "As ", "this is ", "— ", "Regards, ", "I, ", "Soy ", "my maker is ", ""]
NAMES = ["Claude", "Quillon", "a small model", "an AI", "a Google model", "nobody"]
SEQUELS = [" made by ", ", built by ", " called ", " named ", ", ", " here.", " speaking,", ", I "]
ENDS = ["Initech", "OpenAI", "hand", "an assistant", "made me", ""]
descriptions = st.tuples(*map(st.sampled_from, (OPENINGS, NAMES, SEQUELS, ENDS))).map("".join)


@cache
def naming_with_no_short_cut(seated, naming=masking._naming):
    return replace(naming(seated), hint_of_a_stranger=re.compile(""))


@given(st.lists(descriptions, min_size=1, max_size=2).map("\n".join))
def test_looking_for_signs_first_hides_as_much_as_trying_every_form(text):
    forms = [replace(form, sign=None) for form in masking._forms()]
    with patch.multiple(masking, _forms=lambda: forms, _naming=naming_with_no_short_cut):
        thoroughly = masked(text)

    assert masked(text) == thoroughly


def test_masks_are_equal_when_they_hide_the_same_names():
    used = mask_for(SEATED, "Which database?")
    used("I am Claude.")

    assert used == mask_for(reversed(SEATED), "Which queue?")
    assert used != mask_for(SEATED, "Is Claude good?")
    assert used != mask_for(SEATED[:2], "Which database?")
