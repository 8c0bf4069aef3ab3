#include "evaluation/audit.h"
#include "evaluation/coherence.h"
#include "evaluation/text_metrics.h"
#include "helpers/small_game.h"
#include "helpers/test_support.h"
#include "training/model_input.h"

using namespace statelens;
using namespace statelens::testing;

namespace {

AuditFinding findingOf(const Corpus& corpus, const std::string& name) {
    const Audit audit = auditCorpus(corpus, {}, {}, {});
    const auto found = std::ranges::find(audit.findings, name, &AuditFinding::name);
    return found == audit.findings.end() ? AuditFinding() : *found;
}

Corpus readGame() {
    const ScratchFolder folder;
    return readCorpus(folder.write("game", smallGame()));
}

} // namespace

class AuditTest : public QObject {
    Q_OBJECT

private slots:
    void plantedFaultsAreFound() {
        Corpus corpus{.transcripts = generateTranscripts(worldNamed("alchemy"), 20, 1)};
        QCOMPARE(describe(findingOf(corpus, "simulator_disagreements")),
                 "0 of 100 annotated steps disagree with the simulator");
        QCOMPARE(findingOf(corpus, "unmentioned_entities").count + findingOf(corpus, "overlong_contexts").count, 0);
        corpus.transcripts[3].steps[5].states = corpus.transcripts[3].steps[4].states;
        corpus.transcripts.push_back(corpus.transcripts[7]);
        corpus.transcripts.back().split = "test";
        const AuditFinding wrong = findingOf(corpus, "simulator_disagreements");
        QCOMPARE(std::tuple(wrong.count, wrong.cases.at(0).transcript, wrong.cases[0].step),
                 std::tuple(1, "alchemy-1-4", 5));
        QCOMPARE(findingOf(corpus, "shared_between_splits").count, 1);

        Corpus game = readGame();
        QCOMPARE(findingOf(game, "simulator_disagreements").count + findingOf(game, "unmentioned_entities").count, 0);
        game.transcripts[0].steps[13].text = "> look";
        QCOMPARE(findingOf(game, "simulator_disagreements").cases.at(0).step, 14);
    }

    void lengthsMentionsAndBaselinesAreCounted() {
        const State cup{{"the Cup", "location", "shelf"}};
        const State both{cup[0], {"saucer", "location", "shelf"}};
        const Corpus corpus{.transcripts = {{.id = "t",
                                             .steps = {{"A cup.", {{"mine", cup}}},
                                                       {replaced(std::string(2000, 'x'), "x", "so "), {{"mine", both}}},
                                                       {"A saucer.", {{"mine", both}}}}}}};
        QCOMPARE(describe(findingOf(corpus, "unmentioned_entities")),
                 "1 of 3 states name an entity that the text has not mentioned");
        QCOMPARE(findingOf(corpus, "overlong_contexts").count, 2);
        const Baseline copying = auditCorpus(corpus, {}, {}, {}).baselines.at(0);
        QCOMPARE(std::tuple(copying.metric, copying.value), std::tuple("entity_accuracy", 3.0 / 5));
    }

    void theModelInputSpellsTheContextAndTargets() {
        const Corpus corpus = readGame();
        TrainingSettings settings = defaultSettings("multitask", tinyModel);
        settings.layer = "current";
        const auto parts = modelInput(corpus.transcripts[0], 2, settings, codecFor(settings, corpus, {}, {}));
        std::vector<std::string> texts(parts.size());
        for (std::size_t index = 0; index < parts.size(); ++index) {
            for (const ShownToken& token : parts[index].tokens) {
                texts[index] += token.text;
            }
        }
        QCOMPARE(texts.at(0), "<s> " + worldOf(corpus).contextText(corpus.transcripts[0], 2) + "</s>");
        QCOMPARE(texts.at(1), "<s> > open old chest</s>");
        QVERIFY2(texts.at(2).starts_with("<s>[START] The player is in garage; The player carries") &&
                     texts[2].ends_with("[END]"),
                 texts[2].c_str());
    }

    void aGamesCoherenceIsReportedInParts() {
        const Corpus corpus = readGame();
        const World& world = worldOf(corpus);
        const TextCases cases{corpus, world, {{0, 0}, {0, 3}}};
        std::vector<std::vector<Sample>> samples(2);
        for (const auto& [index, text] : {std::pair(0, "> look"),
                                          {0, "> l"},
                                          {0, "> open hatch"},
                                          {0, "> go west"},
                                          {1, "You open the old chest."}}) {
            const auto judge = [&, index = index, text = text](Strictness how) {
                return world.simulator().judge(corpus.transcripts[0], cases.examples[index].step, text, how);
            };
            samples[index].push_back({text, judge(Strictness::Forgiving), judge(Strictness::Strict).verdict});
        }
        const Metric metric = coherence(
            cases, samples,
            constantBaseline(cases, drawSentencePool(corpus, world, choiceCasesOf(cases).examples, 1, {}), {}));
        std::map<std::string, double> parts;
        for (const Metric& part : metric.parts) {
            parts[part.name] = part.value;
        }
        QCOMPARE(metric.value, 0.8);
        QCOMPARE(parts, (std::map<std::string, double>{{"commands", 0.75},
                                                       {"responses", 1},
                                                       {"state_changing", 0.5},
                                                       {"strict", 0.4},
                                                       {"strict_commands", 0.5},
                                                       {"strict_responses", 0},
                                                       {"strict_state_changing", 0}}));
        // Of look, inventory, go north, three examinations, open old chest and drop iron key, only the first was found.
        QCOMPARE(recall(cases, samples, {}).value, 1.0 / 8);
    }

    void aPairIsScoredByTheMeanOverTokens() {
        const Corpus corpus{.transcripts = {{.id = "a"}, {.id = "b"}}};
        const std::vector<StoryPair> pairs(3, {{0, 0}, {1, 0}});
        QCOMPARE(pairAccuracy(corpus, pairs, {{{-8, 8}}, {{-4, 2}}, {{-2, 2}}, {{-3, 3}}, {{-2, 1}}, {{-3, 3}}}).value,
                 1.0 / 3);
    }
};

QTEST_GUILESS_MAIN(AuditTest)
#include "audit_test.moc"
