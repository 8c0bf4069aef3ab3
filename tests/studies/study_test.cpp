#include "helpers/test_support.h"
#include "studies/expand_study.h"
#include "studies/plan_checks.h"
#include "studies/presets.h"
#include "studies/quick_tour.h"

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

} // namespace

class StudyTest : public QObject {
    Q_OBJECT

private slots:
    void figureFourSharesItsTextOnlyModels() {
        const StudyPlan plan = planOf(presetSpec("annotations", "paper", "", facts));
        // For each of 8 seeds: the two references, and for each of 4 counts a control of auxiliary and one of latent.
        QCOMPARE(countOf(plan, "text"), 8 * (2 + 4 * 2));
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
        // For each of 3 seeds: the two references, and for all counts one control of each method.
        QCOMPARE(countOf(annotations, "text"), 3 * (2 + 2));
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
                                         {"upper-bound", {2400}},
                                         {"probe", {2400, 2400, 2400}},
                                         {"text", {400, 1000, 3300}},
                                         {"multitask", {400, 1000, 3300}}}));
    }

    void stagesThatDifferHaveNamesThatDiffer() {
        const StudyPlan plan = planOf(Json::parse(R"({"vary": {"max-steps": [2, 3]},
            "methods": ["text", {"method": "text", "label": "Longer", "after": "text"}]})"));
        std::vector<std::string> names;
        std::ranges::transform(plan.stages, std::back_inserter(names), &StagePlan::name);
        VERIFY_CONTAINS(join(names, "; "), "text, max-steps 2, seed 1; Longer, max-steps 2, seed 1");
        QCOMPARE(std::set(names.begin(), names.end()).size(), names.size());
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

    void aControlOfLatentNeverSeesAState() {
        const StudyPlan plan = planOf(presetSpec("annotations", "laptop", "", facts));
        const auto lineOf = [&](const char* series) {
            std::vector<std::pair<std::string, std::int64_t>> line;
            for (std::string key = std::ranges::find(plan.cells, series, &Cell::series)->stage; !key.empty();
                 key = plan.stage(key).parent) {
                line.emplace_back(plan.stage(key).settings.method, plan.stage(key).settings.maxSteps);
            }
            return line;
        };
        using Line = decltype(lineOf(""));
        QCOMPARE(lineOf("Latent"), (Line{{"latent", 600}, {"auxiliary", 600}, {"text", 600}, {"denoise", 800}}));
        QCOMPARE(lineOf("Text only, equal steps of latent"),
                 (Line{{"text", 600}, {"text", 600}, {"text", 600}, {"denoise", 800}}));
    }

    void pretrainedLayersAddOnlyTheOtherLayersToAnnotations() {
        const auto planOf = [&](const char* preset) {
            return expandStudy(parseStudySpec(presetSpec(preset, "pretrained", "", facts), "."), facts, {});
        };
        const StudyPlan annotations = planOf("annotations");
        for (const StagePlan& stage : planOf("state-layers").stages) {
            QCOMPARE(std::ranges::count(annotations.stages, stage.key, &StagePlan::key) == 1,
                     stage.settings.layer == facts.mainLayer);
        }
    }

    void pretrainedReadersOfStatesTakeTwoPassesWithinLimits() {
        for (const auto& [annotated, steps] : {std::pair(100, 80), {2400, 200}, {50'000, 500}}) {
            DataFacts ofThatSize = facts;
            ofThatSize.examples = annotated;
            ofThatSize.annotated = annotated;
            const Json settings = presetSpec("diagnose", "pretrained", "", ofThatSize).at("method-settings");
            QCOMPARE(settings.at("probe").at("max-steps").get<int>(), steps);
            QCOMPARE(settings.at("upper-bound").at("max-steps").get<int>(), steps);
        }
    }

    void comparedRowsShareTheirRateAndSelection() {
        for (const char* scale : {"laptop", "paper", "pretrained"}) {
            for (const Preset& preset : presets()) {
                DataFacts ofAnyWorld = facts;
                ofAnyWorld.countsOperations = true;
                const StudySpec spec = parseStudySpec(presetSpec(preset.name, scale, "", ofAnyWorld), ".");
                QCOMPARE(describe(designWarnings(expandStudy(spec, facts, {}), spec), " "), "");
            }
        }
        const StudySpec own = parseStudySpec(Json::parse(R"({"methods": ["text", "multitask"]})"), ".");
        VERIFY_CONTAINS(describe(designWarnings(expandStudy(own, facts, {}), own), " "),
                        "multitask has the rate 0.003 and selects by state; text has the rate 0.001");
    }
};

QTEST_GUILESS_MAIN(StudyTest)
#include "study_test.moc"
