import json
import os
from pathlib import Path

import pytest
import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

PUBLIC = os.environ.get("STATELENS_PUBLIC_DATA")


@torch.no_grad()
def test_a_splice_is_what_transformers_gives_for_the_same_vectors(cli, alchemy):
    model = AutoModelForSeq2SeqLM.from_pretrained(alchemy / "run/model").eval()
    tokenizer = AutoTokenizer.from_pretrained(alchemy / "run/model")
    own, donor = cli.json_lines("convert", alchemy / "dev.jsonl")[:2]
    where = ["--transcript", own["id"], "--step", 2, "--donor", donor["id"], "--entity", "beaker 3"]
    splice = json.loads(cli.run("splice", alchemy / "run", "--data", alchemy / "dev.jsonl", *where))

    def encode(transcript):
        text = ". ".join(step["text"] for step in transcript["steps"][:3])
        begin = text.index("the third beaker")
        end = text.index(",", begin)
        first, last = (len(tokenizer(text[:place].rstrip()).input_ids) - 1 for place in (begin, end))
        hidden = model.get_encoder()(torch.tensor([tokenizer(text).input_ids])).last_hidden_state
        return hidden[:, :first], hidden[:, first:last], hidden[:, last:]

    def score(parts, text):
        labels = torch.tensor([tokenizer(text).input_ids])
        logits = model(encoder_outputs=(torch.cat(parts, 1),), labels=labels).logits
        logits[..., tokenizer.convert_tokens_to_ids(["[START]", "[END]"])] = -torch.inf
        return logits.log_softmax(-1).gather(2, labels[..., None]).sum().item()

    before, mention, after = encode(own)
    assert max(abs(one["spliced"] - one["original"]) for one in splice["sentences"]) > 2e-3
    for one in splice["sentences"]:
        assert one["original"] == pytest.approx(score([before, mention, after], one["text"]), abs=5e-4)
        assert one["spliced"] == pytest.approx(score([before, encode(donor)[1], after], one["text"]), abs=5e-4)


def test_errors_add_up_to_the_metrics(cli, alchemy):
    where = [alchemy / "run", "--data", alchemy / "dev.jsonl"]
    errors = json.loads(cli.run("errors", *where))
    metrics = json.loads(cli.run("evaluate", *where, "--json"))["metrics"]
    assert sum(errors["faults"].values()) == round(120 * (1 - metrics["coherence"]["value"]))
    right = sum(point["value"] * point["n"] for point in errors["by_changes"])
    assert right == pytest.approx(168 * metrics["entity_accuracy"]["value"])


@pytest.mark.skipif(not PUBLIC, reason="STATELENS_PUBLIC_DATA is not set")
def test_two_versions_of_openpi_line_up(cli):
    first, second = Path(PUBLIC) / "openpi/v1", Path(PUBLIC) / "openpi/v2/dev-data-reformatted-v4.json"
    forward = json.loads(cli.run("compare", first, "--with", second))
    backward = json.loads(cli.run("compare", second, "--with", first))
    assert forward["steps"] == 274 and 0 < forward["overall"]["agreement"] < 1
    assert forward["overall"]["missing"] == backward["overall"]["extra"]
