#include "driver/window_driver.h"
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
        WindowDriver driver(folder / "workspace");
        driver.startSmallRun(
            folder.write("alchemy.jsonl", toNativeText(generateTranscripts(worldNamed("alchemy"), 8, 1))), "3");
        const auto finishes = [&](int runs) {
            QTRY_COMPARE_WITH_TIMEOUT(
                std::ranges::count_if(driver.session().catalogue().runs,
                                      [](const RunEntry& run) { return run.folder.isFinished() && run.modelSaved; }),
                runs, patience);
        };
        finishes(1);
        driver.choose("model", "tiny-causal");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("modelOutlook").startsWith("A decoder-only llama"), patience);
        driver.type("runName", "causal");
        driver.click("startTraining");
        finishes(2);
        driver.choose("model", "Run causal");
        driver.type("lora-rank", "2");
        driver.type("runName", "adapter");
        driver.click("startTraining");
        finishes(3);
        QVERIFY(std::filesystem::exists(folder / "workspace/runs/adapter/model/adapter_model.safetensors"));

        driver.goTo(Page::States);
        driver.showRuns({"multitask-1", "causal", "adapter"});
        QTRY_COMPARE_WITH_TIMEOUT(driver.text("statesStatus").count("of 42 states right"), 3, patience);
    }

    void aModelThatWillNotFitIsSaidSoBeforeAnythingStarts() {
        const ScratchFolder folder;
        WindowDriver driver(folder / "workspace");
        driver.goTo(Page::Experiments);
        writeJsonFile(folder / "large/config.json", {{"model_type", "qwen2"},
                                                     {"vocab_size", 150'000},
                                                     {"hidden_size", 65'536},
                                                     {"intermediate_size", 262'144},
                                                     {"num_hidden_layers", 100},
                                                     {"num_attention_heads", 64}});
        emit driver.session().planWanted({.settings = defaultSettings("text", folder / "large")});
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("modelProblem").contains("will not fit"), patience);
        QVERIFY(driver.text("modelProblem").contains("Choose a smaller model"));
        QVERIFY(driver.text("modelOutlook").contains("decoder-only qwen2"));
        driver.type("lora-rank", "8");
        QCOMPARE(driver.find<QLineEdit>("learning-rate")->placeholderText(), "0.0003");
    }
};

QTEST_MAIN(ModelsWindowTest)
#include "models_window_test.moc"
