#include "small_runs.h"

#include "support/files.h"
#include "training/run_history.h"
#include "training/schedule.h"
#include "training/starting_model.h"
#include "training/training_batches.h"

using namespace statelens;
using namespace statelens::testing;

namespace {

RunHistory historyOf(const TrainingRequest& request) {
    RunHistory history(RunFolder(request.out).events());
    history.update();
    return history;
}

std::string weightBytesOf(const TrainingRequest& request) {
    return readFile(request.out / "model/model.safetensors");
}

void trainUntil(const TrainingRequest& request, std::int64_t step) {
    std::stop_source stop;
    const auto watch = [&](const Progress& progress) {
        if (progress.activity == "Training" && progress.done == step) {
            stop.request_stop();
        }
    };
    QVERIFY_EXCEPTION_THROWN(train(request, {}, {stop.get_token(), watch}), Cancelled);
}

using BatchTexts = std::vector<std::vector<std::string>>;

/// Each example's source and targets, with their special tokens.
BatchTexts textsOf(const std::vector<TrainingExample>& batch, const TokenCodec& codec) {
    BatchTexts texts;
    for (const TrainingExample& example : batch) {
        texts.push_back({codec.tokenizer().decode(example.source)});
        for (const Target& target : example.targets) {
            texts.back().push_back(codec.tokenizer().decode(target.labels));
        }
    }
    return texts;
}

BatchTexts firstBatchOf(const TrainingRequest& request) {
    const TrainingData data = loadTrainingData(request, {});
    const StartingModel start = prepareModel(request.settings, data, {}, {});
    return textsOf(TrainingBatches(request.settings, data, start.language.codec).batch(0), start.language.codec);
}

} // namespace

class TrainingTest : public QObject {
    Q_OBJECT

private slots:
    void everyMethodLearnsAndLogsItsTermsApart() {
        const SmallRuns runs;
        for (const std::string& name : trainingMethodNames()) {
            const Method& method = methodNamed(name);
            const TrainingRequest request = runs.request(method.name, method.name, 40);
            QCOMPARE(train(request, {}, {}).status, RunStatus::Finished);
            const RunHistory history = historyOf(request);
            QCOMPARE(history.trainCurves().size(), method.terms.size());
            for (const MethodTerm& term : method.terms) {
                const auto& curve = history.devCurves().at(term.name);
                QVERIFY2(curve.back().loss < history.trainCurves().at(term.name).front().loss - 0.5,
                         method.name.c_str());
            }
        }
    }

    void aResumedRunEqualsAnUnbrokenOne() {
        const SmallRuns runs;
        for (const std::string method : {"auxiliary", "probe", "ras", "text"}) {
            TrainingRequest unbroken = runs.request(method, method, 25);
            unbroken.settings.dropout = 0.1;
            unbroken.settings.logEvery = 4;
            unbroken.settings.judgedSamples = method == "text" ? 2 : 0;
            TrainingRequest broken = unbroken;
            broken.out += "-broken";
            train(unbroken, {}, {});
            // Within an epoch, and at a dev loss.
            trainUntil(broken, 7);
            trainUntil(broken, 20);
            QCOMPARE(RunFolder(broken.out).read().status, RunStatus::Stopped);
            train(requestOf(RunFolder(broken.out)), {}, {});
            QVERIFY(weightBytesOf(broken) == weightBytesOf(unbroken));
            QCOMPARE(historyOf(broken).devCurves(), historyOf(unbroken).devCurves());
            QCOMPARE(historyOf(broken).trainCurves().size(), historyOf(unbroken).trainCurves().size());
        }
    }

    void aJudgedSampleCountsByHowMuchBetterItIsThanTheOthers() {
        const JudgedSample right{{5}, {.verdict = Verdict::Coherent}};
        const JudgedSample vague{{6}, {.verdict = Verdict::Coherent, .isAmbiguous = true}};
        const JudgedSample wrong{{7}, {.verdict = Verdict::Incoherent}};
        const JudgedSample garbled{{8}, {.verdict = Verdict::Unreadable}};
        std::vector<float> weights;
        std::ranges::transform(targetsFrom({right, vague, wrong, garbled}, 2), std::back_inserter(weights),
                               &Target::weight);
        QCOMPARE(weights, std::vector({0.75F, -0.25F, -0.25F, -0.25F}));
        QVERIFY(targetsFrom({right, right}, 2).empty() && targetsFrom({wrong, vague}, 2).empty());
        QCOMPARE(incoherenceOf({{right, vague, wrong, garbled}, {right}}).mean(), 0.4);
    }

    void autoTakesBf16UnlessItSpoilsTheModel() {
        const DeviceInfo device{.name = "cpu", .hasBf16Instructions = true};
        for (const auto& [family, expected] : {std::pair("gpt2", Precision::Bf16), {"gpt_neox", Precision::Fp32}}) {
            QCOMPARE(choosePrecision(device, "auto", 300'000'000, ModelDescription{.family = family}.needsFp32()),
                     expected);
        }
    }

    void anotherSeedGivesOtherWeights() {
        const SmallRuns runs;
        const TrainingRequest first = runs.request("first", "text", 2);
        TrainingRequest second = runs.request("second", "text", 2);
        second.settings.seed = 2;
        train(first, {}, {});
        train(second, {}, {});
        QVERIFY(weightBytesOf(first) != weightBytesOf(second));
    }

    void earlyStoppingKeepsTheBestWeightsAcrossAResume() {
        const SmallRuns runs(2);
        TrainingRequest request = runs.request("run", "text", 2000);
        request.settings.augment = false;
        request.settings.learningRate = 1e-2;
        request.settings.warmup = 0;
        request.settings.evalEvery = 5;
        request.settings.patience = 3;
        const RunRecord record = train(request, {}, {});
        QCOMPARE(record.bestStep,
                 std::ranges::min(historyOf(request).devCurves().at("text"), {}, &CurvePoint::loss).step);
        QCOMPARE(record.steps, record.bestStep + 15);

        request.out += "-broken";
        trainUntil(request, record.steps - 3);
        QCOMPARE(train(request, {}, {}).steps, record.steps);
    }

    void aFolderIsNeverTakenOver() {
        const SmallRuns runs;
        TrainingRequest request = runs.request("run", "text", 2);
        train(request, {}, {});
        const std::string weights = weightBytesOf(request);
        request.settings.seed = 5;
        VERIFY_CONTAINS(errorOf([&] { train(request, {}, {}); }), "seed 1, not 5");
        request.settings.seed = 1;
        runs.write("train", toNativeText(generateTranscripts(worldNamed("alchemy"), 5, 9)));
        VERIFY_CONTAINS(errorOf([&] { train(request, {}, {}); }), "other training data");
        QVERIFY(weightBytesOf(request) == weights);
        request.out = runs.path();
        VERIFY_CONTAINS(errorOf([&] { train(request, {}, {}); }), "holds other files");
    }

    void theRateRisesAndFallsLinearly() {
        const Schedule schedule({.maxSteps = 100, .learningRate = 1, .schedule = "linear", .warmup = 0.2}, 10, 1);
        QCOMPARE(schedule.learningRate(9), 0.5);
        QCOMPARE(schedule.learningRate(20), 1.0);
        QCOMPARE(schedule.learningRate(80), 0.25);
    }

    void theTimeLeftCountsOnlyTheImputationsToCome() {
        TrainingSettings settings{.maxSteps = 100};
        settings.rounds = 3;
        const Schedule schedule(settings, 10, 1);
        // The rounds begin after 0, 34 and 68 steps.
        QCOMPARE(schedule.secondsLeft(1, 2, 1000), 2198.0);
        QCOMPARE(schedule.secondsLeft(34, 2, 1000), 2132.0);
        QCOMPARE(schedule.secondsLeft(35, 2, 1000), 1130.0);
        QCOMPARE(schedule.secondsLeft(69, 2, 1000), 62.0);
        QCOMPARE(schedule.secondsLeft(100, 2, 1000), 0.0);
    }

    void targetsAreAsTheMethodsDefineThem() {
        const SmallRuns runs;
        runs.write("train",
                   "{\"steps\": [{\"text\": \"A key.\", \"states\": {\"gold\": [[\"key\", \"place\", \"box\"]]}}, "
                   "{\"text\": \"Take it.\"}]}");
        runs.write("dev", readFile(runs / "train"));
        const auto lessonOf = [&](const std::string& method) {
            TrainingRequest request = runs.request("run", method, 1);
            request.settings.stateWeight = method == "ras" ? 1 : 0.5;
            return QString::fromStdString(join(firstBatchOf(request).front(), " |"));
        };
        QCOMPARE(lessonOf("text"), "A key. |Take it.");
        QCOMPARE(lessonOf("upper-bound"), "A key. |the place of key is box");
        QCOMPARE(lessonOf("multitask"), "A key. |Take it. |[START] the place of key is box[END]");
        QCOMPARE(lessonOf("ras"), "A key. |[START] the place of key is box[END] Take it.");
    }

    void anImputedStateIsVariedWithItsText() {
        const SmallRuns runs;
        TrainingRequest request = runs.request("run", "latent", 1);
        request.settings.batchSize = 80;
        const auto withGold = firstBatchOf(request);
        request.settings.annotations = 10;
        const TrainingData data = loadTrainingData(request, {});
        const StartingModel start = prepareModel(request.settings, data, {}, {});
        const TokenCodec& codec = start.language.codec;
        std::vector<TokenIds> perfect;
        for (const TrainingItem& item : data.train.items) {
            if (!item.annotated) {
                perfect.push_back(codec.stateTarget(data.world->statePhrases(stateOf(data.train, item, data.layer)),
                                                    {data.world->phraseDelimiter()}));
            }
        }
        TrainingBatches batches(request.settings, data, codec);
        batches.setImputed(perfect);
        QCOMPARE(perfect.size(), 70);
        QVERIFY(textsOf(batches.batch(0), codec) == withGold);
    }

    void theShuffledControlReadsTheSameVariedTexts() {
        const SmallRuns runs;
        TrainingRequest request = runs.request("run", "auxiliary", 1);
        const auto honest = firstBatchOf(request);
        request.settings.control = "shuffled-states";
        const auto shuffled = firstBatchOf(request);
        for (std::size_t index = 0; index < honest.size(); ++index) {
            QCOMPARE(shuffled[index].front(), honest[index].front());
            QVERIFY(shuffled[index].back() != honest[index].back());
        }
    }

    void denoisingMasksFifteenPercent() {
        const SmallRuns runs;
        TrainingRequest request = runs.request("run", "denoise", 1);
        request.settings.batchSize = 80;
        double masks = 0;
        double words = 0;
        for (const auto& texts : firstBatchOf(request)) {
            masks += static_cast<double>(split(texts[0], "<mask>").size() - 1);
            words += static_cast<double>(
                std::ranges::count_if(texts[1], [](char c) { return c == ' ' || c == ',' || c == '.'; }));
        }
        QVERIFY(masks / words > 0.13 && masks / words < 0.18);
    }

    void smallerSubsetsLieWithinLargerOnes() {
        const SmallRuns runs;
        TrainingRequest request = runs.request("run", "auxiliary", 1);
        request.settings.trainExamples = 40;
        request.settings.annotations = 10;
        const auto larger = loadTrainingData(request, {}).train.items;
        QCOMPARE(std::ranges::count(larger, true, &TrainingItem::annotated), 10);
        request.settings.trainExamples = 12;
        const auto smaller = loadTrainingData(request, {}).train.items;
        QVERIFY(std::ranges::equal(smaller, std::span(larger).first(12), {}, &TrainingItem::example,
                                   &TrainingItem::example));
    }
};

QTEST_GUILESS_MAIN(TrainingTest)
#include "training_test.moc"
