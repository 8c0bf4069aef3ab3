"""Times a residual sweep on GPT-2 against hooks in Transformers and TransformerLens, with each one's peak memory."""

import argparse
import importlib
import importlib.util
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
MODEL = "openai-community/gpt2"
NAMES = [("John", "Mary"), ("Tom", "James"), ("Dan", "Sid"), ("Martin", "Amy")]
BOXES = (
    "Box A has the {} and box B has the pen. Move the pen from box B to box C. Put the map into box B. Box A has the"
)
Line = dict[str, str]


def lines_of(workload: str) -> list[Line]:
    """Only the tokens from the first difference on are computed again, so one workload differs late and one early."""
    if workload == "late":
        story = "<|endoftext|>When {} and {} went to the shops, {} gave the bag to"
        return [
            {"clean": story.format(*names, giver), "corrupted": story.format(*names, taker)}
            | {"answer": " " + taker, "foil": " " + giver}
            for names in NAMES
            for giver, taker in (names, names[::-1])
        ]
    return [
        {"clean": BOXES.format(thing), "corrupted": BOXES.format(other), "answer": " " + thing, "foil": " " + other}
        for thing, other in [("key", "cup"), ("book", "hat")]
    ]


def sweep_in_python(peer: str, lines: list[Line]) -> dict[str, Any]:
    """A whole pass for each cell, with all lines in one batch. Loading is not timed."""
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    torch.set_grad_enabled(False)
    tokenizer: Any = AutoTokenizer.from_pretrained(MODEL)
    clean, corrupted, answers, foils = (
        torch.tensor([tokenizer(line[field]).input_ids for line in lines])
        for field in ("clean", "corrupted", "answer", "foil")
    )

    def difference(logits: Any) -> Any:
        return (logits[:, -1].gather(1, answers) - logits[:, -1].gather(1, foils)).mean()

    if peer == "TransformerLens":
        lens = importlib.import_module("transformer_lens")
        hooked = lens.TransformerBridge.boot_transformers(MODEL, device="cpu")
        start = time.perf_counter()
        names = [f"blocks.{layer}.hook_resid_pre" for layer in range(hooked.cfg.n_layers)]
        logits, cache = hooked.run_with_cache(clean, names_filter=names)
        high, low = difference(logits), difference(hooked(corrupted))
        patching = importlib.import_module("transformer_lens.patching")
        patched = patching.get_act_patch_resid_pre(hooked, corrupted, cache, difference)
        return {"effects": ((patched - low) / (high - low)).tolist(), "seconds": time.perf_counter() - start}

    network: Any = AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32)
    start = time.perf_counter()
    passed = network(clean, output_hidden_states=True, logits_to_keep=1, use_cache=False)
    high, low = difference(passed.logits), difference(network(corrupted, logits_to_keep=1, use_cache=False).logits)

    def patching_hook(stream: Any, position: int) -> Callable[[Any, Any], Any]:
        def hook(_: Any, inputs: Any) -> Any:
            changed = inputs[0].clone()
            changed[:, position] = stream[:, position]
            return (changed, *inputs[1:])

        return hook

    effects: list[list[float]] = []
    for layer, stream in zip(network.transformer.h, passed.hidden_states, strict=False):
        effects.append([])
        for position in range(clean.shape[1]):
            with layer.register_forward_pre_hook(patching_hook(stream, position)):
                patched = difference(network(corrupted, logits_to_keep=1, use_cache=False).logits)
            effects[-1].append(((patched - low) / (high - low)).item())
    return {"effects": effects, "seconds": time.perf_counter() - start}


def measure(command: list[Any]) -> tuple[list[list[float]], float, float]:
    """The effects, the seconds and the peak megabytes of a process."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        assert process.stdout
        result = json.loads(process.stdout.read().splitlines()[-1])
        usage = os.wait4(process.pid, 0)[2]
    return result["effects"], result.get("seconds", time.perf_counter() - start), usage.ru_maxrss * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=HERE.parent.parent / "build")
    parser.add_argument("--peer", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.peer:
        print(json.dumps(sweep_in_python(options.peer[0], lines_of(options.peer[1]))))
        return
    peers = ["hooks"] + (["TransformerLens"] if importlib.util.find_spec("transformer_lens") else [])
    print(
        "| Workload | Program | Seconds | Against StateLens | Peak MB | Largest difference |\n|---|---|---|---|---|---|"
    )
    for workload in ("late", "early"):
        with tempfile.NamedTemporaryFile("w") as file:
            file.write("".join(json.dumps(line) + "\n" for line in lines_of(workload)))
            file.flush()
            cli = options.build / "bin/statelens-cli"
            ours, seconds, megabytes = measure([cli, "patch", "--model", MODEL, file.name, "--device", "cpu"])
        print(f"| {workload} | StateLens, whole command | {seconds:.3g} | | {megabytes:.0f} | |", flush=True)
        for peer in peers:
            theirs, taken, megabytes = measure([sys.executable, __file__, "--peer", peer, workload])
            rows = zip(ours, theirs, strict=True)
            worst = max(abs(one - other) for row in rows for one, other in zip(*row, strict=True))
            print(
                f"| {workload} | {peer} | {taken:.3g} | {taken / seconds:.1f}× | {megabytes:.0f} | {worst:.0e} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
