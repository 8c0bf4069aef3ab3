"""A doubtful figure carries its warning wherever it goes, and a clean one carries none."""

import csv
import io
import json

from house import FLAGS, LAB, QUICK, counts, evaluate, spec, status, story, train, write


def test_clean_data_gives_no_warning(cli):
    assert train(cli, write(cli, "house.jsonl", range(60)))["warnings"] == []
    result = evaluate(cli, write(cli, "fresh.jsonl", range(100, 106)))
    assert (result["warnings"], result["seen_in_training"]) == ([], 0)
    assert "warning" not in cli.attempt("study", "run", spec(cli), *LAB).stderr
    assert status(cli)["warnings"] == []


def test_training_data_is_recognised_by_its_text_through_parents(cli):
    write(cli, "a.jsonl", range(10))
    write(cli, "dev.jsonl", [8, 9, 50])
    assert counts(train(cli, "a.jsonl", "--dev", "dev.jsonl", "--train-examples", 1)) == {"dev_seen_in_training": 2}
    train(cli, write(cli, "b.jsonl", range(20, 30)), "--dev", "dev.jsonl", "--from", "run", out="child")
    write(cli, "mixed.jsonl", [story(number, id=f"other-{number}") for number in (0, 1, 2, 20, 70, 71)])
    (cli.folder / "a.jsonl").unlink()
    assert evaluate(cli, "mixed.jsonl")["seen_in_training"] == 3
    result = evaluate(cli, "mixed.jsonl", run="child")
    assert (result["seen_in_training"], counts(result)) == (4, {"seen_in_training": 4})
    for command in ("evaluate", "predict", "errors"):
        assert "4 of 6 evaluated transcripts" in cli.attempt(command, "child", "--data", "mixed.jsonl").stderr


def test_a_leak_is_in_every_export_as_a_column(cli):
    write(cli, "own.jsonl", [story(number, split="dev" if number < 5 else "train") for number in range(20)])
    spec(cli, corpus="own.jsonl", test=write(cli, "test.jsonl", range(13, 23)), methods=["text", "auxiliary"])
    leak = "7 of 10 evaluated transcripts"
    assert counts(json.loads(cli.run("study", "plan", "spec.json", *LAB, "--json", "--no-trial"))) == {
        "seen_in_training": 7
    }
    assert leak in cli.run("study", "run", "spec.json", *LAB)
    for form in ("csv", "plotted"):
        rows = list(csv.DictReader(io.StringIO(cli.run("study", "export", "s", *LAB, "--format", form))))
        assert len(rows) == (2 if form == "csv" else 4) and all(leak in row["warnings"] for row in rows)
    assert counts(json.loads(cli.run("study", "export", "s", *LAB, "--json"))[0]) == {"seen_in_training": 7}
    for name, start in (("x.md", "**"), ("x.tex", "\\begin"), ("x.html", "<!doctype"), ("x.tsv", "study\tseries")):
        cli.run("study", "export", "s", *LAB, "-o", name)
        text = (cli.folder / name).read_text()
        assert text.startswith(start) and leak in text
    assert "seen in training (7)" in cli.run("study", "export", "s", *LAB, "--against", "text")
    assert ".tsv" in cli.error(2, "study", "export", "s", *LAB, "-o", "x.xlsx")


def test_splits_are_read_by_any_usual_name_and_never_lost(cli):
    names = ["Train"] * 6 + ["validation"] * 3 + ["TEST"] * 2
    write(cli, "named.jsonl", [story(number, split=name) for number, name in enumerate(names)])
    assert cli.json_lines("inspect", "named.jsonl", "--json")[0]["splits"] == {"dev": 3, "test": 2, "train": 6}
    assert train(cli, "named.jsonl")["dev"]["examples"] == 6
    assert evaluate(cli, "named.jsonl", "--split", "validation")["contexts"] == 9

    write(cli, "partly.jsonl", [story(number, split="train") for number in range(5)] + list(range(5, 12)))
    assert counts(train(cli, "partly.jsonl", out="partly")) == {"unused_transcripts": 7}
    write(cli, "test.jsonl", [story(number, split="test") for number in range(8)])
    assert counts(train(cli, "test.jsonl", out="test")) == {"trained_on_reserved_split": 8}


def test_equal_texts_stay_together_across_groups(cli):
    # Each group shares a text with the next one in its chain of three.
    chains = [
        (10 * chain + link + part, 10 * chain + link) for chain in range(12) for link in range(3) for part in (0, 1)
    ]
    write(cli, "twins.jsonl", [story(text, id=f"{text}-{group}", group=f"g{group}") for text, group in chains])
    splits = {}
    for one in cli.json_lines("convert", "twins.jsonl", "--draw-splits"):
        splits.setdefault(int(one["group"][1:]) // 10, set()).add(one["split"])
    assert all(len(names) == 1 for names in splits.values())
    assert set.union(*splits.values()) == {"train", "dev", "test"}


def test_cut_states_and_contexts_are_counted_everywhere(cli):
    def hotel(number, split):
        state = {"gold": [[f"room {room}", "light", "off"] for room in range(200)]}
        texts = [f"Hotel {number} is dark.", "It rains. " * 600, "It stops."]
        return {
            "split": split,
            "steps": [{"text": text, "states": state if not step else {}} for step, text in enumerate(texts)],
        }

    write(cli, "big.jsonl", [hotel(0, "train"), hotel(1, "train"), hotel(2, "dev"), hotel(3, "test")])
    audit = cli.json_lines("inspect", "big.jsonl", "--json")[0]
    assert audit["audit"]["overlong_states"]["count"] == 4 and len(audit["warnings"]) == 2
    found = counts(train(cli, "big.jsonl", "--max-steps", 1, method="auxiliary"))
    assert [found[f"cut_training_{what}"] for what in ("states", "contexts", "sentences")] == [2, 2, 2]
    predicted = cli.attempt("predict", "run", "--data", "big.jsonl", "--samples", 0)
    assert "1 of 2 evaluated contexts are too long" in predicted.stderr
    assert [json.loads(line).get("cut") for line in predicted.stdout.splitlines()] == [None, True]
    cli.run(
        "study", "run", spec(cli, corpus="big.jsonl", methods=["auxiliary"], settings=QUICK | {"max-steps": 1}), *LAB
    )
    assert {"cut_training_states": 2, "cut_states": 1, "cut_contexts": 1}.items() <= counts(status(cli)).items()


def test_states_that_never_end_are_counted_and_a_study_says_whose_they_are(cli):
    longer = {"max-steps": 150, "batch-size": 8, "tiny-width": 32}
    methods = [
        {"method": "upper-bound", "label": "Taught", "settings": longer},
        {"method": "upper-bound", "label": "Untaught"},
    ]
    cli.run("study", "run", spec(cli, methods=methods, metrics=["fact_f1"], replicates=2), *LAB)
    cut = [warning for warning in status(cli)["warnings"] if warning["kind"] == "cut_answers"]
    assert [warning["message"].split(":")[0] for warning in cut] == ["Untaught, seed 1", "Untaught, seed 2"]
    table = cli.run("study", "export", "s", *LAB, "--format", "markdown")
    assert table.count("did not end") == 1 and "1 more: cut answers" in table

    train(cli, "house.jsonl", method="upper-bound")
    fresh = write(cli, "fresh.jsonl", range(100, 106))
    written = [line["written"]["text"] for line in cli.json_lines("predict", "run", "--data", fresh, "--samples", 0)]
    # A whole state of the house has 60 letters, and the limit is 1,024 tokens.
    endless = sum(len(text) > 1000 for text in written)
    assert endless > 0
    assert counts(evaluate(cli, fresh, "--metrics", "fact_f1"))["cut_answers"] == endless


def test_skipped_test_records_are_counted(cli):
    write(cli, "test.jsonl", [*range(100, 105), {"steps": 3}, {"steps": [{}]}])
    cli.run("study", "run", spec(cli, test="test.jsonl"), *LAB, "--skip-bad")
    assert counts(status(cli)) == {"skipped_records": 2}


def test_few_transcripts_give_no_interval_and_a_poor_score_is_flagged(cli):
    train(cli, write(cli, "house.jsonl", range(30)), method="multitask")
    result = evaluate(cli, write(cli, "four.jsonl", range(100, 104)), "--metrics", "perplexity,entity_accuracy")
    assert (result["metrics"]["perplexity"]["low"], result["metrics"]["perplexity"]["high"]) == (None, None)
    assert counts(result) == {"below_baseline": 1, "no_interval": 2, "cut_answers": 12}
    assert json.loads(cli.run("errors", "run", "--data", "house.jsonl", "--split", "held-out"))["contexts"] == 9


def test_an_option_without_effect_is_reported(cli):
    write(cli, "house.jsonl", range(60))
    result = cli.attempt("train", "--train", "house.jsonl", "--method", "text", "--out", "run", *FLAGS, "--rounds", 2)
    assert "no effect on this text run: rounds" in result.stderr
    text = cli.run("study", "run", spec(cli, vary={"annotations": [4, 8]}), *LAB)
    assert text.count("  text") == 1 and "a reference" in text
    assert counts(status(cli)) == {"ignored_settings": 1}


def test_spread_annotations_come_from_many_transcripts(cli):
    write(cli, "house.jsonl", range(12))
    write(cli, "dev.jsonl", [50])
    left = {}
    for option in ("--no-spread-annotations", "--spread-annotations"):
        options = ["--dev", "dev.jsonl", "--annotations", 12, "--rounds", 1, "--candidates", 1, option]
        train(cli, "house.jsonl", *options, method="latent", out=option[2:])
        imputed = json.loads((cli.folder / option[2:] / "rounds/1.json").read_text())["states"]
        left[option] = {state["transcript"] for state in imputed}
    assert [len(transcripts) for transcripts in left.values()] == [8, 12]


def test_the_judge_flags_a_sentence_with_several_readings(cli):
    beakers = [[f"beaker {index + 1}", "contents", "red" if index < 4 else "empty"] for index in range(7)]
    steps = [{"text": "", "states": {"gold": beakers}}]
    write(cli, "bench.jsonl", [{"id": "b", "domain": "alchemy", "steps": steps}])
    sentences = ["drain the remaining beaker", "drain the first beaker", "it is raining"]
    lines = [{"transcript": "b", "step": 0, "sentence": sentence} for sentence in sentences]
    verdicts = cli.json_lines("judge", "--data", "bench.jsonl", "-", lines=lines)
    assert [(line["verdict"], line.get("ambiguous")) for line in verdicts] == [
        ("coherent", True),
        ("coherent", None),
        ("unreadable", None),
    ]
