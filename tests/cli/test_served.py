"""Served models, against a mock that knows the true states and fails in chosen ways."""

import json
import math
import shutil
import signal
import threading

import house
import pytest
from house import LAB, counts
from mock_server import TOKEN_LOG_PROBABILITY, MockServer, last_story, true_state
from small_study import wait_until

KEY = "sk-a-secret-of-the-test"
STATES = ["--data", "test.jsonl", "--metrics", "entity_accuracy"]
CONTEXTS = 18


@pytest.fixture(autouse=True)
def without_own_keys(monkeypatch):
    for name in ("STATELENS_API_KEY", "OPENAI_API_KEY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def server():
    with MockServer() as running:
        yield running


def command(cli, server, *options, method="prompt"):
    house.write(cli, "train.jsonl", range(20))
    house.write(cli, "test.jsonl", range(100, 106))
    return ["train", "--train", "train.jsonl", "--method", method, "--model", server.address, "--out", "run", *options]


def measure(cli, *options, **variables):
    return json.loads(cli.run("evaluate", "run", *(options or STATES), "--json", **variables))


def accuracy(evaluation):
    metric = evaluation["metrics"]["entity_accuracy"]
    return metric["value"], metric["n"]


def is_about(prompt, day):
    return f"On day {day} " in last_story(prompt)


def test_it_says_where_text_goes_and_pays_for_nothing_twice(cli, server):
    made = cli.attempt(*command(cli, server))
    assert server.address in made.stderr and "requests" in made.stderr
    assert server.prompts() == []
    first = cli.attempt("evaluate", "run", *STATES, "--json")
    assert f"about {CONTEXTS} requests" in first.stderr
    assert accuracy(json.loads(first.stdout)) == (1, 2 * CONTEXTS)
    assert len(server.prompts()) == CONTEXTS
    assert measure(cli) == json.loads(first.stdout)
    assert len(server.prompts()) == CONTEXTS

    shown = cli.json_lines("prompt", "run", "--data", "test.jsonl", "--step", 1, "--json")[0]
    assert shown["messages"] in [request.get("messages") for _, _, request in server.asked]


def test_the_key_goes_to_the_server_and_into_no_file_or_message(cli, server):
    said = cli.attempt(*command(cli, server), STATELENS_API_KEY=KEY).stderr
    server.answer = lambda prompt: f"the place of ball is {KEY}"
    server.fault = lambda prompt: (
        (400, {"error": {"message": f"not for {KEY} or {KEY[:-3]}"}}) if is_about(prompt, 100) else None
    )
    predicted = cli.attempt("predict", "run", "--data", "test.jsonl", "--samples", 0, STATELENS_API_KEY=KEY)
    assert predicted.returncode == 0 and "not for [key]" in predicted.stderr
    server.fault = lambda prompt: (401, {"error": f"wrong key {KEY}"})
    refusal = cli.error(1, "evaluate", "run", *STATES, STATELENS_API_KEY=KEY)
    assert "does not take the key in STATELENS_API_KEY" in refusal

    assert server.keys == {f"Bearer {KEY}"}
    assert KEY[:10] not in said + predicted.stdout + predicted.stderr + refusal
    assert not [file for file in cli.folder.rglob("*") if file.is_file() and KEY.encode() in file.read_bytes()]


def test_a_redirect_is_not_followed(cli, server):
    cli.run(*command(cli, server))
    with MockServer() as other:
        server.fault = lambda prompt: (307, {}, {"Location": other.address + "/chat/completions"})
        assert "redirects" in cli.error(1, "evaluate", "run", *STATES, STATELENS_API_KEY=KEY)
        assert other.asked == []


def test_a_run_from_someone_else_sends_nothing_until_it_is_allowed(cli, server):
    cli.run(*command(cli, server)[:-1], "theirs")
    shutil.copytree(cli.folder / "theirs", cli.folder / "run")
    before = len(server.asked)
    refusal = cli.error(1, "evaluate", "run", *STATES)
    assert server.address in refusal and "run allow" in refusal
    assert len(server.asked) == before
    cli.run("run", "allow", "run")
    assert accuracy(measure(cli)) == (1, 2 * CONTEXTS)


def test_a_retry_waits_as_long_as_the_server_says(cli, server):
    cli.run(*command(cli, server, "--requests-at-once", 1))
    server.fault = lambda prompt: (429, {}, {"Retry-After": 2}) if len(server.prompts()) == 1 else None
    assert accuracy(measure(cli)) == (1, 2 * CONTEXTS)
    (refused_at, refused), (repeated_at, repeated) = [asked[:2] for asked in server.asked if "Story: " in asked[1]][:2]
    assert refused == repeated and repeated_at - refused_at >= 2


def test_requests_go_several_at_once(cli, server):
    cli.run(*command(cli, server, "--requests-at-once", 3, "--retries", 0))
    together = threading.Barrier(3, timeout=60)

    def wait_for_two_others(_):
        together.wait()

    server.fault = wait_for_two_others
    assert accuracy(measure(cli)) == (1, 2 * CONTEXTS)


@pytest.mark.parametrize("failure", [(500, {"error": "overloaded"}), (200, b"<html>a proxy</html>"), "silence"])
def test_a_failure_gives_no_figure_and_the_rest_is_asked_later(cli, server, failure):
    cli.run(*command(cli, server, "--retries", 0, "--request-seconds", 2, "--requests-at-once", 1))
    over = threading.Event()
    server.fault = lambda prompt: len(server.prompts()) > 5 and (over.wait(60) if failure == "silence" else failure)
    assert "Nothing is scored for a failed request" in cli.error(1, "evaluate", "run", *STATES)
    server.fault = lambda prompt: None
    over.set()
    assert accuracy(measure(cli)) == (1, 2 * CONTEXTS)
    assert len(server.prompts()) == CONTEXTS + 1


def test_a_refused_context_is_left_out_and_counted(cli, server):
    cli.run(*command(cli, server))
    server.fault = lambda prompt: (400, {"error": "against policy"}) if is_about(prompt, 101) else None
    evaluation = measure(cli)
    assert accuracy(evaluation) == (1, 2 * (CONTEXTS - 3))
    assert counts(evaluation) == {"unanswered_contexts": 3}


def test_a_prompt_that_is_too_long_loses_examples(cli, server):
    cli.run(*command(cli, server))
    server.fault = lambda prompt: (400, {"error": "maximum context length"}) if prompt.count("Story: ") > 3 else None
    evaluation = measure(cli)
    assert accuracy(evaluation) == (1, 2 * CONTEXTS)
    assert counts(evaluation) == {"cut_examples": CONTEXTS}


def test_stop_does_not_wait_for_the_server(cli, server):
    cli.run(*command(cli, server))
    over = threading.Event()
    server.fault = lambda prompt: over.wait(120) and None
    process = cli.start("evaluate", "run", *STATES)
    wait_until(server.prompts)
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=60)[0] == "" and process.returncode != 0
    over.set()


def test_an_unreadable_answer_is_wrong_and_counted_apart(cli, server):
    cli.run(*command(cli, server))
    chatty = "<think>the place of ball is moon</think>\n- The place of The Ball is HALL.\n"
    server.answer = lambda prompt: (
        "I cannot tell." if is_about(prompt, 101) else chatty if is_about(prompt, 999) else true_state(prompt)
    )
    evaluation = measure(cli)
    assert accuracy(evaluation) == pytest.approx((15 / 18, 2 * CONTEXTS))
    assert counts(evaluation) == {"unreadable_answers": 3}
    lines = cli.json_lines("predict", "run", "--data", "test.jsonl", "--samples", 0)
    assert lines[3]["written"] == {"text": "I cannot tell.", "unreadable": 1}

    steps = [{"text": "On day 999 the ball is in the hall.", "states": {"gold": [["ball", "place", "hall"]]}}]
    house.write(cli, "test.jsonl", [{"steps": steps}])
    assert accuracy(measure(cli)) == (1, 1)
    assert accuracy(measure(cli, *STATES, "--matching", "exact")) == (0, 1)


def test_what_a_server_cannot_give_is_said(cli):
    with MockServer(samples=False) as server:
        cli.run(*command(cli, server))
        assert "log-probabilities" in measure(cli, "--data", "test.jsonl")["not_measured"]["perplexity"]
        refusal = cli.attempt("evaluate", "run", "--data", "test.jsonl", "--metrics", "perplexity")
        assert refusal.returncode != 0 and "log-probabilities" in refusal.stderr
        assert "does not sample" in cli.attempt("predict", "run", "--data", "test.jsonl", "--samples", 2).stderr


def test_a_server_of_completions_with_log_probabilities(cli):
    with MockServer(has_chat=False, has_log_probabilities=True) as server:
        cli.run(*command(cli, server))
        evaluation = measure(cli, "--data", "test.jsonl", "--metrics", "entity_accuracy,perplexity")
        assert accuracy(evaluation) == (1, 2 * CONTEXTS)
        assert evaluation["metrics"]["perplexity"]["value"] == pytest.approx(math.exp(-TOKEN_LOG_PROBABILITY))
        line = cli.json_lines("predict", "run", "--data", "test.jsonl", "--samples", 3)[0]
        assert line["state"]["ball"]["probability"] == pytest.approx(math.exp(TOKEN_LOG_PROBABILITY))
        assert len({sample["text"] for sample in line["samples"]}) > 1


def test_a_server_with_several_models_needs_one_named(cli, server):
    server.models = ["small", "large"]
    assert "small, large" in cli.error(2, *command(cli, server))
    cli.run(*command(cli, server, "--served-model", "large"))
    assert {request["model"] for _, _, request in server.asked} == {"large"}


def test_the_latent_scratchpad_keeps_the_state_under_which_the_next_sentence_is_likeliest(cli):
    class Doubtful(MockServer):
        """Half of its sampled states are wrong, and it finds any sentence unlikely after those."""

        def choice(self, request, prompt, is_chat):
            choice = super().choice(request, prompt, is_chat)
            if prompt.endswith("Known facts:") and request.get("seed", 0) % 2:
                choice["text"] = " the place of ball is nowhere"
            if request.get("echo") and "nowhere" in last_story(prompt):
                choice["logprobs"]["token_logprobs"] = [-9] * len(choice["logprobs"]["tokens"])
            return choice

    with Doubtful(has_chat=False, has_log_probabilities=True) as server:
        options = ["--shots", 4, "--annotated-shots", 1, "--candidates", 12]
        made = cli.attempt(*command(cli, server, *options, method="latent-scratchpad"))
        assert "fact F1 of 100.0%" in made.stdout + made.stderr
        assert any("nowhere" in prompt for prompt in server.prompts())
        assert "nowhere" not in cli.run("prompt", "run", "--data", "test.jsonl")


def test_all_four_kinds_of_run_stand_in_one_study(cli, server):
    house.write(cli, "house.jsonl", [house.story(day, split="train" if day < 20 else "test") for day in range(26)])
    rows = [f"day-{day},{step},Ball,place,The Hall" for day in range(20, 26) for step in range(3)]
    (cli.folder / "answers.csv").write_text("\n".join(["transcript,step,entity,attribute,value", *rows]))
    methods = [
        "multitask",
        {"method": "prompt", "label": "Prompted", "settings": {"model": "tiny-causal", "answer-tokens": 4}},
        {"method": "prompt", "label": "Served", "settings": {"model": server.address}},
        {"method": "imported", "label": "Imported", "answers": "answers.csv"},
    ]
    cli.run("study", "run", house.spec(cli, methods=methods, metrics=["entity_accuracy"]), *LAB)
    rows = {row["series"]: row for row in json.loads(cli.run("study", "export", "s", "--json", *LAB))}
    assert len(rows) == 4
    gold = [step["states"]["gold"][0][2] for day in range(20, 26) for step in house.story(day)["steps"]]
    assert (rows["Served"]["value"], rows["Served"]["matching"]) == (1, "loose")
    assert rows["Imported"]["value"] == pytest.approx(gold.count("hall") / 36)


def test_a_study_pays_once_for_the_same_prompt_and_asks_again_what_was_refused(cli, server):
    house.write(cli, "house.jsonl", [house.story(day, split="train" if day < 20 else "test") for day in range(26)])
    changes = {"methods": ["prompt"], "model": server.address, "settings": {"shots": 0}, "replicates": 3}
    spec = house.spec(cli, **changes, metrics=["entity_accuracy"])

    def cases():
        cli.run("study", "run", spec, *LAB)
        return [row["n"] for row in json.loads(cli.run("study", "export", "s", "--json", *LAB))]

    server.fault = lambda prompt: (400, {"error": "not now"}) if is_about(prompt, 21) else None
    assert cases() == [30] * 3
    server.fault = lambda prompt: None
    assert cases() == [36] * 3
    answered = [prompt for prompt in server.prompts() if not is_about(prompt, 21)]
    assert len(answered) == len(set(answered)) == 15


@pytest.mark.parametrize(
    "choice",
    [
        {"message": {"content": "the place of ball is"}, "finish_reason": "insufficient_system_resource"},
        {"message": {"content": ""}, "finish_reason": None},
        {"message": {"content": None, "reasoning_content": "Let me see"}, "finish_reason": "length"},
        {"message": {"content": "<think>the place of ball is hall"}, "finish_reason": "length"},
    ],
)
def test_an_answer_that_was_never_given_is_not_wrong(cli, server, choice):
    cli.run(*command(cli, server))
    server.fault = lambda prompt: (200, {"choices": [choice]}) if is_about(prompt, 101) else None
    evaluation = measure(cli)
    assert accuracy(evaluation) == (1, 2 * (CONTEXTS - 3))
    assert counts(evaluation) == {"unanswered_contexts": 3}
