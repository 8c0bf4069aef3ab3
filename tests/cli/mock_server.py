"""A server of the OpenAI protocol that follows the stories of house.py, and fails when it is told to.

Run as a program, it prints its address and serves until its input ends.
"""

import json
import re
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TOKEN_LOG_PROBABILITY = -0.25


def last_story(prompt):
    return prompt.rsplit("Story: ", 1)[-1]


def true_state(prompt):
    places = dict(re.findall(r"(ball|mug) (?:is in|in|goes to) the (\w+)", last_story(prompt)))
    return "; ".join(f"the place of {thing} is {room}" for thing, room in places.items())


def tokens_of(text):
    return re.findall(r" ?[^\s]+|\s", text)


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reply(self, status, body, headers=None):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in ((headers or {}) | {"Content-Length": len(data)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def do_GET(self):
        self.server.keys.add(self.headers["Authorization"])
        self.reply(200, {"data": [{"id": name} for name in self.server.models]})

    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        is_chat = self.path.endswith("/chat/completions")
        if is_chat and not server.has_chat:
            return self.reply(404, {"detail": "Not Found"})
        prompt = "\n".join(turn["content"] for turn in request["messages"]) if is_chat else request["prompt"]
        with server.lock:
            server.keys.add(self.headers["Authorization"])
            server.asked.append((time.monotonic(), prompt, request))
        failure = server.fault(prompt)
        self.reply(*(failure or (200, {"choices": [server.choice(request, prompt, is_chat)]})))


class MockServer(ThreadingHTTPServer):
    """`fault` may give a status, a body and headers for a prompt, and `answer` words the state."""

    daemon_threads = True

    def __init__(self, has_chat=True, has_log_probabilities=False, samples=True):
        super().__init__(("127.0.0.1", 0), Handler)
        self.has_chat, self.has_log_probabilities, self.samples = has_chat, has_log_probabilities, samples
        self.address = f"http://127.0.0.1:{self.server_port}/v1"
        self.models = ["oracle"]
        self.fault = lambda prompt: None
        self.answer = true_state
        self.asked, self.keys, self.lock = [], set(), threading.Lock()
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def choice(self, request, prompt, is_chat):
        seed = request.get("seed", 0) if self.samples else 0
        text = self.answer(prompt) if prompt.lower().endswith("facts:") else f"The ball goes to room {seed % 97}."
        tokens = tokens_of(prompt) + ["x"] if request.get("echo") else tokens_of(text)
        choice = {"finish_reason": "stop"} | ({"message": {"content": text}} if is_chat else {"text": f" {text}\nSo"})
        if self.has_log_probabilities and request.get("logprobs"):
            choice["logprobs"] = {"tokens": tokens, "token_logprobs": [TOKEN_LOG_PROBABILITY] * len(tokens)}
        return choice

    def prompts(self):
        """Those that hold the user's text."""
        return [prompt for _, prompt, _ in self.asked if "Story: " in prompt]

    def handle_error(self, *_):
        """A client that has stopped or timed out closes its connection."""

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


if __name__ == "__main__":
    with MockServer() as running:
        print(running.address, flush=True)
        sys.stdin.read()
