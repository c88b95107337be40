"""What the Messages API refuses. Shapes come from the SDK's own types, rules from their docs."""

import json
from collections.abc import Mapping
from functools import cache
from hashlib import sha256
from types import UnionType
from typing import Annotated, Literal, NotRequired, Required, Union, get_args, get_origin

from typing_extensions import get_type_hints, is_typeddict

MOST_OUTPUT_TOKENS = 64_000
_MOST_CACHE_MARKS = 4
_UNSUPPORTED_IN_SCHEMAS = {"minimum", "maximum", "multipleOf", "minLength", "maxLength", "maxItems"}


class InvalidRequestError(Exception):
    pass


def signature(thinking):
    return sha256(thinking.encode()).hexdigest()


def blocks(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def check_count(body):
    from anthropic.types import MessageCountTokensParams

    _check_shape(body, MessageCountTokensParams, "body")


def check_message(body, issued):
    """`issued` maps each thinking block's signature to the history that it was made after."""
    from anthropic.types.message_create_params import MessageCreateParamsStreaming

    _check_shape(body, MessageCreateParamsStreaming, "body")
    _need(0 < body["max_tokens"] <= MOST_OUTPUT_TOKENS, "max_tokens: out of range")
    _need(body.get("tool_choice", {}).get("type") not in ("any", "tool"), "tool_choice: forced")
    marks = sum("cache_control" in part for part in _objects(body))
    _need(marks <= _MOST_CACHE_MARKS, "cache_control: at most 4 blocks")
    strict = [tool["input_schema"] for tool in body.get("tools", ()) if tool.get("strict")]
    for part in _objects([body.get("output_config", {}), strict]):
        _need(not _UNSUPPORTED_IN_SCHEMAS & part.keys(), "schema: unsupported constraint")
        if part.get("type") == "object":
            _need(part.get("additionalProperties") is False, "schema: additionalProperties")
    _check_turns(body["messages"], issued)
    try:
        json.dumps(body, ensure_ascii=False).encode()
    except UnicodeEncodeError as error:
        raise InvalidRequestError("the body holds a lone surrogate") from error


def _check_turns(messages, issued):
    _need(messages and messages[-1]["role"] == "user", "messages: must end with a user message")
    calls = []
    for number, message in enumerate(messages):
        content = blocks(message["content"])
        _need(content, f"messages.{number}: must not be empty")
        results = [block.get("tool_use_id") for block in content]
        _need(set(results[: len(calls)]) == set(calls), f"messages.{number}: tool_result missing")
        _need(not any(results[len(calls) :]), f"messages.{number}: unexpected tool_result")
        calls = [block["id"] for block in content if block["type"] == "tool_use"]
        _need(not calls or content[0]["type"] == "thinking", f"messages.{number}: no thinking")
        for block in content:
            if block["type"] == "text":
                _need(block["text"].strip(), f"messages.{number}: text must not be blank")
            if block["type"] == "thinking":
                whole = block["signature"] == signature(block["thinking"])
                in_place = issued.get(block["signature"]) == messages[:number]
                _need(whole and in_place, f"messages.{number}: thinking or its history changed")


def _need(condition, message):
    if not condition:
        raise InvalidRequestError(message)


def _objects(value):
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _objects(item)


@cache
def _fields(typed_dict):
    return get_type_hints(typed_dict, include_extras=True)


def _check_shape(value, hint, where):
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Required, NotRequired, Annotated):
        _check_shape(value, arguments[0], where)
    elif origin in (Union, UnionType):
        _need(any(_fits(value, option) for option in arguments), f"{where}: fits no allowed type")
    elif origin is Literal:
        _need(value in arguments, f"{where}: must be one of {arguments}")
    elif is_typeddict(hint):
        _check_fields(value, _fields(hint), where)
    elif origin and issubclass(origin, Mapping):
        _need(isinstance(value, dict), f"{where}: must be an object")
    elif origin:
        _need(isinstance(value, list), f"{where}: must be a list")
        for number, item in enumerate(value):
            _check_shape(item, arguments[0], f"{where}.{number}")
    else:
        _need(isinstance(value, hint), f"{where}: must be {hint}")


def _check_fields(value, fields, where):
    _need(isinstance(value, dict), f"{where}: must be an object")
    for name, hint in fields.items():
        _need(name in value or get_origin(hint) is not Required, f"{where}.{name}: required")
    for name, item in value.items():
        _need(name in fields, f"{where}.{name}: extra inputs are not permitted")
        _check_shape(item, fields[name], f"{where}.{name}")


def _fits(value, hint):
    try:
        _check_shape(value, hint, "")
    except InvalidRequestError:
        return False
    return True
