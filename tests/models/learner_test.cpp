#include "models/memory_limit.h"
#include "small_models.h"

#include <cmath>

using namespace statelens;
using namespace statelens::testing;

namespace {

std::vector<TrainingExample> drawBatch() {
    const auto targets = drawSequences(32, 12, 2);
    std::vector<TrainingExample> batch;
    for (const TokenIds& source : drawSequences(16, 90, 1)) {
        batch.push_back({source, {{0, targets[batch.size()]}, {1, targets[16 + batch.size()]}}});
    }
    return batch;
}

LearnerOptions twoTerms() {
    return {.terms = {{DecoderRole::Main, 0.7}, {DecoderRole::Main, 0.3}}, .weightDecay = 0.1, .clipNorm = 1};
}

double lossAfterSteps(Model model, const LearnerOptions& options, int steps, const Task& task = {}) {
    Learner learner(model, options);
    for (int step = 0; step < steps; ++step) {
        learner.step(drawBatch(), 3e-3, Random(step), task);
    }
    return learner.measure(drawBatch()).front().mean();
}

} // namespace

class LearnerTest : public QObject {
    Q_OBJECT

private slots:
    void ownKernelsLearnAsLibTorchsAutogradDoes() {
        for (const ModelFamily family : allFamilies) {
            const double own = lossAfterSteps(smallModel(family, {"cpu"}), twoTerms(), 10);
            QVERIFY(own < lossAfterSteps(smallModel(family, {"cpu"}), twoTerms(), 0) - 0.1);
            QVERIFY(std::abs(own - lossAfterSteps(smallModel(family, {"cpu", Precision::Fp32, true}), twoTerms(), 10)) <
                    1e-4);
        }
    }

    void dropoutChangesTheResultAndItsSeedFixesIt() {
        LearnerOptions options = twoTerms();
        options.dropout = 0.2;
        const double loss = lossAfterSteps(smallBart(), options, 10);
        QVERIFY(loss == lossAfterSteps(smallBart(), options, 10));
        QVERIFY(std::abs(loss - lossAfterSteps(smallBart(), twoTerms(), 10)) > 1e-3);
        QVERIFY(std::abs(loss - lossAfterSteps(smallBart({"cpu", Precision::Fp32, true}), options, 10)) < 0.1);
    }

    void accumulatedPiecesEqualTheWholeBatch() {
        LearnerOptions inPieces = twoTerms();
        inPieces.pieces = 5;
        QVERIFY(std::abs(lossAfterSteps(smallBart(), inPieces, 5) - lossAfterSteps(smallBart(), twoTerms(), 5)) < 1e-4);
    }

    void aTargetsWeightScalesItsGradient() {
        const auto lossAfter = [](float weightOfSecond, double weightOfItsTerm) {
            std::vector<TrainingExample> batch = drawBatch();
            for (TrainingExample& example : batch) {
                example.targets.back().weight = weightOfSecond;
            }
            Model model = smallBart();
            Learner learner(model, {.terms = {{}, {DecoderRole::Main, weightOfItsTerm}}});
            for (int step = 0; step < 5; ++step) {
                learner.step(batch, 3e-3, Random(step), {});
            }
            return learner.measure(batch).back().mean();
        };
        QVERIFY(std::abs(lossAfter(0.25, 1) - lossAfter(1, 0.25)) < 1e-4);
        QVERIFY(lossAfter(-1, 1) > lossAfter(0, 1) + 0.05);
        QVERIFY(lossAfter(1, 1) < lossAfter(0, 1) - 0.05);
    }

    void whenMemoryRunsOutTheBatchIsSplit() {
        const double expected = lossAfterSteps(smallBart(), twoTerms(), 3);
        Model model = smallBart();
        Learner learner(model, twoTerms());
        std::string notice;
        {
            const MemoryLimit memory("cpu", 1'500'000);
            for (int step = 0; step < 3; ++step) {
                learner.step(drawBatch(), 3e-3, Random(step),
                             {.onNotice = [&](const std::string& text) { notice = text; }});
            }
        }
        VERIFY_CONTAINS(notice, "effective batch size is still 16");
        QVERIFY(std::abs(learner.measure(drawBatch()).front().mean() - expected) < 1e-4);
        const MemoryLimit memory("cpu", 500);
        VERIFY_CONTAINS(errorOf([&] { learner.step(drawBatch(), 3e-3, Random(1), {}); }), "even one example");
    }

    void aStoppedStepLeavesTheWeights() {
        Model model = smallBart();
        Learner learner(model, twoTerms());
        const double before = learner.measure(drawBatch()).front().sum;
        std::stop_source stop;
        stop.request_stop();
        QVERIFY_EXCEPTION_THROWN(learner.step(drawBatch(), 1, Random(1), {stop.get_token()}), Cancelled);
        QVERIFY(learner.measure(drawBatch()).front().sum == before);
    }

    void aProbeLeavesTheEncoderAndItsCacheChangesNothing() {
        std::vector<double> probeLosses;
        for (const std::uint64_t cacheBytes : {0, 30'000, 10'000'000}) {
            Model model = smallBart();
            model.addStateDecoder();
            {
                Learner probe(model, {{{DecoderRole::State}, {DecoderRole::State}}, true, cacheBytes});
                for (int step = 0; step < 3; ++step) {
                    probe.step(drawBatch(), 3e-3, Random(step), {});
                }
                probeLosses.push_back(probe.measure(drawBatch()).front().mean());
            }
            const double mainLoss = lossAfterSteps(std::move(model), twoTerms(), 0);
            QVERIFY(mainLoss == lossAfterSteps(smallBart(), twoTerms(), 0));
            QVERIFY(probeLosses.back() < mainLoss && probeLosses.back() == probeLosses.front());
        }
    }
};

QTEST_GUILESS_MAIN(LearnerTest)
#include "learner_test.moc"
