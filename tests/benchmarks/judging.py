"""Times the judge in a blocks world of 100 objects, as the whole command with its reading and writing."""

import argparse
import json
import random
import shutil
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent.parent
BLOCKS = [f"b{number}" for number in range(100)]
SENTENCES = 50_000


def write_world(folder: Path) -> None:
    shutil.copytree(ROOT / "resources/worlds/blocks", folder, ignore=shutil.ignore_patterns("problems"))
    facts = " ".join(f"(on-table {block}) (free {block})" for block in BLOCKS)
    (folder / "many.pddl").write_text(f"(define (problem many) (:objects {' '.join(BLOCKS)} - block) (:init {facts}))")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    cli = parser.parse_args().build / "bin/statelens-cli"
    draw = random.Random(1)
    print("| Sentences | Coherent | A second |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        world, data, asked, answered = (Path(scratch) / name for name in ("world", "data", "asked", "answered"))
        write_world(world)
        shape = ["--count", "20", "--length", "25", "--scramble", "300"]
        subprocess.run([cli, "generate", world, *shape, "-o", data], check=True)
        transcripts = [json.loads(line) for line in data.read_text().splitlines()]
        contexts = [(one["id"], step, one["steps"][step + 1]["text"]) for one in transcripts for step in range(25)]
        ordered = [context for context in contexts for _ in range(SENTENCES // len(contexts))]
        guessed = [(name, step, "put the {} on the {}".format(*draw.sample(BLOCKS, 2))) for name, step, _ in ordered]
        kinds = {
            "Random, 100 for each context": guessed,
            "True, 100 for each context": ordered,
            "True, each in another context than the last": draw.sample(ordered, len(ordered)),
        }
        for kind, lines in kinds.items():
            keys = ("transcript", "step", "sentence")
            asked.write_text("".join(json.dumps(dict(zip(keys, line, strict=True))) + "\n" for line in lines))
            start = time.perf_counter()
            with answered.open("w") as output:
                subprocess.run([cli, "judge", "--data", data, asked], check=True, stdout=output)
            seconds = time.perf_counter() - start
            verdicts = Counter(json.loads(line)["verdict"] for line in answered.open())
            print(f"| {kind} | {verdicts['coherent'] / len(lines):.0%} | {len(lines) / seconds:,.0f} |", flush=True)


if __name__ == "__main__":
    main()
