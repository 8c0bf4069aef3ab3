"""Learning from the judge's verdicts on a model's own samples."""

import json

import pytest


def dev_curve(run, term):
    events = map(json.loads, (run / "events.jsonl").read_text().splitlines())
    return {event["step"]: event["losses"][term] for event in events if event["event"] == "dev"}


def coherence_of(cli, run, data):
    result = json.loads(cli.run("evaluate", run, "--data", data, "--metrics", "coherence", "--json"))
    return result["metrics"]["coherence"]["value"]


def test_judged_samples_raise_coherence_beyond_as_many_plain_steps(cli, alchemy):
    cli.run("generate", "alchemy", "--count", 40, "--seed", 5, "-o", "fresh.jsonl")
    train = ["train", "--train", alchemy / "train.jsonl", "--dev", "fresh.jsonl", "--from", alchemy / "run"]
    train += "--method text --recipe coherent --max-steps 40 --eval-every 10 --select-by coherence".split()
    cli.run(*train, "--judged-weight", 3, "--out", "judged")
    cli.run(*train, "--judged-samples", 0, "--out", "plain")
    judged, plain = (coherence_of(cli, run, "fresh.jsonl") for run in ("judged", "plain"))
    assert judged > plain + 0.1

    for name, coherence in (("judged", judged), ("plain", plain)):
        curve = dev_curve(cli.folder / name, "incoherence")
        assert json.loads((cli.folder / name / "run.json").read_text())["best_step"] == min(curve, key=curve.get)
        # Training and evaluate draw 800 samples each, and not the same ones.
        assert 1 - min(curve.values()) == pytest.approx(coherence, abs=0.08)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--method text --judged-samples 1", "at least 2"),
        ("--method auxiliary --judged-samples 2 --annotations 5", "knows the true states"),
        ("--method ras --state-weight 1 --select-by coherence", "no plain sentence"),
        ("--method probe --recipe coherent", "methods that write the next sentence"),
    ],
)
def test_settings_that_would_mislead_are_refused(cli, alchemy, options, cause):
    assert cause in cli.error(2, "train", "--train", alchemy / "dev.jsonl", "--out", "run", *options.split())


def test_data_without_a_judge_is_refused_before_training(cli):
    stories = [{"steps": [{"text": f"Story {number} begins."}, {"text": "It ends."}]} for number in range(12)]
    (cli.folder / "stories.jsonl").write_text("".join(json.dumps(story) + "\n" for story in stories))
    message = cli.error(1, "train", "--train", "stories.jsonl", *"--method text --recipe coherent --out run".split())
    assert "judged-samples needs a judge" in message and not (cli.folder / "run").exists()
    spec = {"corpus": "stories.jsonl", "methods": ["text"], "settings": {"select-by": "coherence"}}
    (cli.folder / "spec.json").write_text(json.dumps(spec))
    assert "select-by coherence needs a judge" in cli.error(2, "study", "plan", "spec.json", "--workspace", "lab")


def test_a_series_goes_on_from_the_one_that_it_names(cli, alchemy):
    study = ["coherence", "--scale", "check", "--replicates", 2, "--data", alchemy / "train.jsonl"]
    cli.run("study", "run", *study, "--workspace", "lab")
    rows = json.loads(cli.run("study", "export", "coherence", "--workspace", "lab", "--json"))
    stages = {(row["series"], row["seed"]): row["stage"] for row in rows}
    for seed in (1, 2):
        record = json.loads((cli.folder / "lab/stages" / stages["Judged", seed] / "run/run.json").read_text())
        assert stages["Multitask", seed] in record["settings"]["model"] and record["settings"]["judged-samples"] == 4
        assert stages["Judged, checked", seed] == stages["Judged", seed]

    spec = {"methods": [{"method": "text", "after": "auxiliary"}, "auxiliary"]}
    (cli.folder / "spec.json").write_text(json.dumps(spec))
    plan = ["study", "plan", "spec.json", "--data", alchemy / "train.jsonl", "--workspace", "lab"]
    assert "no earlier method" in cli.error(1, *plan)
