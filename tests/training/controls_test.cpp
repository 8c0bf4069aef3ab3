#include "small_runs.h"
#include "support/files.h"
#include "training/imputation.h"

#include <set>

using namespace statelens;
using namespace statelens::testing;

namespace {

std::string weightsOf(const TrainingRequest& request, const char* file = "model.safetensors") {
    return readFile(request.out / "model" / file);
}

TrainingRequest trained(TrainingRequest request, const std::filesystem::path& from = {},
                        const std::string& control = "none") {
    request.settings.model = from.empty() ? request.settings.model : from.string();
    request.settings.control = control;
    train(request, {}, {});
    return request;
}

} // namespace

class ControlsTest : public QObject {
    Q_OBJECT

private slots:
    void probesLeaveTheEncoderBitForBitUnlessItIsTheControl() {
        const SmallRuns runs;
        const TrainingRequest text = trained(runs.request("text", "text", 5));
        for (const std::string method : {"probe", "linear-probe"}) {
            QVERIFY(weightsOf(trained(runs.request(method, method, 5), text.out)) == weightsOf(text));
            const TrainingRequest control =
                trained(runs.request(method + "-random", method, 5), text.out, "random-encoder");
            QVERIFY(weightsOf(control) != weightsOf(text));
            QVERIFY(!RunFolder(control.out).read().abilities.writesText);
        }
        VERIFY_CONTAINS(errorOf([&] { trained(runs.request("odd", "text", 5), {}, "random-encoder"); }),
                        "does not apply to text");
    }

    void shufflingPermutesTheStatesOfTheTrainingExamples() {
        const SmallRuns runs;
        TrainingRequest request = runs.request("run", "auxiliary", 1);
        request.settings.control = "shuffled-states";
        request.settings.annotations = 40;
        const TrainingData data = loadTrainingData(request, {});
        std::multiset<State> own;
        std::multiset<State> taught;
        int moved = 0;
        for (const TrainingItem& item : data.train.items) {
            if (item.annotated) {
                moved += *own.insert(stateOf(data.train, {item.example}, data.layer)) !=
                                 *taught.insert(stateOf(data.train, item, data.layer))
                             ? 1
                             : 0;
            }
        }
        QVERIFY(own.size() == 40 && own == taught && moved > 30);
    }

    void withheldStatesOnlyMeasureTheImputation() {
        const SmallRuns runs;
        TrainingRequest request = runs.request("first", "latent", 120);
        request.settings.annotations = 60;
        request.settings.rounds = 2;
        request.settings.candidates = 2;
        request.settings.selectBy = "state";
        request.settings.learningRate = 6e-3;
        request.settings.augment = false;
        const TrainingRequest first = trained(request);

        TrainingData data = loadTrainingData(request, {});
        for (const TrainingItem& item : data.train.items) {
            if (!item.annotated) {
                data.train.corpus.transcripts[item.example.transcript].steps[item.example.step].states[goldLayer] =
                    State{{"beaker 1", "contents", "brown brown brown brown"}};
            }
        }
        request.train = runs.write("falsified", toNativeText(data.train.corpus.transcripts));
        request.out = runs / "second";
        const TrainingRequest second = trained(request);
        QVERIFY(weightsOf(first) == weightsOf(second));
        QVERIFY(weightsOf(first, "state_decoder.safetensors") == weightsOf(second, "state_decoder.safetensors"));
        const ImputationRound honest = readRound(RunFolder(first.out).round(2));
        QCOMPARE(honest.measured, 20);
        QVERIFY(honest.factF1 > readRound(RunFolder(second.out).round(2)).factF1);
    }
};

QTEST_GUILESS_MAIN(ControlsTest)
#include "controls_test.moc"
