#include "../training/small_runs.h"

#include "answers/trained/trained_predictor.h"
#include "evaluation/evaluate.h"
#include "support/files.h"
#include "training/run_history.h"

#include <cmath>

using namespace statelens;
using namespace statelens::testing;

namespace {

/// A run that has learned its data by heart, which shows whether read-outs ask in the format that was taught.
TrainedPredictor memorised(const SmallRuns& runs, const std::string& method, const std::string& order,
                           double stateWeight) {
    TrainingRequest request = runs.request("run", method, 900);
    request.dev = request.train;
    request.settings.augment = false;
    request.settings.learningRate = 4e-3;
    request.settings.evalEvery = 900;
    request.settings.stateOrder = order;
    request.settings.stateWeight = stateWeight;
    train(request, {}, {});
    return {RunFolder(request.out), {"cpu"}};
}

} // namespace

class PredictorTest : public QObject {
    Q_OBJECT

private slots:
    void readOutsMatchWhatWasTaught_data() {
        QTest::addColumn<QString>("method");
        QTest::addColumn<QString>("order");
        QTest::newRow("second decoder") << "auxiliary"
                                        << "fixed";
        QTest::newRow("markers, shuffled") << "multitask"
                                           << "shuffled";
        QTest::newRow("state first") << "ras"
                                     << "fixed";
    }

    void readOutsMatchWhatWasTaught() {
        QFETCH(QString, method);
        QFETCH(QString, order);
        const SmallRuns runs(1);
        const TrainedPredictor predictor =
            memorised(runs, method.toStdString(), order.toStdString(), method == "ras" ? 1 : 0.8);
        const Corpus corpus = readCorpus(runs / "train");
        const Evaluation evaluation = evaluate(predictor, corpus, {}, {});
        QCOMPARE(evaluation.find("world_accuracy")->value, 1.0);
        QVERIFY(evaluation.find("fact_f1")->value > 0.8);
        QVERIFY(evaluation.find("coherence")->value > 0.8);
        QCOMPARE(evaluation.find("perplexity")->note.empty(), method != "ras");

        const std::vector<Example> first{{0, 1}};
        double total = 0;
        const auto predictions = predictor.states(corpus, first, {.alternatives = 210}, {});
        for (const StateAlternative& alternative : predictions.front().value().entities.back().alternatives) {
            total += alternative.probability.value();
        }
        QVERIFY(total > 0.9 && total < 1.0001);
    }

    void perplexityIsTheTrainersDevLoss() {
        const SmallRuns runs;
        TrainingRequest request = runs.request("run", "multitask", 10);
        train(request, {}, {});
        RunHistory history(RunFolder(request.out).events());
        history.update();
        const Evaluation evaluation =
            evaluate(TrainedPredictor(RunFolder(request.out), {"cpu"}), readCorpus(request.dev), {{"perplexity"}}, {});
        QVERIFY(std::abs(std::log(evaluation.metrics.at(0).value) - history.devCurves().at("text").back().loss) < 1e-4);
    }

    void aGenericCorpusGetsWhatNeedsNoSimulator() {
        const SmallRuns runs;
        const auto stepOf = [](const std::string& text, const std::string& place) {
            return Step{text, {{goldLayer, State{{"key", "location", place}, {"door", "state", "shut"}}}}};
        };
        const Corpus corpus{
            .transcripts = {
                {.id = "key",
                 .steps = {stepOf("A key is in a chest.", "chest"), stepOf("Ann takes it.", "Ann"), {"She leaves."}}}}};
        runs.write("train", toNativeText(corpus.transcripts));
        const TrainedPredictor predictor = memorised(runs, "multitask", "fixed", 0.5);
        const Evaluation evaluation = evaluate(predictor, corpus, {}, {});
        QCOMPARE(evaluation.find("world_accuracy")->value, 1.0);
        QCOMPARE(evaluation.find("entity_accuracy")->baseline, 0.75);
        QCOMPARE(evaluation.find("contrastive_accuracy")->value, 1.0);
        QVERIFY(evaluation.find("coherence") == nullptr);
        VERIFY_CONTAINS(errorOf([&] { evaluate(predictor, corpus, {{"coherence"}}, {}); }), "no simulator");
        VERIFY_CONTAINS(errorOf([&] { evaluate(predictor, readCorpus(runs / "dev"), {}, {}); }), "these are alchemy");
    }
};

QTEST_GUILESS_MAIN(PredictorTest)
#include "predictor_test.moc"
