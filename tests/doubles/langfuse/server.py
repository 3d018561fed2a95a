"""The double's HTTP side: keys, the Hobby plan's limits, and faults on demand."""

import base64
import contextlib
import json
import math
import re
import socket
import threading
import time
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

from tests.doubles.langfuse.catalogue import Catalogue
from tests.doubles.langfuse.common import PROJECT, Answer, Call, iso, made, route
from tests.doubles.langfuse.results import Results

# The first that matches counts: (requests, how many, in how many seconds).
HOBBY = [
    (r"POST /(otel|ingestion)", 1000, 60),
    (r"(GET|POST) /v2/prompts|GET /health", math.inf, 60),
    (r"\w+ /(v2/datasets|datasets|dataset-)", 100, 60),
    (r"\w+ /annotation-queues", 100, 60),
    (r"GET /v2/metrics", 100, 86_400),
    (r"DELETE /scores/", 50, 86_400),
    (r"", 30, 60),
]
SUSPENDED = {
    "message": "Ingestion suspended: Usage threshold exceeded. Please upgrade your plan.",
    "error": "ForbiddenError",
}
WRONG_KEYS = {
    "message": "Invalid credentials. Confirm that you've configured the correct host.",
    "error": "UnauthorizedError",
}


class LangfuseDouble(Catalogue, Results):
    """Use it as a context manager. `env` holds the variables that point the product at it."""

    public_key, secret_key = "pk-lf-double", "sk-lf-double-secret"

    def __init__(self, *, version="4.16.0", hobby=False, lag=0.0, clock=time.time):
        Catalogue.__init__(self)
        Results.__init__(self)
        self.version, self.hobby, self.lag, self.clock = version, hobby, lag, clock
        self.most_bytes = 4_500_000
        self.opted_in = True
        """False is a v4 that keeps to v3's tables."""
        self.suspended = False
        """The plan's units are used up."""
        self._closed = threading.Event()
        self.calls = []
        self.faults = []
        self._windows = defaultdict(lambda: (-math.inf, 0))
        self._lock = threading.RLock()
        marked = (getattr(type(self), name) for name in dir(type(self)))
        self._routes = [(*one.route, one) for one in marked if hasattr(one, "route")]
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.double = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.env = {
            "LANGFUSE_PUBLIC_KEY": self.public_key,
            "LANGFUSE_SECRET_KEY": self.secret_key,
            "LANGFUSE_BASE_URL": self.url,
        }

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closed.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def major(self):
        return int(self.version.split(".")[0])

    @property
    def has_experiments(self):
        return self.major > 3 and self.opted_in

    @property
    def writes(self):
        return [call for call in self.calls if call.method != "GET"]

    def fail(self, request, how, times=1):
        """Spoil the next requests whose `METHOD /path` matches the pattern `request`.

        `how` is a status, an `Answer`, "drop" (close without storing), "store, then drop",
        "store, then 500", "swallow" (succeed, storing nothing) or "hang" (never answer). It may be
        a function of the call, run first, that returns one of these or None.
        """
        self.faults.append([request, how, times])

    def save_in_ui(self, name, prompt=None, *, labels=None, **config):
        """Save a version as a person does: no tags, and `production` only on a new prompt."""
        with self._lock:
            last = self.prompts.get(name, [{"config": {}}])[-1]
            prompt = last["prompt"] if prompt is None else prompt
            body = {
                "name": name,
                "type": "text" if isinstance(prompt, str) else "chat",
                "prompt": prompt.replace("\r\n", "\n") if isinstance(prompt, str) else prompt,
                "config": last["config"] | config,
                "labels": ["production"] * (name not in self.prompts) if labels is None else labels,
            }
            with contextlib.suppress(Answer):
                self.create_prompt(Call("POST", "", {}, body))
            return self.prompts[name][-1]

    def annotate(self, trace, name, value, **fields):
        """Score a trace as a person does."""
        body = {"id": made()["id"], "traceId": trace, "name": name, "dataType": "BOOLEAN"}
        body |= {"value": int(value), "authorUserId": "user-1", **fields}
        self.store_score(body, iso(), "ANNOTATION")

    def scores_of(self, trace):
        """Values by name. Fails if a name is there twice."""
        scores = [score for score in self.scores.values() if score["traceId"] == trace]
        values = {score["name"]: score["value"] for score in scores}
        assert len(values) == len(scores), f"a score of {trace} is stored twice"
        return values

    def verdicts(self):
        """The score `verdict` of each experiment that has one, by the experiment's name."""
        names = {item["datasetRunId"]: item["datasetRunName"] for item in self.run_items}
        if self.has_experiments:
            own = [span["attributes"] for span in list(self.spans)]
            names = {one["experiment.id"]: one["experiment.name"] for one in own}
        scores = [score for score in list(self.scores.values()) if score["name"] == "verdict"]
        found = {names[score["datasetRunId"]]: score for score in scores}
        assert len(found) == len(scores), "an experiment has two verdicts"
        return found

    def traces(self):
        """Each trace's spans, by its id. Fails if a span is there twice."""
        traces = defaultdict(list)
        for span in list(self.spans):
            traces[span["traceId"]].append(span)
        for id, spans in traces.items():
            assert len({s["spanId"] for s in spans}) == len(spans), f"{id} has a span twice"
        return dict(traces)

    @route("GET", "/health")
    def health(self, call):
        return {"status": "OK", "version": self.version}

    @route("GET", "/projects")
    def projects(self, call):
        organization = {"id": "local-org", "name": "Local"}
        project = {"id": PROJECT, "name": "bench", "organization": organization, "metadata": {}}
        return {"data": [project]}

    def answer(self, call, authorization):
        """None drops the connection."""
        request = f"{call.method} {call.path}"
        keys = base64.b64encode(f"{self.public_key}:{self.secret_key}".encode()).decode()
        with self._lock:
            self.calls.append(call)
            fault = next((f for f in self.faults if f[2] > 0 and re.search(f[0], request)), None)
            if fault:
                fault[2] -= 1
        how = fault and fault[1]
        how = how(call) if callable(how) else how
        if how == "hang":
            self._closed.wait()
            return None
        if call.path != "/health" and authorization != f"Basic {keys}":
            return Answer(401, WRONG_KEYS)
        if isinstance(how, int):
            body = {401: WRONG_KEYS, 413: "Body exceeded limit"}.get(how, {"message": "Spoiled"})
            return Answer(how, body, {"Retry-After": "1"} if how == 429 else {})
        if how == "swallow":
            return Answer(200, {"successes": [], "errors": []})
        if how == "drop" or isinstance(how, Answer):
            return None if how == "drop" else how
        with self._lock:
            answer = self._limit(request, call) or self._dispatch(call)
            answer.body = json.loads(json.dumps(answer.body))
        spoiled = {"store, then drop": None, "store, then 500": Answer(500, {"message": "Spoiled"})}
        return spoiled.get(how, answer)

    def _limit(self, request, call):
        if call.size > self.most_bytes:
            return Answer(413, "Body exceeded limit")
        if self.suspended and re.match("POST /(otel|ingestion|scores)", request):
            return Answer(403, SUSPENDED)
        if not self.hobby:
            return None
        bucket, most, seconds = next(rule for rule in HOBBY if re.match(rule[0], request))
        now, (began, used) = self.clock(), self._windows[bucket]
        began, used = (now, 1) if now >= began + seconds else (began, used + 1)
        self._windows[bucket] = began, used
        if used <= most:
            return None
        wait = {"Retry-After": str(math.ceil(began + seconds - now))}
        return Answer(429, "429 - rate limit exceeded", wait)

    def _dispatch(self, call):
        for method, pattern, handler in self._routes:
            if method == call.method and (found := re.fullmatch(pattern, call.path)):
                try:
                    return Answer(200, handler(self, call, *map(unquote, found.groups())))
                except Answer as answer:
                    return answer
        return Answer(404, "<!DOCTYPE html>")


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with contextlib.suppress(ConnectionError):
            super().handle()

    def respond(self):
        size = int(self.headers.get("Content-Length", 0))
        if len(raw := self.rfile.read(size)) < size:
            raise ConnectionError
        url = urlsplit(self.path)
        path, query = url.path.removeprefix("/api/public"), dict(parse_qsl(url.query))
        call = Call(self.command, path, query, json.loads(raw) if raw else None, size)
        answer = self.server.double.answer(call, self.headers.get("Authorization"))
        if answer is None:
            self.close_connection = True
            self.connection.shutdown(socket.SHUT_RDWR)
            return
        call.status, body, kind = answer.status, answer.body, "application/json"
        if isinstance(body, str):
            kind = "text/html" if body.startswith("<") else "text/plain"
        content = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(answer.status)
        headers = {"Content-Type": kind, "Content-Length": len(content), **answer.headers}
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PATCH = do_DELETE = respond

    def log_message(self, *_):
        pass
