#!/usr/bin/python3 -IS
import binascii
import json
import os
import socket
import subprocess
import sys


def git(*args: str) -> str:
    done = subprocess.run(["/usr/bin/git", *args], capture_output=True, check=False)
    return done.stdout.decode(errors="replace").strip()


def attached(args: list[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    room = (32 << 20) + 1
    for path in dict.fromkeys(arg.rpartition("=")[2].lstrip("@") for arg in args):
        if path == "-":
            data = sys.stdin.buffer.read(room)
        elif os.path.exists(path) and not os.path.isdir(path) and os.access(path, os.R_OK):
            with open(path, "rb") as source:
                data = source.read(room)
        else:
            continue
        room -= len(data)
        found[path] = binascii.b2a_base64(data, newline=False).decode()
    return found


def main() -> None:
    name, args = os.path.basename(sys.argv[0]), sys.argv[1:]
    call = {
        "args": args,
        "files": attached(args),
        "cwd": os.getcwd(),
        "branch": git("branch", "--show-current"),
        "remote": git("remote", "get-url", "origin"),
    }
    body = json.dumps(call).encode()
    with socket.create_connection(("127.0.9.1", 7443)) as server:
        server.sendall(f"POST /{name} HTTP/1.0\r\nContent-Length: {len(body)}\r\n\r\n".encode())
        server.sendall(body)
        answer = server.makefile("rb").read().partition(b"\r\n\r\n")[2]
    result = json.loads(answer or '{"stdout": "", "stderr": "connection lost\\n", "code": 1}')
    print(result["stdout"], end="", flush=True)
    sys.stderr.write(result["stderr"])
    for command in json.loads(result.get("git") or "[]"):
        if subprocess.call(["/usr/bin/git", *command]):
            sys.exit("failed to run git: exit status 1")
    sys.exit(result["code"])


if __name__ == "__main__":
    main()
