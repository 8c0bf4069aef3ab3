#include "desk/desk.h"
#include "formats/formats.h"
#include "support/files.h"

#include <QLineEdit>

using namespace statelens;
using namespace statelens::testing;

class ModelsWindowTest : public QObject {
    Q_OBJECT

private slots:
    void aDecoderOnlyRunAndItsAdapterStandBesideAnEncoderDecoder() {
        const ScratchFolder folder;
        Desk desk(folder / "workspace");
        desk.startSmallRun(
            folder.write("alchemy.jsonl", toNativeText(generateTranscripts(worldNamed("alchemy"), 8, 1))), "3");
        const auto finishes = [&](int runs) {
            QTRY_COMPARE_WITH_TIMEOUT(
                std::ranges::count_if(desk.session().catalogue().runs,
                                      [](const RunEntry& run) { return run.folder.isFinished() && run.modelSaved; }),
                runs, patience);
        };
        finishes(1);
        desk.choose("model", "tiny-causal");
        QTRY_VERIFY_WITH_TIMEOUT(desk.text("modelOutlook").startsWith("A decoder-only llama"), patience);
        desk.type("runName", "causal");
        desk.click("startTraining");
        finishes(2);
        desk.choose("model", "Run causal");
        desk.type("lora-rank", "2");
        desk.type("runName", "adapter");
        desk.click("startTraining");
        finishes(3);
        QVERIFY(std::filesystem::exists(folder / "workspace/runs/adapter/model/adapter_model.safetensors"));

        desk.goTo(Page::States);
        desk.showRuns({"multitask-1", "causal", "adapter"});
        QTRY_COMPARE_WITH_TIMEOUT(desk.text("statesStatus").count("of 42 states right"), 3, patience);
    }

    void aModelThatWillNotFitIsSaidSoBeforeAnythingStarts() {
        const ScratchFolder folder;
        Desk desk(folder / "workspace");
        desk.goTo(Page::Experiments);
        writeJsonFile(folder / "large/config.json", {{"model_type", "qwen2"},
                                                     {"vocab_size", 150'000},
                                                     {"hidden_size", 65'536},
                                                     {"intermediate_size", 262'144},
                                                     {"num_hidden_layers", 100},
                                                     {"num_attention_heads", 64}});
        emit desk.session().planWanted({.settings = defaultSettings("text", folder / "large")});
        QTRY_VERIFY_WITH_TIMEOUT(desk.text("modelProblem").contains("will not fit"), patience);
        QVERIFY(desk.text("modelProblem").contains("Choose a smaller model"));
        QVERIFY(desk.text("modelOutlook").contains("decoder-only qwen2"));
        desk.type("lora-rank", "8");
        QCOMPARE(desk.find<QLineEdit>("learning-rate")->placeholderText(), "0.0003");
    }
};

QTEST_MAIN(ModelsWindowTest)
#include "models_window_test.moc"
