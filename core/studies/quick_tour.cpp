#include "studies/quick_tour.h"

#include "worlds/world.h"

#include <cmath>

namespace statelens {
namespace {

constexpr std::array<std::int64_t, 3> trainingSizes{1000, 5000, 20000};
constexpr std::array<std::int64_t, 3> textSteps{400, 1000, 3300};

std::int64_t scaled(std::int64_t amount, const QuickTourOptions& options) {
    return std::max<std::int64_t>(2, std::llround(static_cast<double>(amount) * options.scale));
}

} // namespace

StudySpec quickTourSpec(const QuickTourOptions& options) {
    const auto lasting = [&](std::int64_t steps, Json settings) {
        settings.update({{"max-steps", scaled(steps, options)},
                         {"eval-every", std::max<std::int64_t>(1, scaled(steps, options) / 10)}});
        return settings;
    };
    Json written = Json::parse(R"json({
        "methods": [{"method": "upper-bound", "label": "Upper bound"},
                    {"method": "text", "label": "Text only, equal steps"},
                    {"method": "multitask", "label": "With states (multitask)"},
                    {"method": "probe", "label": "Probe"}],
        "figures": [{"title": "Probe against upper bound", "metric": "entity_accuracy",
                     "series": ["Upper bound", "Probe"], "shade-gap": true},
                    {"title": "Coherence", "metric": "coherence",
                     "series": ["With states (multitask)", "Text only, equal steps"]}]})json");
    written["name"] = concat("quick-tour-", options.seed);
    written["title"] = concat("Quick tour, seed ", options.seed);
    written["note"] =
        "Tiny models on generated Alchemy. The upper bound and the probes of the text-only runs learn from "
        "all states, for equal steps.";
    written["first-seed"] = options.seed;
    for (std::size_t index = 0; index < trainingSizes.size(); ++index) {
        written["vary"].push_back(
            lasting(textSteps.at(index), {{"train-examples", scaled(trainingSizes.at(index), options)}}));
    }
    // All of these were found by trial on generated data. A deeper decoder works the state out by itself, and a probe
    // then says little about the encoder. Variations would be more data, which is what the figures vary. A faster
    // start than denoise's can teach the decoder to do without the encoder.
    written["settings"] = {{"tiny-decoder-layers", 1}, {"augment", false}, {"state-weight", 0.5}, {"select-by", "text"},
                           {"learning-rate", 3e-3},    {"log-every", 10},  {"batch-size", 24}};
    const Json ofStates = lasting(2400, {{"learning-rate", 6e-3}});
    written["method-settings"] = {{"denoise", lasting(800, {{"learning-rate", 2e-3}, {"warmup", 0.2}})},
                                  {"probe", ofStates},
                                  {"upper-bound", ofStates}};
    StudySpec spec = parseStudySpec(written, ".");
    spec.origin.data = "Generated Alchemy";
    spec.origin.command = concat("statelens-cli tour --seed ", options.seed,
                                 options.scale == 1 ? "" : concat(" --scale ", options.scale));
    return spec;
}

StudyData quickTourData(const QuickTourOptions& options) {
    constexpr std::int64_t contextsPerTranscript = 4;
    std::int64_t stream = 3 * options.seed;
    const auto generate = [&](const char* split, std::int64_t contexts) {
        const std::int64_t count = (scaled(contexts, options) + contextsPerTranscript - 1) / contextsPerTranscript;
        Corpus corpus{"generated", generateTranscripts(worldNamed("alchemy"), count, stream++)};
        for (Transcript& transcript : corpus.transcripts) {
            transcript.split = split;
        }
        return corpus;
    };
    return {generate("train", trainingSizes.back()), generate("dev", 400), generate("test", 1000), "test"};
}

} // namespace statelens
