import json
import os
from pathlib import Path

import pytest

PUBLIC = os.environ.get("STATELENS_PUBLIC_DATA")
STATES = {"entity_accuracy", "world_accuracy", "fact_f1"}
TEXT = {"perplexity", "contrastive_accuracy"}
JUDGED = {"coherence", "recall", "valid_next_sentence"}


def train_and_evaluate(cli, data, method):
    """Evaluates on the first few transcripts, since an untrained model writes on to its limit."""
    options = f"--model tiny --method {method} --out run --max-steps 3 --batch-size 4 --dev-examples 8"
    cli.run("train", "--train", data, "--dev", data, *options.split())
    few = cli.run("convert", data).splitlines()[:2]
    (cli.folder / "few.jsonl").write_text("\n".join(few))
    return json.loads(cli.run("evaluate", "run", "--data", "few.jsonl", "--json", "--samples", 1))["metrics"]


@pytest.mark.skipif(not PUBLIC, reason="STATELENS_PUBLIC_DATA is not set")
@pytest.mark.parametrize(
    "path, metrics",
    [
        ("scone/alchemy-train-orig-excerpt.tsv", STATES),
        ("scone/scene-dev.tsv", STATES | TEXT),
        ("scone/tangrams-dev.tsv", STATES | TEXT),
        ("trip/www.json", STATES | TEXT),
        ("trip/www_2s_new.json", STATES | TEXT),
        ("recipes", STATES | TEXT),
        ("openpi/v1", STATES | TEXT),
        ("propara", STATES | TEXT),
        ("textworld/console-log.txt", TEXT | JUDGED),
    ],
)
def test_public_data_trains_and_evaluates(cli, path, metrics):
    measured = train_and_evaluate(cli, Path(PUBLIC) / path, "multitask" if metrics >= STATES else "text")
    assert measured.keys() >= metrics


def test_textworld_trains_and_evaluates_without_python(cli):
    sample = cli.run("generate", "textworld", "--sample", PATH="/nowhere").splitlines()
    (cli.folder / "games").write_text("\n".join(line for line in sample[:40] if '"split":"train"' in line))
    metrics = train_and_evaluate(cli, "games", "auxiliary")
    assert metrics.keys() >= STATES | TEXT | JUDGED
    assert metrics["coherence"]["parts"]["commands"]["n"] == metrics["coherence"]["parts"]["responses"]["n"]
    assert json.loads((cli.folder / "run/run.json").read_text())["settings"]["layer"] == "current"


def test_the_samples_plays_can_be_cut_short(cli):
    whole = cli.json_lines("generate", "textworld", "--sample")
    short = cli.json_lines("generate", "textworld", "--sample", "--commands", "2")
    assert max(sum(step["text"].startswith("> ") for step in play["steps"]) for play in short) == 2
    assert short == [play | {"steps": play["steps"][:5]} for play in whole]


def test_a_table_with_its_own_names_and_a_bad_row(cli):
    rows = [f"s{story},{step},Box {story} moves {step}.,box,place,p{step}" for story in range(20) for step in range(3)]
    (cli.folder / "t.csv").write_text("\n".join(["story,n,sentence,entity,attribute,value", "s0,x,Odd.", *rows]))
    columns = ["--columns", "transcript=story,step=n,text=sentence"]
    assert "--columns" in cli.error(1, "inspect", "t.csv")
    assert "t.csv, line 2" in cli.error(1, "inspect", "t.csv", *columns)
    reading = [*columns, "--skip-bad"]
    cli.run(*"train --train t.csv --method upper-bound --out run --max-steps 2".split(), *reading)
    held_out = cli.json_lines("predict", "run", "--data", "t.csv", "--split", "held-out", *reading)
    assert len({line["transcript"] for line in held_out}) == 2
    splits = [line["split"] for line in cli.json_lines("convert", "t.csv", "--draw-splits", *reading)]
    assert [splits.count(name) for name in ("train", "dev", "test")] == [16, 2, 2]
