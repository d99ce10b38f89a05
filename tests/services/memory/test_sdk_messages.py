"""The messages of the model SDKs, built from their own classes."""

import asyncio
import dataclasses
import json
import typing
from datetime import date

import botocore.session
import pytest
from anthropic import types as anthropic
from anthropic.types.beta import BetaContentBlock
from botocore.validate import validate_parameters
from google.genai import types as gemini
from langchain_core import messages as langchain
from langchain_core.load import dumpd
from openai.types import responses
from openai.types.chat import ChatCompletionMessage
from pydantic import BaseModel
from pydantic_ai import Agent, ModelRetry
from pydantic_ai import messages as pydantic_ai
from pydantic_ai.models.test import TestModel as Model

from claimledger import InputError
from support.files import homes, jsonl, read
from support.threads import texts

MINE, NOT_MINE = "I live in Leeds.", "I live in Oslo."
ASKED, ANSWERED = {"role": "user", "content": MINE}, {"role": "assistant", "content": "Done."}


def logged(ledger):
    turns = sorted(ledger.as_of().sources(), key=lambda it: it.entry)
    return [(it.origin, it.title, it.text) for it in turns if it.kind != "procedure"]


def call(line):
    return ("model", None, f"```tool-call\n{line}\n```")


def members(union):
    """The classes in a union, however it is wrapped."""
    union = getattr(union, "__value__", union)
    inner = typing.get_args(union)
    if typing.get_origin(union) is typing.Annotated:
        return members(inner[0])
    return [each for it in inner for each in members(it)] if inner else [union]


def example(kind):
    """A value of a type, with every field set, and every text one that the user did not say."""
    kind = getattr(kind, "__value__", kind)
    origin, inner = typing.get_origin(kind), typing.get_args(kind)
    if origin is typing.Literal:
        return inner[0]
    if origin is list:
        return [example(inner[0])]
    if origin is dict or kind is object:
        return {"q": NOT_MINE}
    if inner:
        return example(inner[0])
    if isinstance(kind, type) and issubclass(kind, BaseModel):
        kind.model_rebuild()
        own = {name: example(it.annotation) for name, it in kind.model_fields.items()}
        return kind.model_construct(**own)
    return {int: 1, float: 1.0, bool: False}.get(kind, NOT_MINE)


def each_of(*unions):
    classes = dict.fromkeys(each for union in unions for each in members(union))
    return pytest.mark.parametrize("kind", classes, ids=lambda kind: kind.__name__)


def check_accounted_for(ledger, message):
    """It is logged or noted, is not the user's, and costs no other turn. A resend adds nothing."""
    done = ledger.remember([ASKED, message, ANSWERED], user="Ana Roe")
    first, *own, last = logged(ledger)
    assert (first, last) == (("user", None, MINE), ("model", None, "Done."))
    assert own or done.notes or ledger.procedure("Ana Roe#system").text
    assert not [turn for turn in own if turn[0] == "user" or "None(" in turn[2]]
    assert {home for home in homes(ledger) if home[0] == "Ana Roe"} == {("Ana Roe", "Leeds")}
    assert ledger.remember([ASKED, message, ANSWERED], user="Ana Roe").sources == ()
    return own


@each_of(anthropic.ContentBlock, BetaContentBlock)
def test_every_block_of_anthropics(memory, kind):
    check_accounted_for(memory, {"role": "assistant", "content": [example(kind)]})


def test_anthropics_reply_is_one_turn_as_an_object_as_blocks_and_as_json(memory):
    content = [
        {"type": "thinking", "thinking": NOT_MINE, "signature": "s"},
        {"type": "text", "text": "On it."},
        {"type": "tool_use", "id": "t", "name": "crm", "input": {"id": 7}},
    ]
    usage = {"input_tokens": 1, "output_tokens": 1}
    reply = anthropic.Message(
        id="m", model="m", role="assistant", type="message", content=content, usage=usage
    )
    result = anthropic.ToolResultBlockParam(type="tool_result", tool_use_id="t", content="Found.")
    for form in ({"role": reply.role, "content": reply.content}, reply, reply.to_dict()):
        done = memory.remember([ASKED, form, {"role": "user", "content": [result]}])
        assert done.notes == ("message 2: left out, being no text: thinking",)
    assert logged(memory)[1:] == [
        ("model", None, 'On it.\n\n```tool-call\ncrm({"id": 7})\n```'),
        ("tool", "crm", "Found."),
    ]


@each_of(responses.ResponseOutputItem)
def test_every_item_of_openais(memory, kind):
    item = example(kind)
    own = check_accounted_for(memory, item)
    found, report = read("c.jsonl", jsonl(ASKED, item.model_dump(), ANSWERED))
    assert report.refused == ()
    assert [it["text"] for it in found.values()][1:-1] == [text for _, _, text in own]


def test_every_item_that_openai_takes_as_input(memory):
    kinds = {
        members(typing.get_args(kind.model_fields["type"].annotation)[0])[0]
        for kind in members(responses.ResponseInputItem)
    }
    items = [{"type": it, "id": f"i{n}"} for n, it in enumerate(sorted(kinds - {"message"}))]
    memory.remember([ASKED, *items, {"id": "stored"}, ANSWERED])
    assert len(items) > 20
    assert [text for origin, _, text in logged(memory) if origin == "user"] == [MINE]


def test_openais_hosted_and_custom_tools(memory):
    search = {"type": "search", "query": "kelp"}
    done = memory.remember(
        [
            responses.ResponseReasoningItem(id="r", type="reasoning", summary=[]),
            responses.ResponseFunctionWebSearch(
                id="w", type="web_search_call", status="completed", action=search
            ),
            responses.response_output_item.McpCall(
                id="m", type="mcp_call", name="crm", server_label="s", arguments="{}", output="Ok."
            ),
            responses.ResponseCustomToolCall(
                type="custom_tool_call", call_id="c", name="sql", input="SELECT 1"
            ),
            {"type": "custom_tool_call_output", "call_id": "c", "output": "1"},
            {"type": "image_generation_call", "id": "i", "result": "aGVsbG8="},
        ]
    )
    assert logged(memory) == [
        call('web_search({"type": "search", "query": "kelp"})'),
        call("crm({})"),
        ("tool", "crm", "Ok."),
        call("sql(SELECT 1)"),
        ("tool", "sql", "1"),
        call("image_generation({})"),
    ]
    assert done.notes == (
        "message 1: left out, being no text: reasoning",
        "message 6: left out, being no text: image",
    )


CUSTOM = {"id": "c", "type": "custom", "custom": {"name": "sql", "input": "SELECT 1"}}


def test_a_custom_call_in_a_chat_completion(memory):
    reply = ChatCompletionMessage(role="assistant", tool_calls=[CUSTOM])
    memory.remember([reply, {"role": "tool", "tool_call_id": "c", "content": "1"}])
    assert logged(memory) == [call("sql(SELECT 1)"), ("tool", "sql", "1")]


@pytest.mark.parametrize(
    "message",
    [
        {"type": "hologram", "content": NOT_MINE},
        {"role": "user", "content": [{"type": "hologram", "text": NOT_MINE}]},
        {"role": "user", "content": [{"hologram": {"text": NOT_MINE}}]},
        {"role": "assistant", "tool_calls": [{"type": "hologram", "id": "c"}]},
        {"kind": "request", "parts": [{"part_kind": "hologram", "content": NOT_MINE}]},
    ],
    ids=range(5),
)
def test_an_unknown_kind_is_left_out_with_a_note(memory, message):
    done = memory.remember([ASKED, message, ANSWERED])
    assert done.notes == ("message 2: left out, being no text: hologram",)
    assert texts(memory) == [MINE, "Done."]
    found, report = read("c.jsonl", jsonl(ASKED, message, ANSWERED))
    assert (list(found), len(report.notes)) == (["c.jsonl#1", "c.jsonl#3"], 1)


def test_a_message_that_holds_itself_is_refused(memory):
    message = {"role": "user"}
    message["content"] = [message]
    with pytest.raises(InputError, match=r"^message 1: it holds itself"):
        memory.remember(message)


@each_of(langchain.AnyMessage)
@pytest.mark.parametrize("dump", [lambda it: it, dumpd, langchain.message_to_dict], ids=range(3))
def test_every_message_of_langchains(memory, kind, dump):
    needs = {"role": "assistant", "name": "crm", "tool_call_id": "c"}
    own = {key: it for key, it in needs.items() if key in kind.model_fields}
    message = dump(kind(content=NOT_MINE, **own))
    if issubclass(kind, langchain.HumanMessage):
        memory.remember(message)
        assert logged(memory) == [("user", None, NOT_MINE)]
    else:
        own = check_accounted_for(memory, message)
        assert len(own) == (not issubclass(kind, langchain.SystemMessage))


def test_the_chunks_of_a_stream_are_one_turn(memory):
    def chunk(text, **call):
        calls = [{"index": 0, **call}] if call else []
        return langchain.AIMessageChunk(text, id="lc_run-1", tool_call_chunks=calls)

    stream = [
        chunk("On"),
        chunk(" it."),
        chunk("", name="crm", args='{"id"'),
        chunk("", args=":7}"),
    ]
    other = langchain.AIMessageChunk("Done.", id="lc_run-2")
    memory.remember([ASKED, *stream, other, langchain.RemoveMessage(id="x")])
    assert texts(memory) == [MINE, 'On it.\n\n```tool-call\ncrm({"id": 7})\n```', "Done."]
    assert memory.remember([ASKED, sum(stream[1:], stream[0]), other]).sources == ()


def test_a_run_of_pydantic_ai(memory):
    agent, tries = Agent(Model(), system_prompt="Be brief.", instructions="Cite."), []

    @agent.tool_plain
    def crm():
        tries.append(1)
        if len(tries) == 1:
            raise ModelRetry(NOT_MINE)
        return {"type": "customer", "since": date(2020, 1, 2)}

    first = asyncio.run(
        agent.run([MINE, pydantic_ai.BinaryContent(b"\xff", media_type="image/png")])
    )
    done = memory.remember(first.all_messages(), user="Ana Roe")
    assert done.notes == ("message 1: left out, being no text: binary",)
    assert logged(memory)[:5] == [
        ("user", None, MINE),
        call("crm({})"),
        ("tool", "crm", NOT_MINE),
        call("crm({})"),
        ("tool", "crm", '{"type": "customer", "since": "2020-01-02"}'),
    ]
    assert memory.procedure("Ana Roe#system").text == "Be brief.\n\nCite."
    assert memory.remember(json.loads(first.all_messages_json()), user="Ana Roe").sources == ()
    found, _ = read("run.json", first.all_messages_json())
    in_file = [it["text"] for it in found.values() if it["origin"] != "agent"]
    assert in_file == [text for _, _, text in logged(memory)]
    second = asyncio.run(agent.run("Thanks.", message_history=first.all_messages()))
    assert len(memory.remember(second.all_messages(), user="Ana Roe").sources) == 2


def test_a_history_of_pydantic_ais_that_is_rebuilt_has_new_times_and_old_turns(memory):
    def history(size):
        for n in range(size):
            yield pydantic_ai.ModelRequest([pydantic_ai.UserPromptPart(f"Question {n}?")])
            yield pydantic_ai.ModelResponse([pydantic_ai.TextPart(f"Answer {n}.")])

    assert [len(memory.remember(history(size)).sources) for size in (1, 2, 3, 3)] == [2, 2, 2, 0]


@each_of(pydantic_ai.ModelRequestPart, pydantic_ai.ModelResponsePart)
def test_every_part_of_pydantic_ais(memory, kind):
    part = object.__new__(kind)
    for field in dataclasses.fields(kind):
        default = None if field.default is dataclasses.MISSING else field.default
        given = {"content": NOT_MINE, "tool_name": "crm", "transcript": NOT_MINE}
        vars(part)[field.name] = given.get(field.name, default)
    if kind in (pydantic_ai.UserPromptPart, pydantic_ai.SpeechPart):
        memory.remember({"kind": "request", "parts": [part]})
        assert logged(memory) == [("user", None, NOT_MINE)]
    else:
        side = "request" if kind in members(pydantic_ai.ModelRequestPart) else "response"
        check_accounted_for(memory, {"kind": side, "parts": [part]})


GEMINI = [
    gemini.UserContent(MINE),
    gemini.ModelContent(
        [
            gemini.Part(text=NOT_MINE, thought=True),
            gemini.Part(
                function_call={"name": "crm", "args": {"id": 7}}, thought_signature=b"\xff"
            ),
        ]
    ),
    gemini.UserContent(gemini.Part.from_function_response(name="crm", response={"a": NOT_MINE})),
    gemini.ModelContent(gemini.Part(text="Done.", thought_signature=b"\xff")),
]
BEDROCK = [
    {"role": "user", "content": [{"text": MINE}, {"cachePoint": {"type": "default"}}]},
    {
        "role": "assistant",
        "content": [
            {"reasoningContent": {"reasoningText": {"text": NOT_MINE}}},
            {"toolUse": {"toolUseId": "t", "name": "crm", "input": {"id": 7}}},
        ],
    },
    {
        "role": "user",
        "content": [{"toolResult": {"toolUseId": "t", "content": [{"json": {"a": NOT_MINE}}]}}],
    },
    {"role": "assistant", "content": [{"citationsContent": {"content": [{"text": "Done."}]}}]},
]
CONVERSE = botocore.session.get_session().get_service_model("bedrock-runtime")
TOOL_RUN = [
    ("user", None, MINE),
    call('crm({"id": 7})'),
    ("tool", "crm", f'{{"a": "{NOT_MINE}"}}'),
    ("model", None, "Done."),
]


def on_the_wire(content):
    return content.model_dump(mode="json", by_alias=True, exclude_none=True)


@pytest.mark.parametrize(
    "history",
    [GEMINI, [it.to_json_dict() for it in GEMINI], list(map(on_the_wire, GEMINI)), BEDROCK],
    ids=["objects", "dumped", "wire", "bedrock"],
)
def test_geminis_and_bedrocks_results_are_the_tools(memory, history):
    memory.remember(history)
    assert logged(memory) == TOOL_RUN


def test_a_key_that_is_not_known_does_not_make_a_result_the_users(memory):
    result = {"functionResponse": {"name": "crm", "response": {"a": NOT_MINE}}, "remarks": "x"}
    memory.remember({"role": "user", "parts": [result, {"text": MINE, "remarks": "x"}]})
    assert logged(memory) == [TOOL_RUN[2], TOOL_RUN[0]]


def test_their_requests_as_files():
    request = {"modelId": "m", "system": [{"text": "Be brief."}], "messages": BEDROCK}
    validate_parameters(request, CONVERSE.operation_model("Converse").input_shape)
    system = {"parts": [{"text": "Be brief."}]}
    for each in (request, {"systemInstruction": system, "contents": [*map(on_the_wire, GEMINI)]}):
        found, _ = read("c.json", json.dumps(each))
        turns = [(it["origin"], it.get("title"), it["text"]) for it in found.values()]
        assert turns == [("agent", None, "Be brief."), *TOOL_RUN]


@pytest.mark.parametrize("field", sorted(gemini.Part.model_fields.keys() - {"text"}))
def test_every_part_of_geminis(memory, field):
    kind = members(gemini.Part.model_fields[field].annotation)[0]
    value = {bool: True, bytes: b"\xff"}.get(kind)
    if value is None:
        is_model = isinstance(kind, type) and issubclass(kind, BaseModel)
        value = kind() if is_model else next(iter(kind)) if kind.__name__ != "str" else {"a": "b"}
    part = gemini.Part.model_construct(**{field: value})
    role = "model" if field == "executable_code" else "user"
    check_accounted_for(memory, gemini.Content(role=role, parts=[part]))


@pytest.mark.parametrize(
    "field", sorted(CONVERSE.shape_for("ContentBlock").members.keys() - {"text"})
)
def test_every_block_of_bedrocks(memory, field):
    inner = {"name": "crm", "source": {"bytes": b"\xff"}, "content": [{"text": NOT_MINE}]}
    role = "assistant" if field in ("toolUse", "citationsContent") else "user"
    check_accounted_for(memory, {"role": role, "content": [{field: inner}]})


def test_data_that_only_looks_like_a_part_is_kept_as_it_was(memory):
    memory.remember(
        [
            {"role": "user", "content": [{"city": "Leeds"}, {"text": "Hi", "lang": "en"}]},
            {"role": "assistant", "content": {"toolUse": {"name": "x"}}},
            {"role": "tool", "content": [{"image": {"width": 3}}]},
        ]
    )
    assert texts(memory) == [
        '{"city": "Leeds"}\n\n{"text": "Hi", "lang": "en"}',
        '{"toolUse": {"name": "x"}}',
        '{"image": {"width": 3}}',
    ]


def test_a_thread_that_an_earlier_version_misread_goes_on_without_copies(memory):
    results = [{"toolResult": {"toolUseId": it, "content": [{"text": it}]}} for it in "ab"]
    history = [
        ASKED,
        {"role": "assistant", "tool_calls": [CUSTOM]},
        {"role": "user", "content": results},
    ]
    as_it_was = [
        ("assistant", "```tool-call\nNone({})\n```"),
        ("user", "\n\n".join(map(json.dumps, results))),
    ]
    memory.remember([ASKED, *as_it_was], thread="t")
    assert memory.remember([*history, ANSWERED], thread="t").sources == ("t#4",)


def test_pydantic_ais_further_content_from_a_tool_is_not_the_users(memory):
    agent = Agent(Model(), output_type=int)
    agent.tool_plain(name="page")(
        lambda: pydantic_ai.ToolReturn(return_value="found", content=NOT_MINE)
    )
    history = []
    # The end of one run and the start of the next come to share a request.
    for prompt in ("Read it.", MINE, "Thanks."):
        history = asyncio.run(agent.run(prompt, message_history=history)).all_messages()
    [note] = memory.remember(history, user="Ana Roe").notes
    assert "taken as the tool's" in note
    assert ("tool", None, NOT_MINE) in logged(memory)
    assert [text for who, _, text in logged(memory) if who == "user"] == [
        "Read it.",
        MINE,
        "Thanks.",
    ]


def test_geminis_content_with_no_role_is_the_users(memory):
    memory.remember({"role": None, "parts": [{"text": MINE}]})
    assert logged(memory) == [("user", None, MINE)]
