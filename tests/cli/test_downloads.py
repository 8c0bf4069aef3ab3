"""Model downloads, against a hub on the loopback interface."""

import hashlib
import json
import random
import re
import shutil
import signal
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import try_to_load_from_cache

COMMIT = "a" * 40
WEIGHTS = "model.safetensors"
QUESTION = [{"context": "mix it", "candidates": ["drain it"]}]


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_HEAD(self):
        self.do_GET()

    def do_GET(self):
        hub, name = self.server, self.path.rsplit("/", 1)[-1]
        hub.requests.append((self.command, name, self.headers))
        hub.revisions.append(self.path.split("/")[-2])
        if hub.setbacks and hub.setbacks[0][:2] == (self.command, name):
            _, _, status, headers = hub.setbacks.pop(0)
            self.send_response(status)
            for key, value in (headers | {"Content-Length": "0"}).items():
                self.send_header(key, value)
            return self.end_headers()
        content = hub.files.get(name, b"")
        headers = {"X-Repo-Commit": hub.commit, "ETag": f'"{hashlib.sha256(content).hexdigest()}"'}
        offset = int(self.headers.get("Range", "bytes=0-")[6:-1])
        status = hub.refusal or (404 if name not in hub.files else 206 if offset else 200)
        if status == 404:
            headers |= hub.absence
        if offset:
            headers["Content-Range"] = f"bytes {offset}-{len(content) - 1}/{len(content)}"
        if name == WEIGHTS and hub.store:
            headers |= {"X-Linked-ETag": headers["ETag"], "X-Linked-Size": len(content)}
            status, content, offset, headers["Location"] = 302, b"", 0, f"{hub.store.url}/{name}"
        self.send_response(status)
        for key, value in (headers | {"Content-Length": len(content) - offset}).items():
            self.send_header(key, str(value))
        self.end_headers()
        if self.command == "GET":
            self.send_body(name, content[offset:])

    def send_body(self, name, body):
        hub = self.server
        if name == WEIGHTS and hub.fault == "stall":
            self.wfile.write(body[: len(body) // 2])
            hub.stalled.set()
            hub.released.wait(60)
        elif name == WEIGHTS and hub.fault == "trickle":
            for start in range(0, 400_000, 2000):
                self.wfile.write(body[start : start + 2000])
                hub.stalled.set()
                time.sleep(0.002)
        elif name == WEIGHTS and hub.fault in ("cut", "page"):
            self.wfile.write(body[:1000] if hub.fault == "cut" else b"<html>Log in</html>".ljust(len(body)))
        else:
            self.wfile.write(body[::-1] if name == WEIGHTS and hub.fault == "corrupt" else body)


class Hub(ThreadingHTTPServer):
    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {file.name: file.read_bytes() for file in folder.iterdir()}
        self.requests, self.store, self.refusal, self.fault = [], None, None, None
        self.revisions, self.setbacks, self.absence = [], [], {"X-Error-Code": "EntryNotFound"}
        self.commit = COMMIT
        self.stalled, self.released = threading.Event(), threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, *_):
        """Clients are killed on purpose."""

    def downloads(self):
        return [headers for method, name, headers in self.requests if (method, name) == ("GET", WEIGHTS)]

    def __exit__(self, *_):
        self.released.set()
        self.shutdown()
        self.server_close()


@pytest.fixture
def hub(alchemy, tmp_path, monkeypatch):
    with Hub(alchemy / "run/model") as server:
        for variable in ("HF_HUB_CACHE", "HF_HUB_OFFLINE", "HF_TOKEN", "HF_TOKEN_PATH"):
            monkeypatch.delenv(variable, raising=False)
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.setenv("HF_HOME", str(tmp_path / "home"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server


def score(cli, model="lab/model", **variables):
    return cli.run("score", "--model", model, "-", lines=QUESTION, **variables)


def failure(cli, **variables):
    return cli.error(1, "score", "--model", "lab/model", "-", lines=QUESTION, **variables)


def test_a_download_fills_the_standard_cache_and_is_reused(cli, hub, alchemy):
    assert "HF_HUB_OFFLINE" in failure(cli, HF_HUB_OFFLINE="1")
    assert hub.requests == []
    expected = score(cli, alchemy / "run")
    assert score(cli) == score(cli) == score(cli, HF_HUB_OFFLINE="1") == expected
    assert len(hub.downloads()) == 1
    with open(try_to_load_from_cache("lab/model", WEIGHTS, cache_dir=cli.folder / "home/hub"), "rb") as cached:
        assert cached.read() == hub.files[WEIGHTS]
    hub.refusal = 503
    assert score(cli) == expected


def test_describe_tells_the_download_without_making_it(cli, hub):
    def to_download():
        return json.loads(cli.run("describe", "--model", "lab/model", "--json"))["download_bytes"]

    assert to_download() == len(hub.files[WEIGHTS]) and hub.downloads() == []
    score(cli)
    assert to_download() == 0


def test_an_adapter_fetches_the_commit_of_its_base(cli, hub, alchemy):
    options = ["--method", "text", "--lora-rank", 2, "--max-steps", 2, "--out", "run"]
    cli.run("train", "--train", alchemy / "dev.jsonl", "--model", "lab/model", *options)
    expected = score(cli, "run")
    shutil.rmtree(cli.folder / "home")
    hub.revisions.clear()
    assert score(cli, "run") == expected and set(hub.revisions) == {COMMIT}


def test_tokenize_needs_no_weights(cli, hub):
    assert cli.json_lines("tokenize", "--model", "lab/model", "-", lines=[{"text": "mix"}])[0]["ids"]
    assert hub.downloads() == []


def test_a_cancelled_download_resumes(cli, hub, alchemy):
    hub.fault = "stall"
    process = cli.start("score", "--model", "lab/model", "-")
    assert hub.stalled.wait(60)
    blobs = cli.folder / "home/hub/models--lab--model/blobs"
    while not any(file.stat().st_size > 100_000 for file in blobs.glob("*.incomplete")):
        assert process.poll() is None
    process.send_signal(signal.SIGINT)
    assert "Stopped" in process.communicate()[1]
    hub.fault = None
    assert score(cli) == score(cli, alchemy / "run")
    assert hub.downloads()[-1]["Range"].startswith("bytes=")


def test_the_token_goes_to_the_hub_alone(cli, hub, alchemy):
    with Hub(alchemy / "run/model") as hub.store:
        score(cli, HF_TOKEN="made-up")
        assert {headers["Authorization"] for _, _, headers in hub.requests} == {"Bearer made-up"}
        assert [headers["Authorization"] for headers in hub.store.downloads()] == [None]


def test_a_damaged_download_is_not_kept(cli, hub, alchemy):
    hub.fault = "corrupt"
    assert WEIGHTS in failure(cli)
    hub.fault = None
    assert score(cli) == score(cli, alchemy / "run")


@pytest.mark.parametrize(("fault", "cause"), [("cut", "was cut off"), ("page", "a web page instead")])
def test_a_short_answer_or_an_error_page_is_told(cli, hub, alchemy, fault, cause):
    hub.fault = fault
    assert cause in failure(cli)
    hub.fault = None
    assert score(cli) == score(cli, alchemy / "run")


def test_twenty_kills_of_a_download(cli, hub, alchemy):
    hub.fault = "trickle"
    draw = random.Random(3)
    for _ in range(20):
        before = len(hub.downloads())
        process = cli.start("score", "--model", "lab/model", "-")
        while len(hub.downloads()) == before:
            assert process.poll() is None
            time.sleep(0.001)
        time.sleep(draw.uniform(0, 0.01))
        process.kill()
        process.communicate()
    hub.fault = None
    assert score(cli) == score(cli, alchemy / "run")
    assert hub.downloads()[-1]["Range"].startswith("bytes=")


def test_the_token_reaches_no_message_and_no_file(cli, hub, alchemy):
    command = ["train", "--train", alchemy / "dev.jsonl", *"--model lab/model --method text --max-steps 1".split()]
    hub.refusal = 401
    messages = cli.error(1, *command, "--out", "run", HF_TOKEN="made-up")
    hub.refusal = None
    result = cli.attempt(*command, "--out", "run", HF_TOKEN="made-up")
    assert result.returncode == 0 and "made-up" not in messages + result.stdout + result.stderr
    assert not any(b"made-up" in file.read_bytes() for file in cli.folder.rglob("*") if file.is_file())


def test_refusals_name_their_cause(cli, hub):
    hub.refusal = 401
    assert "HF_TOKEN" in failure(cli)
    hub.refusal = None
    hub.files["config.json"] = b'{"model_type": "mamba"}'
    assert "mamba" in failure(cli)
    assert hub.downloads() == []


def test_a_busy_hub_is_asked_again_when_it_says(cli, hub, alchemy):
    hub.setbacks = [
        ("HEAD", "config.json", 429, {"RateLimit": '"api";r=0;t=0'}),
        ("HEAD", "config.json", 502, {}),
        ("GET", WEIGHTS, 503, {"Retry-After": "2"}),
    ]
    result = cli.attempt("score", "--model", "lab/model", "-", lines=QUESTION)
    assert result.stdout == score(cli, alchemy / "run")
    assert re.findall(r"HTTP (\d+); trying again in (\d+) s", result.stderr) == [
        ("429", "0"),
        ("502", "2"),
        ("503", "2"),
    ]


def test_retries_come_to_an_end(cli, hub):
    hub.setbacks = [("HEAD", "config.json", 500, {"Retry-After": "0"})] * 9
    assert "HTTP 500 for config.json" in failure(cli) and len(hub.setbacks) == 3


def test_the_saved_token_is_used_unless_the_environment_has_one(cli, hub):
    (cli.folder / "home").mkdir()
    (cli.folder / "home/token").write_text("saved\n")
    for variables, expected in (({}, "saved"), ({"HF_TOKEN": "given"}, "given")):
        hub.requests.clear()
        score(cli, **variables)
        assert {headers["Authorization"] for _, _, headers in hub.requests} == {f"Bearer {expected}"}


def test_all_files_come_from_one_commit_and_a_revision_can_be_named(cli, hub):
    expected = score(cli, "lab/model@v1.0")
    assert hub.revisions[0] == "v1.0" and set(hub.revisions[1:]) == {COMMIT}
    assert try_to_load_from_cache("lab/model", WEIGHTS, cache_dir=cli.folder / "home/hub", revision="v1.0")
    assert score(cli, f"lab/model@{COMMIT}", HF_HUB_OFFLINE="1") == expected
    assert "no complete copy" in failure(cli, HF_HUB_OFFLINE="1")
    hub.setbacks = [("HEAD", "config.json", 404, {"X-Error-Code": "RevisionNotFound"})]
    assert 'no revision "v2"' in cli.error(1, "score", "--model", "lab/model@v2", "-")


def test_only_the_hubs_own_word_marks_a_file_as_missing(cli, hub, alchemy):
    hub.absence, weights = {}, hub.files.pop(WEIGHTS)
    assert "safetensors" in failure(cli) and not list(cli.folder.rglob(".no_exist"))
    hub.absence, hub.files[WEIGHTS] = {"X-Error-Code": "EntryNotFound"}, weights
    assert score(cli) == score(cli, alchemy / "run")
    assert list(cli.folder.rglob(f".no_exist/{COMMIT}/added_tokens.json"))


def test_two_downloads_that_both_hold_the_lock_do_not_share_a_file(cli, hub, alchemy):
    hub.fault = "stall"
    first = cli.start("score", "--model", "lab/model", "-")
    assert hub.stalled.wait(60)
    hub.fault = None
    # Without its file the lock excludes nobody, as on a file system that ignores locks.
    shutil.rmtree(cli.folder / "home/hub/.locks")
    expected = score(cli, alchemy / "run")
    assert score(cli) == expected
    hub.released.set()
    assert first.communicate("") == ("", "") and first.returncode == 0
    assert score(cli, HF_HUB_OFFLINE="1") == expected and not list(cli.folder.rglob("*.incomplete"))


def test_a_study_knows_a_model_by_its_commit(cli, hub, alchemy):
    spec = {"corpus": str(alchemy / "train.jsonl"), "model": "lab/model", "methods": ["text"]}
    (cli.folder / "spec.json").write_text(json.dumps(spec))
    command = ["study", "plan", "spec.json", "--workspace", "lab", "--json", "--no-trial"]
    first = json.loads(cli.run(*command))
    assert json.loads(cli.run(*command, HF_HUB_OFFLINE="1")) == first and first["warnings"] == []
    hub.commit = "b" * 40
    assert json.loads(cli.run(*command))["stages"][0]["key"] != first["stages"][0]["key"]
    assert not hub.downloads()
    unknown = json.loads(cli.run(*command, "--model", "lab/other", HF_HUB_OFFLINE="1"))
    assert unknown["warnings"][0]["kind"] == "unpinned_model"
    hub.refusal = 401
    assert "lab/absent" in cli.error(1, *command, "--model", "lab/absent")
