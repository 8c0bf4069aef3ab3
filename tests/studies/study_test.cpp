#include "helpers/test_support.h"
#include "studies/diagnosis.h"
#include "studies/exchange_rate.h"
#include "studies/expand_study.h"
#include "studies/presets.h"
#include "studies/quick_tour.h"
#include "studies/study_figures.h"

using namespace statelens;
using namespace statelens::testing;

namespace {

const DataFacts facts{20'000, 20'000, {"belief", "current", "full"}, "current", true, false};

StudyPlan planOf(const Json& spec) {
    return expandStudy(parseStudySpec(spec, "."), facts, {"a", "b", "c", "test"});
}

auto countOf(const StudyPlan& plan, const std::string& method) {
    return std::ranges::count(plan.stages, method, [](const StagePlan& stage) { return stage.settings.method; });
}

/// A result in which that many of 100 transcripts are right.
ResultRow rowOf(const std::string& method, const std::string& metric, int right, const std::string& control = "") {
    std::vector<MetricRow> rows;
    while (rows.size() < 100) {
        rows.push_back({concat(rows.size()), 0, std::ssize(rows) < right ? 1.0 : 0.0});
    }
    return {{method, method, control, Json::object(), 1, concat(method, right), {metric}}, summarise(metric, rows)};
}

Diagnosis diagnosisOf(int probe, int random, int upperBound, int text, int fromState, double trivial = 0) {
    std::vector<ResultRow> rows{rowOf("probe", "fact_f1", probe), rowOf("probe", "fact_f1", random, "random-encoder"),
                                rowOf("upper-bound", "fact_f1", upperBound), rowOf("text", "coherence", text),
                                rowOf("state-to-text", "coherence", fromState)};
    for (ResultRow& row : rows) {
        row.metric.baseline = trivial;
    }
    return diagnose(rows).value();
}

} // namespace

class StudyTest : public QObject {
    Q_OBJECT

private slots:
    void figureFourSharesItsTextOnlyModels() {
        const StudyPlan plan = planOf(presetSpec("annotations", "paper", "", facts));
        // For each of 8 seeds: the two references, and for each of 4 counts an equal-steps control.
        QCOMPARE(countOf(plan, "text"), 8 * (2 + 4));
        QCOMPARE(countOf(plan, "auxiliary"), 8 * 4 * 2);
        QCOMPARE(countOf(plan, "denoise"), 0);
        const StagePlan& latent = plan.stage(std::ranges::find(plan.cells, "Latent", &Cell::series)->stage);
        const StagePlan& auxiliary = plan.stage(latent.parent);
        QCOMPARE(std::tuple(auxiliary.settings.annotations, auxiliary.settings.layer, auxiliary.settings.batchSize),
                 std::tuple(10, "current", 4));
        QCOMPARE(auxiliary.parent, std::ranges::find(plan.cells, "Text only, 1000 examples", &Cell::series)->stage);
        const StagePlan& control = plan.stage(std::ranges::find(plan.cells, "equal-steps", &Cell::control)->stage);
        QCOMPARE(std::pair(control.parent, control.stepsOf), std::pair(auxiliary.parent, auxiliary.key));
    }

    void laptopPresetsShareTheirStagesAndOneControl() {
        const StudyPlan annotations = planOf(presetSpec("annotations", "laptop", "", facts));
        // For each of 3 seeds: the two references, and one equal-steps control for all counts.
        QCOMPARE(countOf(annotations, "text"), 3 * (2 + 1));
        const auto stageOf = [](const StudyPlan& plan, const char* series) {
            return plan.stage(std::ranges::find(plan.cells, series, &Cell::series)->stage);
        };
        const StagePlan control = stageOf(annotations, "Text only, equal steps");
        QCOMPARE(std::pair(control.parent, control.settings.maxSteps),
                 std::pair(stageOf(annotations, "Auxiliary").parent, std::int64_t{600}));
        QCOMPARE(stageOf(annotations, "Text only, 5000 examples").settings.maxSteps, 1600);

        const StudyPlan probes = planOf(presetSpec("probe-vs-upper-bound", "laptop", "", facts));
        const StudyPlan diagnosis = planOf(presetSpec("diagnose", "laptop", "", facts));
        QCOMPARE(stageOf(diagnosis, "From the text").key, stageOf(annotations, "Text only, 5000 examples").key);
        QCOMPARE(std::ranges::count(probes.stages, stageOf(diagnosis, "Probe").key, &StagePlan::key), 1);
    }

    void keysFollowContentAndNotNames() {
        const auto keyOf = [](const char* spec, const StudyFiles& files = {"a", "b", "c"}) {
            return expandStudy(parseStudySpec(Json::parse(spec), "."), facts, files).stages.back().key;
        };
        const std::string key = keyOf(R"({"methods": ["text"]})");
        QCOMPARE(
            keyOf(
                R"({"name": "x", "methods": [{"method": "text", "label": "y"}], "vary": {"layer": ["full"]}, "settings": {"log-every": 3}})",
                {"a", "b", "d"}),
            key);
        QVERIFY(keyOf(R"({"methods": ["text"]})", {"z", "b", "c"}) != key);
        QVERIFY(keyOf(R"({"methods": ["text"], "method-settings": {"denoise": {"max-steps": 3}}})") != key);
    }

    void theToursComparedRunsTakeEqualSteps() {
        const StudyPlan plan = expandStudy(quickTourSpec({}), {20'000, 20'000, {"gold"}, "gold", true, true}, {});
        std::map<std::string, std::vector<std::int64_t>> steps;
        for (const StagePlan& stage : plan.stages) {
            steps[stage.settings.method].push_back(stage.settings.maxSteps);
        }
        QCOMPARE(steps, (decltype(steps){{"denoise", {800}},
                                         {"upper-bound", {3500}},
                                         {"probe", {3500, 3500, 3500}},
                                         {"text", {400, 1500, 3500}},
                                         {"multitask", {400, 1500, 3500}}}));
    }

    void aFaultySpecIsNamed() {
        for (const auto& [spec, part] :
             {std::pair(R"({"methods": ["text"], "replicas": 2})", "no key \"replicas\""),
              {R"({"methods": [{"metod": "text"}]})", "no key \"metod\""},
              {R"({"methods": ["text"], "settings": {"epoch": 2}})", "no setting \"epoch\""},
              {R"({"methods": ["text"], "replicates": 1.5})", "\"replicates\""},
              {R"({"methods": ["text"], "vary": {"train-examples": [30000]}})", "has 20000 examples"},
              {R"({"methods": ["probe"], "settings": {"layer": "x"}})", "no layer \"x\""}}) {
            VERIFY_CONTAINS(errorOf([spec = spec] { planOf(Json::parse(spec)); }), part);
        }
    }

    void aPointIsTheMeanAndStandardErrorOfItsReplicates() {
        StudyPlan plan{.name = "=1+1", .figures = {{.metric = "coherence"}}};
        const std::vector<ResultRow> rows{rowOf("text", "coherence", 40), rowOf("text", "coherence", 50)};
        plan.cells.assign(3, rows[0].cell);
        const Figure figure = figuresOf(plan, rows).at(0);
        QCOMPARE(describe(figure, figure.series.at(0).points.at(0)), "45.0% ± 5.0%, 2 of 3");
        VERIFY_CONTAINS(toCsv(plan, rows), "\n'=1+1,text,text,,1,");
    }

    void theDiagnosisCanSayYesNoOrInconclusive() {
        const Diagnosis helps = diagnosisOf(60, 55, 90, 40, 70);
        QCOMPARE(helps.isWorthAnnotating, Answer::Yes);
        // Paired, 30 transcripts differ: the standard error is sqrt(0.3 * 0.7 / 100).
        QVERIFY(std::abs(helps.questions[1].interval.low - (0.3 - 1.96 * 0.0458)) < 0.015);
        QCOMPARE(diagnosisOf(99, 55, 100, 40, 70).questions[0].answer, Answer::No);
        QCOMPARE(diagnosisOf(60, 55, 90, 40, 35).isWorthAnnotating, Answer::No);
        QCOMPARE(diagnosisOf(60, 55, 62, 40, 70).isWorthAnnotating, Answer::Inconclusive);
        const Diagnosis collapsed = diagnosisOf(20, 70, 90, 40, 70);
        QVERIFY(collapsed.isEncoderCollapsed && collapsed.isWorthAnnotating == Answer::Inconclusive);
        QCOMPARE(diagnosisOf(55, 55, 85, 90, 70, 0.63).isWorthAnnotating, Answer::No);
        for (const auto& [untrained, sign] : {std::pair(diagnosisOf(55, 55, 65, 90, 70, 0.63), "The upper bound does"),
                                              {diagnosisOf(55, 55, 85, 65, 45, 0.63), "Neither model"}}) {
            QCOMPARE(untrained.isWorthAnnotating, Answer::Inconclusive);
            VERIFY_CONTAINS(join(describe(untrained), " "), sign);
        }
    }

    void theExchangeRateInterpolatesAndNeverExtrapolates() {
        const auto rateAt = [](int supervised, std::optional<int> equalSteps = {}) {
            StudyPlan plan;
            std::vector<ResultRow> rows;
            const auto add = [&](ResultRow row, std::int64_t size) {
                // No two runs can use as many of their subset's examples.
                row.examples = size - std::ssize(rows);
                row.annotations = 500;
                row.cell.series += row.cell.control;
                row.cell.stage = concat(rows.size());
                plan.stages.push_back({.key = row.cell.stage, .settings = {.trainExamples = size}});
                plan.cells.push_back(row.cell);
                rows.push_back(std::move(row));
            };
            add(rowOf("text", "coherence", 35), 1000);
            add(rowOf("text", "coherence", 45), 1000);
            add(rowOf("text", "coherence", 60), 16'000);
            add(rowOf("auxiliary", "coherence", supervised), 1000);
            if (equalSteps) {
                add(rowOf("text", "coherence", *equalSteps, "equal-steps"), 1000);
            }
            return describe(exchangeRates(plan, rows).at(0));
        };
        // The curve reaches 45 at 2,000 examples, and 50 at 4,000.
        VERIFY_CONTAINS(rateAt(50, 45),
                        "for equal steps, 500 annotations among 1000 examples were worth about 2000 more");
        VERIFY_CONTAINS(rateAt(50), "500 annotations among 1000 examples were worth about 3000 more text examples");
        VERIFY_CONTAINS(rateAt(45, 45), "were worth about nothing");
        VERIFY_CONTAINS(rateAt(90), "more than 15000 more");
        VERIFY_CONTAINS(rateAt(30), "below the smallest");
    }
};

QTEST_GUILESS_MAIN(StudyTest)
#include "study_test.moc"
