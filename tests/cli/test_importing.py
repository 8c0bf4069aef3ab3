"""Answers from elsewhere, and any two runs compared."""

import json
import statistics

import house
import pytest
from house import counts

HEADER = "transcript,step,entity,attribute,value"
DAYS = range(8)
# The 97.5% point of Student's t with 7 degrees of freedom.
T_OF_EIGHT = 2.364624


def gold_rows():
    return [
        [f"day-{day}", step, *fact]
        for day in DAYS
        for step, content in enumerate(house.story(day)["steps"])
        for fact in content["states"]["gold"]
    ]


def import_rows(cli, rows, *options, out="run", header=HEADER):
    house.write(cli, "test.jsonl", DAYS)
    (cli.folder / "answers.csv").write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))
    cli.run("import", "answers.csv", "--data", "test.jsonl", "--out", out, *options)
    return json.loads((cli.folder / out / "run.json").read_text())


def measure(cli, run="run", *options, data="test.jsonl"):
    return json.loads(cli.run("evaluate", run, "--data", data, "--json", *options))


def accuracy(cli, *arguments):
    metric = measure(cli, *arguments)["metrics"]["entity_accuracy"]
    return metric["value"], metric["n"], metric["matching"]


@pytest.mark.parametrize("kind", ["alchemy", "own", "prompted"])
def test_a_runs_own_predictions_give_its_figures(cli, alchemy, kind):
    run, data, train = alchemy / "run", alchemy / "dev.jsonl", alchemy / "train.jsonl"
    if kind != "alchemy":
        run, data, train = "run", house.write(cli, "test.jsonl", DAYS), house.write(cli, "train.jsonl", range(10, 50))
        shape = ["--model", "tiny-causal", "--tiny-width", 32, "--max-steps", 90, "--batch-size", 8]
        cli.run("train", "--train", train, "--method", "multitask", "--out", "run", *shape)
    if kind == "prompted":
        run = "prompted"
        cli.run("train", "--train", train, "--method", "prompt", "--model", "run", "--out", run, "--shots", 1)
    (cli.folder / "lines.jsonl").write_text(cli.run("predict", run, "--data", data))
    cli.run("import", "lines.jsonl", "--data", data, "--train", train, "--out", "imported")
    own, imported = (measure(cli, one, data=data) for one in (run, "imported"))
    assert {"entity_accuracy", "world_accuracy", "fact_f1"} <= set(imported["metrics"])
    assert ("coherence" in imported["metrics"]) == (kind == "alchemy")
    assert set(own["metrics"]) - set(imported["metrics"]) == set(imported["not_measured"])
    for name, metric in imported["metrics"].items():
        for field in ("value", "low", "high", "n", "matching"):
            assert metric.get(field) == own["metrics"][name].get(field), (name, field)


def test_a_trained_run_gives_probabilities_and_alternatives_on_own_data(cli):
    house.write(cli, "train.jsonl", range(10, 50))
    shape = ["--tiny-width", 32, "--max-steps", 120, "--batch-size", 8]
    cli.run("train", "--train", "train.jsonl", "--method", "multitask", "--out", "states", *shape)
    story = house.story(0)
    story["steps"][0]["states"]["gold"][0][2] = "a room that only the gold state knows"
    entities = cli.json_lines(
        "predict", "states", "--data", house.write(cli, "test.jsonl", [story]), "--alternatives", 9, "--samples", 0
    )[0]["state"]
    ball = entities["ball"]["alternatives"]
    assert {one["facts"][0][2] for one in ball} == {"hall", "loft", "yard", "shed"}
    assert 0.5 < sum(one["probability"] for one in ball) <= 1.0001


def test_a_table_is_matched_loosely_unless_told_otherwise(cli):
    rows = [
        [*place, f"The {thing.title()}", "Place", f"the  {room.upper()}."] for *place, thing, _, room in gold_rows()
    ]
    assert counts(import_rows(cli, rows)) == {}
    assert accuracy(cli) == (1, 48, "loose")
    assert accuracy(cli, "run", "--matching", "exact") == (0, 48, "exact")


def test_what_matches_nothing_and_what_has_no_answer_are_counted(cli):
    rows = gold_rows()[4:] + [["day-99", 0, "ball", "place", "hall"], ["day-1", 7, "ball", "place", "hall"]]
    assert counts(import_rows(cli, rows)) == {"unmatched_answers": 2, "unanswered_steps": 2}
    assert accuracy(cli) == (1, 44, "loose")
    assert counts(measure(cli)) == {"unmatched_answers": 2, "unanswered_steps": 2}


def test_steps_that_count_from_one_are_noticed(cli):
    rows = [[transcript, step + 1, *fact] for transcript, step, *fact in gold_rows()]
    assert counts(import_rows(cli, rows)) == {"steps_from_one": 24}
    assert accuracy(cli) == (1, 48, "loose")
    assert counts(import_rows(cli, rows, "--first-step", 1, out="told")) == {}


def test_imported_sentences_are_judged(cli, alchemy):
    rows = ["transcript,step,sentence"]
    for transcript in cli.json_lines("convert", alchemy / "dev.jsonl"):
        rows += [f'{transcript["id"]},1,"{text}"' for text in (transcript["steps"][2]["text"], "the moon is blue")]
    (cli.folder / "sentences.csv").write_text("\n".join(rows))
    cli.run("import", "sentences.csv", "--data", alchemy / "dev.jsonl", "--out", "run")
    evaluation = measure(cli, data=alchemy / "dev.jsonl")
    assert evaluation["metrics"]["coherence"]["value"] == 0.5
    assert "hold no states" in evaluation["not_measured"]["entity_accuracy"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("transcript,step,thing\nday-0,0,ball", 'no column is called "entity"'),
        (HEADER + "\nday-0,first,ball,place,hall", "answers, line 2"),
        (HEADER + "\nnight-0,0,ball,place,hall", 'no transcript "night-0"'),
        ('{"transcript": "day-0", "step": 0, "state": []}\n' * 2, "also answered"),
    ],
)
def test_bad_answers_are_refused_with_their_cause(cli, content, cause):
    (cli.folder / "answers").write_text(content)
    refusal = cli.attempt("import", "answers", "--data", house.write(cli, "test.jsonl", DAYS), "--out", "run")
    assert refusal.returncode != 0 and cause in refusal.stderr
    assert not (cli.folder / "run").exists()


def test_two_runs_are_compared_on_the_contexts_that_both_answer(cli):
    def is_spoiled(row):
        return row[2] == "mug" and row[4] in ("hall", "loft")

    import_rows(cli, gold_rows(), out="a")
    shared = [row for row in gold_rows() if row[1] > 0]
    spoiled = [[*row[:4], "moon"] if is_spoiled(row) else row for row in shared]
    assert "unclear_step_numbers" in counts(import_rows(cli, spoiled, out="b"))
    compared = json.loads(cli.run("compare-runs", "a", "b", "--data", "test.jsonl", "--json"))

    differences = [-statistics.mean(is_spoiled(row) for row in shared if row[0] == f"day-{day}") for day in DAYS]
    mean, half = statistics.mean(differences), T_OF_EIGHT * statistics.stdev(differences) / len(DAYS) ** 0.5
    paired = next(row for row in compared["metrics"] if row["metric"] == "entity_accuracy")
    assert [paired[field] for field in ("a", "b", "n")] == pytest.approx([1, 1 + mean, 32])
    assert [paired[field] for field in ("difference", "low", "high")] == pytest.approx([mean, mean - half, mean + half])
    assert counts(compared)["unpaired_contexts"] == 8
    assert [(row["attribute"], row["difference"]) for row in compared["by_attribute"]] == [
        ("place", pytest.approx(mean))
    ]
    assert sum(row["n"] * row["difference"] for row in compared["by_changes"]) == pytest.approx(32 * mean)
    parting = {(one["transcript"], one["step"], one["entity"]) for one in compared["examples"]}
    assert parting == {tuple(row[:3]) for row in shared if is_spoiled(row)}
    assert "moon" in cli.run("compare-runs", "a", "b", "--data", "test.jsonl")


def test_runs_that_are_matched_in_two_ways_say_so(cli):
    import_rows(cli, gold_rows(), out="a")
    import_rows(cli, gold_rows(), "--matching", "exact", out="b")
    arguments = ["compare-runs", "a", "b", "--data", "test.jsonl", "--json"]
    assert "unequal_matching" in counts(json.loads(cli.run(*arguments)))
    assert "unequal_matching" not in counts(json.loads(cli.run(*arguments, "--matching", "loose")))


def test_a_studys_difference_is_on_the_contexts_that_both_series_answer(cli):
    house.write(cli, "house.jsonl", [house.story(day, split="test" if day in DAYS else "train") for day in range(30)])
    rows = [row if row[1] < 2 else [*row[:4], "moon"] for row in gold_rows()]
    methods = []
    for name, kept in (("full", rows), ("early", [row for row in rows if row[1] < 2])):
        (cli.folder / name).write_text("\n".join([HEADER, *(",".join(map(str, row)) for row in kept)]))
        methods.append({"method": "imported", "label": name, "answers": name})
    cli.run("study", "run", house.spec(cli, methods=methods, metrics=["entity_accuracy"]), *house.LAB)
    difference = cli.run("study", "export", "s", "--against", "full", *house.LAB).splitlines()[-1]
    assert "0.0%" in difference and "33.3%" not in difference and "unpaired contexts (8)" in difference


def test_answers_are_numbered_as_their_transcripts_table_is(cli):
    lines = ["transcript,step,text,entity,attribute,value"]
    for transcript, step, *fact in gold_rows():
        text = house.story(int(transcript[4:]))["steps"][step]["text"]
        lines.append(",".join([transcript, str(step + 1), text, *fact]))
    (cli.folder / "test.csv").write_text("\n".join(lines))
    answers = [",".join([name, str(step + 1), *fact]) for name, step, *fact in gold_rows() if step < 2]
    (cli.folder / "answers.csv").write_text("\n".join([HEADER, *answers]))
    cli.run("import", "answers.csv", "--data", "test.csv", "--out", "run")
    assert measure(cli, data="test.csv")["metrics"]["entity_accuracy"]["value"] == 1


def test_less_likely_values_are_alternatives(cli):
    rows = [[*row, "85%"] for row in gold_rows()] + [[*row[:4], "moon", 0.15] for row in gold_rows()]
    assert counts(import_rows(cli, rows, header=HEADER + ",probability")) == {"rival_values": 48}
    assert accuracy(cli) == (1, 48, "loose")
    ball = cli.json_lines("predict", "run", "--data", "test.jsonl")[0]["state"]["ball"]
    assert [one["probability"] for one in ball["alternatives"]] == pytest.approx([0.85, 0.15])


def test_a_data_frames_records_are_a_table(cli):
    records = [json.dumps(dict(zip(HEADER.split(","), row, strict=True))) for row in gold_rows()]
    import_rows(cli, [[record] for record in records[1:]], header=records[0])
    assert accuracy(cli) == (1, 48, "loose")


def test_facts_that_cannot_be_read_are_counted(cli):
    rows = [[*row[:4], ""] if row[:3] == ["day-1", 0, "mug"] else row for row in gold_rows()]
    rows.append(["day-2", 0, "mug", "colour", "red"])
    assert counts(import_rows(cli, rows)) == {"unreadable_rows": 1}
    assert counts(measure(cli)) == {"unreadable_rows": 1, "unreadable_phrases": 1, "unknown_attributes": 1}


def test_predictions_about_other_transcripts_of_the_same_ids_are_not_taken(cli):
    import_rows(cli, gold_rows())
    (cli.folder / "lines.jsonl").write_text(cli.run("predict", "run", "--data", "test.jsonl"))
    house.write(cli, "other.jsonl", [house.story(day + 50, id=f"day-{day}") for day in DAYS])
    cli.run("import", "lines.jsonl", "--data", "other.jsonl", "--out", "other")
    assert counts(json.loads((cli.folder / "other/run.json").read_text()))["unmatched_answers"] >= len(DAYS)


def test_a_transcript_does_not_borrow_its_twins_answers(cli):
    import_rows(cli, gold_rows())
    house.write(cli, "test.jsonl", [*DAYS, house.story(0, id="twin")])
    assert accuracy(cli) == (1, 48, "loose")
