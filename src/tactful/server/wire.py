"""OpenAI's chat format: what a request may hold, and the shapes of answers and errors."""

import json
import time
import uuid
from typing import Any, Literal

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from pydantic import BaseModel, Field, ValidationError
from starlette.responses import JSONResponse

from tactful.errors import InputError

MODEL_ID = "tactful"
MAX_MESSAGES = 2000


class Refusal(Exception):
    """A request that gets an error in place of a reply."""

    def __init__(self, status: int, code: str, message: str, param: str | None = None) -> None:
        self.status = status
        kinds = {401: "authentication_error", 429: "rate_limit_error"}
        kind = "server_error" if status >= 500 else kinds.get(status, "invalid_request_error")
        self.body = {"error": {"message": message, "type": kind, "param": param, "code": code}}

    def response(self) -> JSONResponse:
        headers = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "5"}}
        return JSONResponse(self.body, self.status, headers.get(self.status))


class _Part(BaseModel):
    type: str
    text: str = ""


class _Message(BaseModel):
    role: Literal["system", "developer", "user", "assistant"]
    content: list[_Part] | str | None = None

    def text(self) -> str:
        if not isinstance(self.content, list):
            return self.content or ""
        if self.role == "user" and any(part.type != "text" for part in self.content):
            raise InputError("Only text can be read. Send the message without images, audio or files.")
        return "\n".join(part.text for part in self.content)


class ChatRequest(BaseModel):
    """The fields that are read. Any other is accepted and has no effect."""

    messages: list[_Message] = Field(min_length=1, max_length=MAX_MESSAGES)
    stream: bool | None = None
    n: Literal[1] | None = None

    @classmethod
    def parse(cls, body: bytes) -> "ChatRequest":
        try:
            return cls.model_validate_json(body)
        except ValidationError as error:
            first = error.errors()[0]
            if first["type"] == "json_invalid":
                raise Refusal(400, "invalid_json", f"{first['msg']}.") from None
            param = ".".join(map(str, first["loc"][:3]))
            problem = "must be a string or a list of parts" if param.endswith("content") else first["msg"]
            raise Refusal(400, "invalid_value", f"{param or 'The body'}: {problem}.", param or None) from None

    def conversation(self) -> list[BaseMessage]:
        """Without system messages: the framework says how the supporter behaves."""
        kinds = {"user": HumanMessage, "assistant": AIMessage}
        return [kinds[each.role](each.text()) for each in self.messages if each.role in kinds]


class Answer:
    """One completion, whole or as server-sent events."""

    def __init__(self) -> None:
        self._head = {"id": f"chatcmpl-{uuid.uuid4().hex}", "created": int(time.time()), "model": MODEL_ID}

    def whole(self, reply: BaseMessage) -> dict[str, Any]:
        message = {"role": "assistant", "content": reply.text}
        return self._shape("chat.completion", {"message": message}, reply)

    def chunk(self, delta: dict[str, str], reply: BaseMessage | None = None) -> str:
        return event(self._shape("chat.completion.chunk", {"delta": delta}, reply))

    def _shape(self, kind: str, choice: dict[str, Any], reply: BaseMessage | None) -> dict[str, Any]:
        choice |= {"index": 0, "finish_reason": "stop" if reply else None}
        plan = {"tactful": reply.response_metadata["tactful"]} if reply else {}
        return self._head | {"object": kind, "choices": [choice]} | plan


def event(data: dict[str, Any]) -> str:
    return f"data: {json.dumps(data)}\n\n"
