#include "../training/small_runs.h"
#include "helpers/small_game.h"

#include "analysis/agreement.h"
#include "analysis/sample_cases.h"
#include "analysis/state_errors.h"
#include "analysis/what_if.h"
#include "answers/trained/trained_predictor.h"
#include "evaluation/evaluate.h"

#include <cmath>

using namespace statelens;
using namespace statelens::testing;

namespace {

const std::string opening =
    "the first beaker has 2 red, the second beaker has 4 green, the third beaker is empty, the fourth beaker is "
    "empty, the fifth beaker is empty, the second to last beaker is empty, the last beaker has 1 yellow";

Transcript bench(const std::vector<std::string>& texts) {
    return rewritten({.id = "bench", .domain = "alchemy"}, texts);
}

std::string contentsAt(const Transcript& transcript, std::size_t step, const std::string& beaker) {
    const State* state = transcript.steps.at(step).state(goldLayer);
    return state != nullptr ? factsAbout(*state, beaker).at(0).value : "unknown";
}

SurveyedContext contextOf(std::size_t step, bool isRight, Verdict verdict, const std::string& reason = {}) {
    return {{0, step},
            StateAlternative{{}, isRight ? 0.9 : 0.2},
            {{"", verdict, reason, reason.empty() ? "" : "empty beaker"}},
            {{"beaker 1", isRight, step}},
            true};
}

} // namespace

class AnalysisTest : public QObject {
    Q_OBJECT

private slots:
    void agreementCountsEachKindOfDifference() {
        const State first{{"key", "place", "box"}, {"key", "colour", "red"}, {"door", "state", "shut"}};
        const State second{{"key", "place", "box"}, {"door", "state", "open"}, {"cat", "place", "mat"}};
        const Corpus one{
            .transcripts = {
                {.id = "a", .steps = {{"x", {{"gold", first}}}, {"y", {{"gold", first}}}, {"z", {{"gold", first}}}}}}};
        const Corpus other{
            .transcripts = {{.id = "a", .steps = {{"unrelated", {{"gold", State()}}}}},
                            {.id = "renamed", .steps = {{"x", {{"gold", first}}}, {"y", {{"gold", second}}}, {"z"}}}}};
        const Agreement agreement = measureAgreement(worldOf(one), statesOfLayer(one, one, "gold"),
                                                     statesOfLayer(one, other, "gold"), Matching::Exact, {});
        QCOMPARE(agreement.steps, 2);
        QCOMPARE(agreement.overall.counts, (std::array<std::size_t, 4>{4, 1, 1, 1}));
        QCOMPARE(agreement.byAttribute.at("place").share(), 2.0 / 3);
        QCOMPARE(agreement.disagreements, (std::vector<Example>{{0, 1}}));
    }

    void kappaAndItsIntervalFollowAWorkedExample() {
        // Of 50 cases both say open in 20 and shut in 15. Chance gives 0.5, so κ is (0.7 - 0.5) / (1 - 0.5).
        std::vector<std::pair<std::string, std::string>> ratings(20, {"open", "open"});
        ratings.resize(25, {"open", "shut"});
        ratings.resize(35, {"shut", "open"});
        ratings.resize(50, {"shut", "shut"});
        const auto resultWithout = [&](std::size_t leftOut) {
            KappaTally tally;
            for (std::size_t index = 0; index < ratings.size(); ++index) {
                if (index % 7 != leftOut) {
                    tally.add(index % 7, "state", ratings[index].first, ratings[index].second);
                }
            }
            return tally.result();
        };
        const RaterAgreement all = resultWithout(7);
        QCOMPARE(all.kappa.value(), 0.4);
        double sum = 0;
        double squares = 0;
        for (std::size_t transcript = 0; transcript < 7; ++transcript) {
            const double kappa = resultWithout(transcript).kappa.value();
            sum += kappa;
            squares += kappa * kappa;
        }
        const double jackknifeError = std::sqrt(6.0 / 7 * (squares - sum * sum / 7));
        QVERIFY(std::abs(all.kappaInterval.value().high - (0.4 + 2.4469 * jackknifeError)) < 1e-3);

        KappaTally constant;
        constant.add(0, "state", "open", "open");
        QVERIFY(!constant.result().kappa && !constant.result().shareInterval);
    }

    void looseAgreementIgnoresCaseAndArticles() {
        const LayerStates first{{{0, 0}, State{{"Red Box", "Place", "the drawer"}, {"cup", "place", "hall"}}}};
        const LayerStates second{{{0, 0}, State{{"red box", "place", "drawer"}, {"cup", "place", "loft"}}}};
        const World& world = worldNamed("generic");
        QCOMPARE(measureAgreement(world, first, second, Matching::Exact, {}).overall.share(), 0);
        const Agreement loose = measureAgreement(world, first, second, Matching::Loose, {});
        QCOMPARE(loose.overall.counts, (std::array<std::size_t, 4>{1, 0, 0, 1}));
        QCOMPARE(loose.byAttribute.size(), 1);
    }

    void oneMoreCoherentSampleIsNoFix() {
        const auto surveyWith = [](std::size_t coherent) {
            SurveyedContext context = contextOf(1, true, Verdict::Coherent);
            context.samples.resize(coherent, context.samples.front());
            context.samples.resize(5, {"", Verdict::Incoherent});
            return Survey{{context}};
        };
        const auto isFixed = [&](std::size_t before, std::size_t after) {
            const Survey other = surveyWith(before);
            return !findCases(worldNamed("alchemy"), surveyWith(after), &other, {Change::FixedSentence}).cases.empty();
        };
        QVERIFY(!isFixed(2, 3) && !isFixed(1, 3) && isFixed(1, 4));
        const auto byState = coherenceByState(surveyWith(2), {.transcripts = {{.id = "a"}}});
        QVERIFY(!byState.contains(false));
        QCOMPARE(byState.at(true).value, 0.4);
    }

    void anEditIsReplayedByTheSimulator() {
        const Transcript original =
            bench({opening, "drain 1 unit from the first beaker", "pour the first beaker into the last beaker"});
        QCOMPARE(contentsAt(original, 2, "beaker 7"), "yellow red");
        std::vector<std::string> texts = textsUpTo(original, 2);
        texts[0] = replaced(opening, "2 red", "3 purple");
        QCOMPARE(contentsAt(rewritten(original, texts), 2, "beaker 7"), "yellow purple purple");
        texts[1] = "drain the third beaker";
        QCOMPARE(contentsAt(rewritten(original, texts), 2, "beaker 7"), "unknown");

        const World& world = worldNamed("alchemy");
        QCOMPARE(world.mentions(original, 0, "beaker 2"), (std::vector<TextSpan>{{28, 17}}));
        QCOMPARE(world.mentions(original, 2, "beaker 7").size(), 1);
        QVERIFY(world.mentions(original, 2, "beaker 2").empty());
    }

    void replayingAGameGivesItsRecordedStates() {
        const ScratchFolder folder;
        const Transcript game = readCorpus(folder.write("game", smallGame())).transcripts.at(0);
        const Transcript replayed =
            rewritten(rewritten(game, textsUpTo(game, 0)), textsUpTo(game, game.steps.size() - 1));
        QVERIFY(game.steps.size() > 4);
        for (std::size_t step = 0; step < game.steps.size(); ++step) {
            QVERIFY(replayed.steps[step].states == game.steps[step].states);
        }
    }

    void anotherWordingOfAnActionCountsAsSampled() {
        const Transcript transcript = bench({opening});
        const auto all = unsampledSentences(transcript, 0, {});
        const auto rest = unsampledSentences(
            transcript, 0,
            {judgedSample(transcript, 0, "throw out the yellow chemical"), judgedSample(transcript, 0, "mix it")});
        QCOMPARE(rest.size(), all.size() - 1);
        QVERIFY(std::ranges::none_of(
            rest, [](const std::string& one) { return one.starts_with("drain") && contains(one, "the last"); }));
    }

    void eachKindOfFaultIsTold() {
        const Transcript transcript = bench({opening});
        for (const auto& [sentence, fault] :
             std::map<std::string, std::string>{{"drain the third beaker", "empty beaker"},
                                                {"pour the first beaker into the second beaker", "overflow"},
                                                {"drain 3 units from the first beaker", "wrong amount"},
                                                {"drain the purple beaker", "wrong colour"},
                                                {"mix the first beaker", "nothing to mix"},
                                                {"drain beaker 9", "no such beaker"},
                                                {"repeat", "no such step"},
                                                {"beaker the of into", "unreadable"},
                                                {"drain the first beaker", ""}}) {
            const Judgement judgement = judgedSample(transcript, 0, sentence).judgement.value();
            QCOMPARE(faultOf({sentence, judgement.verdict, judgement.reason, judgement.fault}), fault);
        }
    }

    void casesAreFilteredAndCrossed() {
        using enum Verdict;
        const Survey a{{contextOf(1, false, Incoherent), contextOf(2, true, Coherent), contextOf(3, true, Coherent)}};
        const Survey b{{contextOf(1, true, Coherent), contextOf(2, true, Incoherent, "the last beaker is empty"),
                        contextOf(3, false, Coherent)}};
        const auto stepsOf = [&](const CaseFilter& filter) {
            std::vector<std::size_t> steps;
            for (const SampleCase& one : findCases(worldNamed("alchemy"), b, &a, filter).cases) {
                steps.push_back(one.context->example.step);
            }
            return steps;
        };
        using Steps = std::vector<std::size_t>;
        QCOMPARE(stepsOf({Change::FixedSentence}), Steps{1});
        QCOMPARE(stepsOf({Change::BrokeSentence}), Steps{2});
        QCOMPARE(stepsOf({Change::BrokeState}), Steps{3});
        QCOMPARE(stepsOf({.fault = "empty beaker"}), Steps{2});
        QCOMPARE(stepsOf({.entity = "beaker 7"}), Steps{2});
        QCOMPARE(stepsOf({.entity = "beaker 1"}), Steps{3});
        QCOMPARE(stepsOf({.quadrant = Quadrant{false, true}}), Steps{3});
        QCOMPARE(leastCertain(b, {{{0, 1}, State()}}, 5).front(), &b.contexts[2]);
        QCOMPARE(leastCertain(b, {{{0, 1}, State()}}, 5).size(), 2);
    }

    void aSurveyAgreesWithTheMetricsAndSurvivesTheDisk() {
        const SmallRuns runs;
        const TrainingRequest request = runs.request("run", "multitask", 150);
        train(request, {}, {});
        const TrainedPredictor predictor(RunFolder(request.out), {"cpu"});
        const Corpus corpus = readCorpus(request.dev);
        writeSurvey(runs / "survey", surveyRun(predictor, corpus, "", {}), corpus);
        const Survey survey = readSurvey(runs / "survey", corpus, goldLayer);
        const Evaluation evaluation = evaluate(predictor, corpus, {{"entity_accuracy", "coherence"}}, {});

        const StateErrors errors = stateErrorsOf(survey, corpus);
        double wrong = 0;
        for (const ErrorTally& tally : errors.entities) {
            wrong += static_cast<double>(tally.wrong);
        }
        QCOMPARE(1 - wrong / 84, evaluation.find("entity_accuracy")->value);
        auto quadrants = findCases(worldOf(corpus), survey, nullptr, {}).quadrants;
        QCOMPARE(static_cast<double>(quadrants[{false, true}] + quadrants[{true, true}]) / 60,
                 evaluation.find("coherence")->value);
        // The first instruction drains or mixes one beaker, or pours between two.
        const auto changed = std::ranges::count(survey.contexts.front().entities, 1, &EntityOutcome::changes);
        QVERIFY(changed == 1 || changed == 2);

        const std::vector<std::string> sentences{"mix it", "drain the first beaker"};
        const Example example{0, 1};
        const auto tokens = predictor.tokenScores(corpus, example, sentences, 3, {});
        // The two sentences part at their first token, so each is the other's rival there, or is less likely than all.
        const ScoredToken& mix = tokens.at(0).at(1);
        const auto& rivals = tokens.at(1).at(1).rivals;
        QCOMPARE(rivals.size(), 3);
        QVERIFY(rivals[0].second >= rivals[1].second && rivals[0].first != tokens.at(1).at(1).text);
        for (const auto& [text, probability] : rivals) {
            QVERIFY(text == mix.text ? std::abs(probability - mix.probability) < 1e-4 : probability > 0);
        }
        QVERIFY(rivals[0].second >= mix.probability - 1e-4);
        double sum = 0;
        for (const ScoredToken& token : tokens.at(1)) {
            sum += std::log(token.probability);
        }
        QVERIFY(std::abs(sum - predictor.sentenceScores(corpus, {&example, 1}, {sentences}, {})[0][1].logProbability) <
                1e-4);
    }
};

QTEST_GUILESS_MAIN(AnalysisTest)
#include "analysis_test.moc"
