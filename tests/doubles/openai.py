"""A scripted Chat Completions server on loopback. It takes the Anthropic double's scripts."""

import json
import time

from tests.doubles.anthropic import OUTPUT_TOKENS, Anthropic, Failure, Message, _Handler

KEY = "sk-openai-test-0123456789"
USAGE = {
    "prompt_tokens": 140,
    "completion_tokens": 20,
    "prompt_tokens_details": {"cached_tokens": 40},
}
_FINISH = {"end_turn": "stop", "tool_use": "tool_calls", "max_tokens": "length"}


def garbled(name, text):
    """A call whose arguments are this text, JSON or not."""
    return Message([{"type": "tool_use", "name": name, "input": text}], "tool_use")


class OpenAI(Anthropic):
    def __init__(self):
        super().__init__()
        self.key = KEY
        """None takes any, as a local server does."""
        self.usage = USAGE
        """None reports none."""
        self._server.RequestHandlerClass = _ChatHandler
        self.url += "/v1"

    def answer(self, request):
        if "response_format" in request or "JSON Schema" in str(request["messages"][0]):
            self.judged.append(request)
            return self.judge(request)
        self.requests.append(request)
        if request["model"] not in self.models:
            return Failure(404, f"The model `{request['model']}` does not exist")
        return _malformed(request["messages"]) or self.models[request["model"]](request)


def _malformed(messages):
    """What real servers refuse in a history."""
    asked = set()
    for message in messages:
        if message["role"] == "tool":
            asked.remove(message["tool_call_id"])
        elif asked:
            return Failure(400, "each tool call needs a tool message")
        for call in message.get("tool_calls", []):
            asked.add(call["id"])
            try:
                json.loads(call["function"]["arguments"])
            except ValueError:
                return Failure(400, "Expecting value: line 1 column 1")
    return Failure(400, "each tool call needs a tool message") if asked else None


class _ChatHandler(_Handler):
    def _admitted(self):
        double, given = self.server.double, self.headers["authorization"] or ""
        double.headers.append({name.lower(): value for name, value in self.headers.items()})
        if double.key in (None, given.removeprefix("Bearer ")):
            return True
        self._fail(Failure(401, f"Incorrect API key provided: {given}"))
        return False

    def _send(self, request, answer):
        if not request.get("stream"):
            self._send_whole(request, answer)
            return
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        self._delta({"role": "assistant", "content": None})
        self._ping(answer.pings, b": PROCESSING\n\n")
        for index, block in enumerate(answer.blocks):
            for delta in _deltas(block, index, f"call_{len(request['messages'])}_{index}"):
                time.sleep(answer.pause)
                self._delta(delta)
        if answer.breaks == "error":
            self._data({"error": {"message": "Overloaded"}})
        elif not answer.breaks:
            self._delta({}, _FINISH.get(answer.stop_reason, answer.stop_reason), **answer.end)
            if usage := self.server.double.usage:
                count = self.server.double.count
                usage = {"prompt_tokens": count(request)} if count else usage
                if count or answer.output_tokens != OUTPUT_TOKENS:
                    usage = usage | {"completion_tokens": answer.output_tokens}
                self._data({"choices": [], "usage": usage})
            self.wfile.write(b"data: [DONE]\n\n")

    def _send_whole(self, request, answer):
        calls = [
            {
                "id": f"call_{len(request['messages'])}_{index}",
                "type": "function",
                "function": {"name": block["name"], "arguments": json.dumps(block["input"])},
            }
            for index, block in enumerate(answer.blocks)
            if block["type"] == "tool_use"
        ]
        text = "".join(block.get("text", "") for block in answer.blocks)
        choice = {
            "message": {"role": "assistant", "content": text or None, "tool_calls": calls},
            "finish_reason": _FINISH.get(answer.stop_reason, answer.stop_reason),
        }
        self._json(200, {"choices": [choice], "usage": self.server.double.usage})

    def _delta(self, delta, finish=None, **more):
        self._data({"choices": [{"index": 0, "delta": delta, "finish_reason": finish, **more}]})

    def _data(self, fields):
        chunk = {"id": "chat_1", "object": "chat.completion.chunk", **fields}
        self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())

    def _fail(self, failure):
        code = "model_not_found" if failure.status == 404 else None
        error = {"message": failure.message, "type": "invalid_request_error", "code": code}
        self._json(failure.status, {"error": error | failure.more}, failure.headers)


def _deltas(block, index, id):
    if block["type"] == "thinking":
        return [{"reasoning_content": block["thinking"]}]
    if block["type"] == "text":
        first, *rest = block["text"].split(" ")
        return [{"content": word} for word in [first, *(f" {word}" for word in rest)]]
    whole = block["input"] if isinstance(block["input"], str) else json.dumps(block["input"])
    opening = {"id": id, "type": "function", "function": {"name": block["name"]}}
    pieces = [opening, *({"function": {"arguments": part}} for part in (whole[:5], whole[5:]))]
    return [{"tool_calls": [{"index": index, **piece}]} for piece in pieces]
