"""Times a prompted evaluation against batched generate in Transformers, and checks that the answers are the same."""

import argparse
import json
import random
import tempfile
import time
from pathlib import Path
from typing import Any

import torch
from benchmark import HERE, output_of
from transformers import AutoModelForCausalLM, AutoTokenizer

MODEL = "HuggingFaceTB/SmolLM2-135M"
PETS = ["cat", "dog", "rabbit", "parrot", "hamster"]
ROOMS = ["kitchen", "garden", "attic", "cellar", "hall", "garage"]
STEPS = 5


def write_stories(file: Path, numbers: range) -> None:
    """Three pets start in some rooms, and one of them moves in each further step."""
    rows = ["transcript,step,text,entity,attribute,value"]
    for number in numbers:
        draw = random.Random(number)
        places = {pet: draw.choice(ROOMS) for pet in draw.sample(PETS, 3)}
        text = " ".join(f"The {pet} is in the {room}." for pet, room in places.items())
        for step in range(STEPS):
            rows += [f"day-{number},{step},{text},{pet},room,{room}" for pet, room in places.items()]
            mover = draw.choice(list(places))
            places[mover] = draw.choice([room for room in ROOMS if room != places[mover]])
            text = f"The {mover} goes to the {places[mover]}."
    file.write_text("\n".join(rows) + "\n")


def generate(prompts: list[str], most_tokens: int, batch_size: int) -> tuple[list[str], float]:
    """As a careful script would: batches of like length, each row ending at its line break. Loading is not timed."""
    torch.set_grad_enabled(False)
    tokenizer: Any = AutoTokenizer.from_pretrained(MODEL, padding_side="left")
    tokenizer.pad_token = tokenizer.eos_token
    network: Any = AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32)
    breaks = [token for token in range(len(tokenizer)) if "\n" in tokenizer.decode([token])]
    ending = {"eos_token_id": [tokenizer.eos_token_id, *breaks], "pad_token_id": tokenizer.eos_token_id}
    start = time.perf_counter()
    answers = {}
    ordered = sorted(prompts, key=len)
    for first in range(0, len(ordered), batch_size):
        texts = ordered[first : first + batch_size]
        batch = tokenizer(texts, return_tensors="pt", padding=True)
        written = network.generate(**batch, max_new_tokens=most_tokens, do_sample=False, **ending)
        for text, row in zip(texts, written[:, batch.input_ids.shape[1] :], strict=True):
            answers[text] = tokenizer.decode(row, skip_special_tokens=True).split("\n")[0].strip()
    return [answers[text] for text in prompts], time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=HERE.parent.parent / "build")
    parser.add_argument("--stories", type=int, default=20)
    parser.add_argument("--batch-sizes", type=int, nargs="+", default=[8, 25])
    options = parser.parse_args()
    cli = options.build / "bin/statelens-cli"
    most_tokens = 64
    with tempfile.TemporaryDirectory() as scratch:
        train, test, run = (Path(scratch) / name for name in ("train.csv", "test.csv", "run"))
        write_stories(train, range(100))
        write_stories(test, range(100, 100 + options.stories))
        settings = ["--method", "prompt", "--model", MODEL, "--shots", 8, "--answer-tokens", most_tokens]
        output_of(cli, "train", "--train", train, "--out", run, *settings)
        asking = [run, "--data", test, "--device", "cpu"]
        start = time.perf_counter()
        print(output_of(cli, "evaluate", *asking, "--metrics", "entity_accuracy,world_accuracy,fact_f1"))
        ours = time.perf_counter() - start
        lines = [json.loads(line) for line in output_of(cli, "predict", *asking, "--samples", 0).splitlines()]
        prompts = []
        for line in lines:
            shown = output_of(
                cli, "prompt", *asking, "--transcript", line["transcript"], "--step", line["step"], "--json"
            )
            prompts.append(json.loads(shown.splitlines()[0])["text"])

    print("| Batch | StateLens, whole command, s | Transformers, s | Ratio | Same answers |\n|---|---|---|---|---|")
    for batch_size in options.batch_sizes:
        answers, theirs = generate(prompts, most_tokens, batch_size)
        same = sum(answer == line["written"]["text"] for answer, line in zip(answers, lines, strict=True))
        print(
            f"| {batch_size} | {ours:.3g} | {theirs:.3g} | {theirs / ours:.2f} | {same} of {len(lines)} |", flush=True
        )


if __name__ == "__main__":
    main()
