#include "answers/trained/trained_predictor.h"
#include "corpus/splits.h"
#include "evaluation/evaluate.h"
#include "helpers/test_support.h"
#include "training/training_texts.h"

using namespace statelens;
using namespace statelens::testing;

namespace {

/// Dogs whose attribute holds "of". Each text is there twice, in two groups.
Corpus dogs() {
    Corpus corpus;
    for (int index = 0; index < 40; ++index) {
        const State state{{"dog", "number of legs", "4"}};
        corpus.transcripts.push_back({.id = concat(index),
                                      .split = "Training",
                                      .steps = {{concat("Dog ", index / 2, " stands."), {{goldLayer, state}}}},
                                      .group = concat("group ", index)});
    }
    return corpus;
}

TrainingRequest requestIn(const ScratchFolder& folder, const std::string& name, Edition edition) {
    TrainingSettings settings = defaultSettings("upper-bound", tinyModel);
    settings.maxSteps = 120;
    settings.batchSize = 4;
    settings.tinyWidth = 32;
    settings.device = "cpu";
    const auto file = folder.write("dogs.jsonl", toNativeText(dogs().transcripts));
    return {file, file, folder / name, settings, {.edition = edition}};
}

} // namespace

class FirstEditionTest : public QObject {
    Q_OBJECT

private slots:
    void aRunIsReadWithTheWordingThatItLearned() {
        const ScratchFolder folder;
        const Corpus corpus = dogs();
        for (const Edition edition : {Edition::First, Edition::Second}) {
            const TrainingRequest request = requestIn(folder, concat(static_cast<int>(edition)), edition);
            train(request, {}, {});
            const TrainedPredictor predictor(RunFolder(request.out), {"cpu"});
            const Example first;
            QCOMPARE(bestState(predictor.states(corpus, {&first, 1}, {}, {}).at(0).value().entities),
                     *corpus.transcripts[0].steps[0].state(goldLayer));
            const Evaluation evaluation = evaluate(predictor, corpus, {.metrics = {"world_accuracy", "fact_f1"}}, {});
            QCOMPARE(evaluation.metrics.at(0).value, 1.0);
            QCOMPARE(evaluation.metrics.at(1).baseline, 1.0);
        }
    }

    void aRunKeepsItsSplitAndItsTextsAreRecovered() {
        const ScratchFolder folder;
        TrainingRequest request = requestIn(folder, "run", Edition::First);
        request.settings.maxSteps = 1;
        const RunRecord first = train(request, {}, {});
        // The first edition let equal texts fall on both sides.
        QCOMPARE(first.warnings.at(0).kind, "dev_seen_in_training");
        request.reading.edition = currentEdition;
        QCOMPARE(train(request, {}, {}).train.fingerprint, first.train.fingerprint);

        const RunFolder run(request.out);
        const TextHashes stored = trainingTextsOf(run, {}).hashes;
        std::filesystem::remove(run.trainingTexts());
        QCOMPARE(trainingTextsOf(run, {}).hashes, stored);
        std::filesystem::remove(request.train);
        const Evaluation evaluation =
            evaluate(TrainedPredictor(run, {"cpu"}), {.transcripts = {dogs().transcripts[0]}}, {}, {});
        QVERIFY(!evaluation.seenInTraining);
        QCOMPARE(evaluation.warnings.at(0).kind, "unknown_training_data");
    }
};

QTEST_GUILESS_MAIN(FirstEditionTest)
#include "first_edition_test.moc"
