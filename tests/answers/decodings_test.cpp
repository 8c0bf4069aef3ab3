// A run that knows every state, and writes sentences at random, shows what a check can do at best in each world.

#include "answers/decodings/decoding.h"
#include "helpers/test_support.h"
#include "support/files.h"

using namespace statelens;
using namespace statelens::testing;

namespace {

RunFolder runOfDomain(const std::filesystem::path& folder, const std::string& domain) {
    createFolders(folder);
    RunFolder run(folder);
    run.write({.settings = defaultSettings("multitask", tinyModel),
               .domain = domain,
               .abilities = {.writesText = true, .states = StateFormat()},
               .status = RunStatus::Finished});
    return run;
}

class Oracle : public Predictor {
public:
    Oracle(const RunFolder& run, const Corpus& truth) : Predictor(run), truth_(truth) {}

    Shortfalls shortfalls(const Corpus& /*corpus*/, std::span<const Example> /*examples*/, const std::string& /*layer*/,
                          const Task& /*task*/) const override {
        return {};
    }

    mutable bool hasSeenStates = false;

private:
    StateAnswers answerStates(const Corpus& corpus, std::span<const Example> examples, const StateWishes& /*wishes*/,
                              const Task& /*task*/) const override {
        hasSeenStates = hasSeenStates || !layersOf(corpus).empty();
        StateAnswers answers;
        for (const Example& example : examples) {
            const State& state = *truth_.transcripts[example.transcript].steps[example.step].state(goldLayer);
            answers.emplace_back(StateAnswer{predictionOf(world().canonical(state))});
        }
        return answers;
    }

    /// Any sentence of the same transcript.
    std::vector<std::vector<std::string>> writeSentences(const Corpus& corpus, std::span<const Example> examples,
                                                         const SamplingOptions& options,
                                                         const Task& /*task*/) const override {
        hasSeenStates = hasSeenStates || !layersOf(corpus).empty();
        std::vector<std::vector<std::string>> sentences;
        for (const Example& example : examples) {
            const Transcript& transcript = corpus.transcripts[example.transcript];
            std::vector<std::string>& own = sentences.emplace_back();
            for (Random stream : options.streamsFor(transcript, example.step)) {
                own.push_back(stream.pick(std::span(transcript.steps).subspan(1)).text);
            }
        }
        return sentences;
    }

    const Corpus& truth_;
};

} // namespace

class DecodingsTest : public QObject {
    Q_OBJECT

private slots:
    void aCheckInTheTrueStateAgreesWithTheJudge() {
        for (const std::string domain : {"boxes", "blocks"}) {
            const ScratchFolder folder;
            const Corpus corpus{.transcripts = generateTranscripts(worldNamed(domain), 6, 1)};
            const Oracle oracle(runOfDomain(folder / "run", domain), corpus);
            const std::vector<Example> examples = examplesOf(corpus, worldOf(corpus));
            const auto samples = decodeSamples(oracle, corpus, examples, {}, {Decoding::Checked, 3}, {});
            std::set<SampleCheck> checks;
            for (const std::vector<Sample>& ofContext : samples) {
                QCOMPARE(ofContext.size(), 5);
                for (const Sample& sample : ofContext) {
                    checks.insert(sample.check);
                    QCOMPARE(sample.check == SampleCheck::Passed, sample.judgement->verdict == Verdict::Coherent);
                }
            }
            QVERIFY((checks == std::set{SampleCheck::Passed, SampleCheck::NonePassed}));
            QVERIFY(!oracle.hasSeenStates);
        }
    }
};

QTEST_APPLESS_MAIN(DecodingsTest)
#include "decodings_test.moc"
