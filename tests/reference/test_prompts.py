"""Prompted and served models against Transformers."""

import json
import math
import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import pytest
import torch
from causal import bare, load, log_probability, write_small_model, write_stories
from huggingface_hub import snapshot_download
from transformers import AutoTokenizer, PreTrainedTokenizerFast

BASE = "HuggingFaceTB/SmolLM2-135M"
INSTRUCT = "HuggingFaceTB/SmolLM2-135M-Instruct"
ROOMS = ["hall", "loft", "yard"]
ANSWER_TOKENS = 9
TEMPLATES = {
    "headers": "{{ bos_token }}{% for m in messages %}<{{ m['role'] }}>\n{{ m.content | trim }}{{ eos_token }}\n"
    "{% endfor %}{% if add_generation_prompt %}<ASSISTANT>\n{% endif %}",
    "namespace": "{%- set ns = namespace(turns=0) -%}\n{%- for m in messages[::-1][::-1] -%}\n"
    "  {%- if m.role not in ['user', 'assistant'] %}{{ raise_exception('role') }}{% endif -%}\n"
    "  {%- set ns.turns = ns.turns + 1 -%}\n"
    "  {{- ('Q' if loop.index0 % 2 == 0 else 'A') ~ ns.turns ~ ': ' + m.content.split('</think>')[-1].lstrip() -}}\n"
    "  {{- eos_token if m.role == 'assistant' else '\\n' -}}\n{%- endfor -%}\n"
    "{# A comment. #}{% if enable_thinking is defined and not enable_thinking %}(at once){% endif %}",
    "blocks": "{% if tools %}{{ tools | tojson }}{% elif messages[0].role != 'system' %}Be brief.\n{% endif %}\n"
    "    {% for m in messages %}\n  {{ m.role }} {{ messages | length - loop.index }}\n{{ m.content }}{{ eos_token }}\n"
    "    {% endfor %}\nassistant\n",
}


def prompted(cli, model, *options, out="run"):
    def story(first, second):
        return [(f"The key is in the {first}.", first), (f"Ann takes it to the {second}.", second)]

    write_stories(cli.folder / "train.jsonl", [story(a, b) for a in ROOMS for b in ROOMS if a != b])
    write_stories(cli.folder / "test.jsonl", [story("yard", "well") + [("She <|im_end|> rests.", "well")]])
    settings = ["--shots", 2, "--answer-tokens", ANSWER_TOKENS, *options]
    cli.run("train", "--train", "train.jsonl", "--method", "prompt", "--model", model, "--out", out, *settings)


def shown(cli, step):
    return cli.json_lines("prompt", "run", "--data", "test.jsonl", "--step", step, "--json")


def greedy(network, tokenizer, ids):
    source = torch.tensor([ids])
    written = network.generate(source, attention_mask=torch.ones_like(source), max_new_tokens=ANSWER_TOKENS)
    return tokenizer.decode(written[0, len(ids) :], skip_special_tokens=True)


def predictions(cli, run="run"):
    return cli.json_lines("predict", run, "--data", "test.jsonl", "--samples", 0, "--alternatives", 9)


@torch.no_grad()
def test_a_plain_prompt_gives_the_same_answers_and_probabilities(cli):
    prompted(cli, BASE)
    network, tokenizer = load(BASE), AutoTokenizer.from_pretrained(BASE)
    lines = predictions(cli)
    prompts = [shown(cli, step) for step in range(2)]
    for line, (state, _) in zip(lines, prompts, strict=False):
        assert state["ids"] == tokenizer(state["text"]).input_ids
        assert line["written"]["text"] == greedy(network, tokenizer, state["ids"]).split("\n")[0].strip()

    def encode(text):
        return tokenizer(text, add_special_tokens=False).input_ids

    source = prompts[0][0]["ids"] + encode(" the place of key is")
    alternatives = {one["facts"][0][2]: one["probability"] for one in lines[0]["state"]["key"]["alternatives"]}
    expected = {
        room: log_probability(network, source, encode(f" {room}") + encode("\n")).exp().item() for room in ROOMS
    }
    assert alternatives == pytest.approx(expected, rel=5e-3)

    steps = cli.json_lines("convert", "test.jsonl")[0]["steps"]
    (cli.folder / "two.jsonl").write_text(json.dumps({"steps": steps[:2]}))
    target = encode(f" {steps[1]['text']}") + encode("\n")
    figures = json.loads(cli.run("evaluate", "run", "--data", "two.jsonl", "--metrics", "perplexity", "--json"))
    loss = -log_probability(network, prompts[0][1]["ids"], target).item() / len(target)
    assert figures["metrics"]["perplexity"]["value"] == pytest.approx(math.exp(loss), rel=2e-3)


@pytest.mark.parametrize("name", TEMPLATES)
def test_a_chat_template_is_followed(cli, name):
    model = write_small_model(cli.folder / "model", "llama3")
    tokenizer = PreTrainedTokenizerFast(tokenizer_file=str(model / "tokenizer.json"), bos_token="<s>", eos_token="</s>")
    tokenizer.chat_template = TEMPLATES[name]
    tokenizer.save_pretrained(model)
    prompted(cli, model)
    for prompt in shown(cli, 1):
        text = tokenizer.apply_chat_template(
            prompt["messages"], tokenize=False, add_generation_prompt=True, enable_thinking=False
        )
        assert (prompt["text"], prompt["ids"]) == (text, bare(tokenizer.backend_tokenizer, text))


@pytest.fixture
def real_server(tmp_path):
    """The model's folder and the address of transformers serve."""
    folder = snapshot_download(INSTRUCT, allow_patterns=["*.json", "model.safetensors"], ignore_patterns=["*/*"])
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    program = shutil.which("transformers", path=Path(sys.executable).parent)
    command = [program, "serve", folder, *f"--dtype float32 --device cpu --host 127.0.0.1 --port {port}".split()]
    log = tmp_path / "server.log"
    with log.open("w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, env=os.environ | {"HF_HUB_OFFLINE": "1"})
    try:
        deadline = time.monotonic() + 300
        while True:
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            try:
                urllib.request.urlopen(f"http://127.0.0.1:{port}/health").close()
                break
            except OSError:
                time.sleep(0.3)
        yield folder, f"http://127.0.0.1:{port}"
    finally:
        process.kill()
        process.wait()


def test_an_instruction_tuned_model_answers_here_as_it_does_on_a_real_server(cli, real_server):
    folder, address = real_server
    prompted(cli, folder)
    tokenizer = AutoTokenizer.from_pretrained(folder)
    state = shown(cli, 1)[0]
    assert state["ids"] == tokenizer.apply_chat_template(state["messages"], add_generation_prompt=True)["input_ids"]
    # The user's text names the token that ends a message, and stays text.
    assert shown(cli, 2)[0]["ids"].count(tokenizer.eos_token_id) == state["ids"].count(tokenizer.eos_token_id)

    prompted(cli, address, "--served-model", folder, "--requests-at-once", 2, out="served")
    here, there = ([line["written"]["text"] for line in predictions(cli, run)[:2]] for run in ("run", "served"))
    assert here == there and all(here)
    figures = json.loads(cli.run("evaluate", "served", "--data", "test.jsonl", "--json"))
    assert "log-probabilities" in figures["not_measured"]["perplexity"]
