"""Claude on Bedrock and on Vertex, on loopback. Each takes the Anthropic double's scripts."""

import base64
import json
import re
import struct
import zlib
from urllib.parse import unquote

from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.doubles.anthropic import Anthropic, Failure, _Handler

AWS_KEYS = {
    "AWS_ACCESS_KEY_ID": "test-id-0123456789",
    "AWS_SECRET_ACCESS_KEY": "test-secret-0123456789",
    "AWS_SESSION_TOKEN": "test-session-0123456789",
}
BEARER = "cloud-test-0123456789"


class Cloud(Anthropic):
    def __init__(self, handler):
        super().__init__()
        self.paths = []
        self.open = False
        """True takes any request, as a gateway that signs in for its users does."""
        self._server.RequestHandlerClass = handler


class Bedrock(Cloud):
    def __init__(self):
        super().__init__(_BedrockHandler)
        self.env = AWS_KEYS | {
            "CLAUDE_CODE_USE_BEDROCK": "1",
            "AWS_REGION": "eu-west-1",
            "ANTHROPIC_BEDROCK_BASE_URL": self.url,
        }


class Vertex(Cloud):
    def __init__(self, folder):
        """It gives out tokens too, to the service account whose key it writes in `folder`."""
        super().__init__(_VertexHandler)
        key = rsa.generate_private_key(65537, 1024).private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.NoEncryption(),
        )
        account = {"type": "service_account", "client_email": "bench@example.test"}
        account |= {"private_key": key.decode(), "token_uri": f"{self.url}/token"}
        (file := folder / "account.json").write_text(json.dumps(account | {"project_id": "shop"}))
        self.env = {
            "CLAUDE_CODE_USE_VERTEX": "1",
            "CLOUD_ML_REGION": "europe-west1",
            "ANTHROPIC_VERTEX_PROJECT_ID": "shop",
            "ANTHROPIC_VERTEX_BASE_URL": f"{self.url}/v1",
            "GOOGLE_APPLICATION_CREDENTIALS": str(file),
        }


class _CloudHandler(_Handler):
    def do_POST(self):
        double = self.server.double
        self._raw = self.rfile.read(int(self.headers["content-length"]))
        if self.path == "/token":
            self._json(200, {"access_token": BEARER, "expires_in": 3600})
            return
        double.paths.append(unquote(self.path))
        double.headers.append({name.lower(): value for name, value in self.headers.items()})
        body = json.loads(self._raw)
        if not (
            double.open or self.headers["authorization"] == f"Bearer {BEARER}" or self._signed()
        ):
            self._fail(self._stranger())
        elif "count-tokens" in self.path:
            self._json(200, {"inputTokens": 9, "input_tokens": 9})
        elif unknown := body.keys() & {"model", "cache_control", "context_management"}:
            self._fail(Failure(400, f"{unknown}: Extra inputs are not permitted"))
        else:
            request = body | self._route(unquote(self.path))
            answer = double.answer(request)
            try:
                self._fail(answer) if isinstance(answer, Failure) else self._send(request, answer)
            except ConnectionError:
                return


class _VertexHandler(_CloudHandler):
    def _route(self, path):
        return {"model": re.search(r"/publishers/anthropic/models/(.+):\w+$", path)[1]}

    def _signed(self):
        return False

    def _stranger(self):
        return Failure(401, "Request had invalid authentication credentials.")


class _BedrockHandler(_CloudHandler):
    def _route(self, path):
        model, action = re.fullmatch(r"/model/(.+)/([\w-]+)", path).groups()
        return {"model": model, "stream": action == "invoke-with-response-stream"}

    def _signed(self):
        form = r"Credential=[^/]+/\d+/([\w-]+)/.*SignedHeaders=(.+), Signature=(\w+)"
        if not (given := re.search(form, self.headers["authorization"] or "")):
            return False
        headers = {name: self.headers[name] for name in given[2].split(";")}
        request = AWSRequest("POST", self.server.double.url + self.path, headers, self._raw)
        request.context["timestamp"] = self.headers["x-amz-date"]
        signer = SigV4Auth(Credentials(*AWS_KEYS.values()), "bedrock", given[1])
        text = signer.string_to_sign(request, signer.canonical_request(request))
        return signer.signature(text, request) == given[3]

    def _stranger(self):
        token = self.headers["x-amz-security-token"]
        return Failure(403, f"The request signature does not match. x-amz-security-token:{token}")

    def _fail(self, failure):
        self._json(failure.status, {"message": failure.message, **failure.more}, failure.headers)

    def send_header(self, name, value):
        framed = value.replace("text/event-stream", "application/vnd.amazon.eventstream")
        super().send_header(name, framed)

    def _ping(self, seconds, ping):
        super()._ping(seconds, _chunk({"type": "ping"}))

    def _event(self, kind, **fields):
        if kind == "error":
            names = {":message-type": "exception", ":exception-type": "throttlingException"}
            self.wfile.write(_frame(names, {"message": "Too many requests."}))
        else:
            self.wfile.write(_chunk({"type": kind, **fields}))


def _chunk(event):
    payload = {"bytes": base64.b64encode(json.dumps(event).encode()).decode()}
    return _frame({":message-type": "event", ":event-type": "chunk"}, payload)


def _frame(headers, payload):
    """One message of an AWS event stream."""
    named = b"".join(
        bytes([len(name)]) + name.encode() + struct.pack(">BH", 7, len(value)) + value.encode()
        for name, value in headers.items()
    )
    body = named + json.dumps(payload).encode()
    prelude = struct.pack(">II", len(body) + 16, len(named))
    message = prelude + struct.pack(">I", zlib.crc32(prelude)) + body
    return message + struct.pack(">I", zlib.crc32(message))
