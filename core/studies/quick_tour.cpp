#include "studies/quick_tour.h"

#include "formats/formats.h"
#include "studies/run_study.h"
#include "support/files.h"
#include "training/method.h"
#include "worlds/world.h"

#include <array>
#include <cmath>

namespace statelens {
namespace {

constexpr std::array<std::int64_t, 3> trainingSizes{1000, 5000, 20000};
constexpr std::int64_t contextsPerTranscript = 4;
constexpr std::int64_t devContexts = 400;
constexpr std::int64_t testContexts = 1000;

constexpr std::int64_t denoiseSteps = 800;
constexpr std::int64_t stateSteps = 3500;
constexpr std::array<std::int64_t, 3> textSteps{400, 1500, 3500};

/// Found by trial on generated data. Compared methods share their rate.
void tune(TrainingSettings& settings) {
    // A deeper decoder works the state out by itself, and a probe then says little about the encoder.
    settings.tinyDecoderLayers = 1;
    // Variations would be more data, and the amount of data is what the figures vary.
    settings.augment = false;
    settings.stateWeight = 0.5;
    settings.selectBy = "text";
    settings.learningRate = methodNamed(settings.method).teachesText() ? 3e-3 : 6e-3;
    // A faster start can teach the decoder to do without the encoder.
    if (settings.method == "denoise") {
        settings.learningRate = 2e-3;
        settings.warmup = 0.2;
    }
}

class TourPlanner {
public:
    explicit TourPlanner(QuickTourOptions options) : options_(std::move(options)) {}

    std::int64_t scaled(std::int64_t amount) const {
        return std::max<std::int64_t>(2, std::llround(static_cast<double>(amount) * options_.scale));
    }

    StudyPlan plan() const {
        StudyPlan study{.title = concat("Quick tour, seed ", options_.seed), .note = note()};
        SeriesPlan upperBound{"Upper bound"};
        SeriesPlan probe{"Probe"};
        SeriesPlan supervised{"With states (multitask)"};
        SeriesPlan textOnly{"Text only, equal steps"};
        const auto add = [&](StagePlan stage, SeriesPlan* series = nullptr, std::int64_t x = 0) {
            if (series != nullptr) {
                series->points.push_back({static_cast<double>(x), stage.name});
            }
            study.stages.push_back(std::move(stage));
        };
        add(stage("denoise", "denoise", "", denoiseSteps, 0, ""));
        add(stage("upper-bound", "upper-bound", "denoise", stateSteps, 0, "entity_accuracy"));
        for (std::size_t index = 0; index < trainingSizes.size(); ++index) {
            const std::int64_t size = scaled(trainingSizes.at(index));
            const std::string text = concat("text-", size);
            const std::int64_t steps = textSteps.at(index);
            upperBound.points.push_back({static_cast<double>(size), "upper-bound"});
            add(stage(text, "text", "denoise", steps, size, "coherence"), &textOnly, size);
            add(stage(concat("multitask-", size), "multitask", "denoise", steps, size, "coherence"), &supervised, size);
            add(stage(concat("probe-", size), "probe", text, stateSteps, 0, "entity_accuracy"), &probe, size);
        }
        const std::string xLabel = "Training examples";
        study.figures = {{"Probe against upper bound",
                          xLabel,
                          "Entity accuracy",
                          "entity_accuracy",
                          "Copy the opening",
                          true,
                          {upperBound, probe}},
                         {"Coherence",
                          xLabel,
                          "Coherent samples",
                          "coherence",
                          "Best constant sentence",
                          false,
                          {supervised, textOnly}}};
        return study;
    }

private:
    StagePlan stage(std::string name, const std::string& method, std::string parent, std::int64_t steps,
                    std::int64_t examples, const std::string& metric) const {
        TrainingSettings settings = defaultSettings(method, tinyModel);
        settings.seed = options_.seed;
        settings.maxSteps = scaled(steps);
        settings.evalEvery = std::max<std::int64_t>(1, settings.maxSteps / 10);
        settings.logEvery = 10;
        settings.trainExamples = examples;
        tune(settings);
        StagePlan plan{std::move(name), std::move(parent), std::move(settings)};
        if (!metric.empty()) {
            plan.metrics = {metric};
        }
        return plan;
    }

    std::string note() const {
        return concat("Tiny models on generated Alchemy. All start from one denoising stage, which read the text of ",
                      scaled(trainingSizes.back()),
                      " examples and no state. The upper bound and the probes of the text-only runs learn from all of "
                      "those examples' "
                      "states, for equal steps. Bars are 95% intervals over test transcripts, for this one seed.");
    }

    QuickTourOptions options_;
};

void writeData(const StudyFolder& study, const TourPlanner& planner, std::int64_t seed, const Task& task) {
    const std::array<std::pair<std::string, std::int64_t>, 3> splits{
        {{"train", trainingSizes.back()}, {"dev", devContexts}, {"test", testContexts}}};
    std::int64_t stream = seed * std::ssize(splits);
    for (const auto& [split, contexts] : splits) {
        task.advance({"Generating transcripts"});
        const std::int64_t count = (planner.scaled(contexts) + contextsPerTranscript - 1) / contextsPerTranscript;
        std::vector<Transcript> transcripts = generateTranscripts(worldNamed("alchemy"), count, stream++);
        for (Transcript& transcript : transcripts) {
            transcript.split = split;
        }
        writeFileAtomically(study.data(split), toNativeText(transcripts));
    }
}

} // namespace

void runQuickTour(const std::filesystem::path& folder, const QuickTourOptions& options, const Task& task) {
    const StudyFolder study(folder);
    findDevice(options.device);
    if (!study.exists()) {
        const TourPlanner planner(options);
        const StudyPlan plan = planner.plan();
        validate(plan.stages.front().settings);
        writeData(study, planner, options.seed, task);
        study.write(plan);
    }
    runStudy(study, options.device, {}, task);
}

} // namespace statelens
