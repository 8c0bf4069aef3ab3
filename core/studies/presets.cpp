#include "studies/presets.h"

#include "studies/expand_study.h"
#include "worlds/textworld/facts.h"

#include <algorithm>
#include <cmath>

namespace statelens {
namespace {

using Sizes = std::vector<std::int64_t>;

const std::string smallPretrainedModel = "EleutherAI/pythia-70m";
constexpr int pretrainedBatchSize = 24;

struct Scale {
    std::int64_t replicates;
    Sizes trainingSizes;
    Sizes annotations;
    std::int64_t base; ///< the number of examples that the annotations are among
    std::vector<double> stateWeights;
    std::int64_t testExamples;
    bool isLaptop = false;
    bool stopsEarly = false;
    std::int64_t shots = 2;
    bool isPretrained = false;
};

Scale scaleNamed(const std::string& name) {
    if (name == "paper") {
        return {8,
                {100, 500, 1000, 5000, 10'000},
                {10, 100, 500, 1000},
                1000,
                {0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0},
                0,
                false,
                true,
                8};
    }
    if (name == "laptop") {
        return {3, {300, 1000, 5000}, {100, 500, 1000}, 1000, {0.8}, 400, true, false, 4};
    }
    if (name == "pretrained") {
        return {.replicates = 5,
                .trainingSizes = {250, 1000, 4000},
                .annotations = {500},
                .base = 1000,
                .stateWeights = {0.5},
                .testExamples = 400,
                .shots = 4,
                .isPretrained = true};
    }
    if (name != "check") {
        throw UsageError(concat("scale must be one of ", join(scaleNames(), ", "), ", not \"", name, '"'));
    }
    return {1, {4, 12}, {2, 4}, 4, {0.5}, 4};
}

/// Sizes that the data cannot give become all that it has.
Sizes within(Sizes sizes, std::int64_t available) {
    for (std::int64_t& size : sizes) {
        size = std::min(size, available);
    }
    sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
    return sizes;
}

Json series(const char* method, std::string label, const char* control = "", Json settings = Json::object()) {
    return {{"method", method}, {"label", std::move(label)}, {"control", control}, {"settings", std::move(settings)}};
}

Json figure(const char* title, const std::string& metric, const std::vector<std::string>& labels = {},
            bool shadesGap = false) {
    return {{"title", title}, {"metric", metric}, {"series", labels}, {"shade-gap", shadesGap}};
}

class PresetBuilder {
public:
    PresetBuilder(Scale scale, const DataFacts& facts)
        : scale_(std::move(scale)), facts_(facts), states_(stateMetricFor(facts)), text_(textMetricFor(facts)),
          sizes_(within(scale_.trainingSizes, facts.examples)), base_(std::min(scale_.base, facts.examples)) {}

    Json probes() const {
        return {{"methods", Json::array({series("upper-bound", "Upper bound"), series("probe", "Probe"),
                                         series("probe", "Probe, random encoder", nameOf(Control::RandomEncoder)),
                                         series("probe", "Probe, shuffled labels", nameOf(Control::ShuffledLabels))})},
                {"vary", overSizes()},
                {"figures", Json::array({figure("Probe against upper bound", states_, {}, true)})}};
    }

    Json sources() const {
        return {{"methods", Json::array({series("state-to-text", "From the state"), series("text", "From the text"),
                                         series("state-to-text", "From entity names", nameOf(Control::EntityNames))})},
                {"vary", overSizes()},
                {"figures", Json::array({figure("State against text as the source", metric_name::contrastiveAccuracy,
                                                {}, true)})}};
    }

    Json annotations() const {
        Json methods = Json::array({series("auxiliary", "Auxiliary"), series("latent", "Latent"),
                                    series("auxiliary", "Shuffled states", nameOf(Control::ShuffledStates)),
                                    series("text", "Text only, equal steps", nameOf(Control::EqualSteps))});
        for (const std::int64_t size : within({base_, sizes_.back()}, facts_.examples)) {
            methods.push_back(series("text", concat("Text only, ", size, " examples"), "", trainingOn(size)));
        }
        return {{"methods", methods},
                {"settings", trainingOn(base_)},
                {"vary", {{"annotations", annotationCounts()}}},
                {"figures", textFigures()}};
    }

    Json layers() const {
        if (facts_.layers.size() < 2) {
            throw UsageError("state-layers compares annotation layers, and this corpus has only one");
        }
        Json methods = Json::array();
        for (const std::string& layer : facts_.layers) {
            methods.push_back(series("auxiliary", "Auxiliary, " + layer, "", {{"layer", layer}}));
        }
        methods.push_back(series("text", "Text only"));
        methods.push_back(series("text", "Text only, equal steps", nameOf(Control::EqualSteps)));
        // With early stopping each layer takes its own number of steps. The control above has the main layer's.
        for (const std::string& layer : facts_.layers) {
            if (scale_.stopsEarly && layer != facts_.mainLayer) {
                methods.push_back(series("text", "Text only, equal steps of " + layer, nameOf(Control::EqualSteps),
                                         {{"layer", layer}}));
            }
        }
        // A full state is ten times as long as the others, and a tiny model gains from none on a small set.
        const Json points = scale_.isLaptop ? Json::array({trainingOn(sizes_.back())}) : overSizes();
        if (scale_.isPretrained) {
            // With the annotations of that preset, it shares the stages of the main layer and of the controls.
            Json settings = trainingOn(base_);
            settings["annotations"] = annotationCounts().back();
            return {{"methods", methods}, {"settings", settings}, {"figures", textFigures()}};
        }
        return {{"methods", methods}, {"vary", points}, {"figures", textFigures()}};
    }

    Json sizes() const {
        return {{"methods", Json::array({series("auxiliary", "Auxiliary"), series("text", "Text only"),
                                         series("text", "Text only, equal steps", nameOf(Control::EqualSteps))})},
                {"vary", overSizes()},
                {"figures", Json::array({figure("Supervision over training size", text_)})}};
    }

    Json bakedIn() const {
        Json figures = Json::array({figure("Entity accuracy", metric_name::entityAccuracy),
                                    figure("World accuracy", metric_name::worldAccuracy),
                                    figure("Perplexity", metric_name::perplexity)});
        figures.push_back(facts_.canJudge ? figure("Valid next sentence", metric_name::validNextSentence)
                                          : figure("Contrastive accuracy", text_));
        return {
            {"methods", Json::array({series("multitask", "Multitask"), series("ras", "RAS"), series("text", "Baseline"),
                                     series("linear-probe", "Baseline, linear probe")})},
            {"vary", {{"state-weight", scale_.stateWeights}}},
            {"metrics", Json::array({metric_name::nontrivialAccuracy})},
            {"figures", figures}};
    }

    /// Multitask for long enough to gain from more examples than the data has.
    Json augmentation() const {
        Json methods = Json::array({series("multitask", "Plain", "", {{"augment", false}}),
                                    series("multitask", "Augmented", "", {{"augment", true}})});
        if (facts_.canRecombine) {
            methods.push_back(
                series("multitask", "Augmented and recombined", "", {{"augment", true}, {"recombine", 0.8}}));
        }
        Json spec = bakedIn();
        spec.erase("vary");
        spec["methods"] = methods;
        return spec;
    }

    /// Learning from the judge, beside the run that it goes on from and beside as many further steps without the judge.
    Json coherence() const {
        if (!facts_.canJudge) {
            throw UsageError("the preset coherence learns from a judge, and this corpus has none");
        }
        const Json data = facts_.canRecombine ? Json{{"recombine", 0.8}} : Json::object();
        const Json first = series("multitask", "Multitask", "", data);
        Json judged = series("multitask", "Judged", "", data);
        judged["after"] = "Multitask";
        // The recipe's rate and length suit tiny.
        judged["settings"].update(scale_.isLaptop ? coherentSettings()
                                                  : Json{{"judged-samples", coherentSettings().at("judged-samples")}});
        Json longer = judged;
        longer.merge_patch({{"label", "Equal steps"}, {"settings", {{"judged-samples", 0}}}});
        const auto checked = [](Json one) {
            one.update({{"label", one["label"].get<std::string>() + ", checked"}, {"decoding", "checked"}});
            return one;
        };
        const std::vector<std::string> plain{"Judged", "Equal steps", "Multitask"};
        return {
            {"methods", Json::array({first, judged, longer, checked(first), checked(judged)})},
            {"metrics", Json::array({metric_name::worldAccuracy, metric_name::perplexity})},
            {"figures",
             Json::array({figure("Coherence", text_, plain), figure("Diversity", metric_name::recall, plain),
                          figure("States", states_, plain),
                          figure("Coherence of checked samples", text_, {"Judged, checked", "Multitask, checked"})})}};
    }

    /// The published paper's comparison. Half of the examples are annotated, and the last series shows what all would
    /// give.
    Json prompting() const {
        const std::int64_t shots = std::min(scale_.shots, facts_.examples);
        const Json half{{"annotated-shots", (shots + 1) / 2}};
        Json figures = textFigures();
        figures.push_back(figure("States", states_));
        Json spec{
            {"methods", Json::array({series("prompt", "Plain prompt"), series("scratchpad", "Scratchpad", "", half),
                                     series("latent-scratchpad", "Latent scratchpad", "", half),
                                     series("scratchpad", "Scratchpad, all annotated")})},
            {"settings", {{"shots", shots}}},
            {"figures", figures}};
        if (scale_.isLaptop) {
            spec["test-examples"] = 60;
        }
        return spec;
    }

    /// Kim and Schuster's figure, for a model that was taught the task and for a probe on one that learned text alone.
    Json operations() const {
        if (!facts_.countsOperations) {
            throw UsageError("the preset operations is for Boxes, which generate boxes makes");
        }
        Json overOperations = figure("Accuracy over operations", metric_name::entityAccuracy);
        overOperations["over-operations"] = true;
        Json spec{{"methods", Json::array({series("upper-bound", "Fine-tuned"), series("probe", "Probe")})},
                  {"figures", Json::array({overOperations, figure("Entity accuracy", metric_name::entityAccuracy)})}};
        if (scale_.isLaptop) {
            spec["settings"] = {{"max-steps", 1600}, {"batch-size", 16}};
        }
        return spec;
    }

    Json diagnosis() const {
        return {{"methods", Json::array({series("probe", "Probe"),
                                         series("probe", "Probe, random encoder", nameOf(Control::RandomEncoder)),
                                         series("upper-bound", "Upper bound"), series("text", "From the text"),
                                         series("state-to-text", "From the state"),
                                         series("state-to-text", "From entity names", nameOf(Control::EntityNames))})},
                {"settings", trainingOn(scale_.isLaptop ? sizes_.back() : base_)},
                {"metrics", Json::array({states_, metric_name::contrastiveAccuracy})},
                {"diagnose", true}};
    }

private:
    /// A tiny model soon overfits a small set, so its steps follow the set's size: 600 for 1,000 examples.
    Json trainingOn(std::int64_t examples) const {
        Json settings{{"train-examples", examples}};
        if (scale_.isLaptop) {
            const double hundreds = 6 * std::pow(static_cast<double>(examples) / 1000, 0.6);
            settings["max-steps"] = 100 * std::max(1LL, std::llround(hundreds));
        }
        // A pretrained model needs three passes over 1,000 examples, and fewer over more.
        if (scale_.isPretrained) {
            const double tens = 12 * std::pow(static_cast<double>(examples) / 1000, 0.7);
            settings["max-steps"] = 10 * std::max(1LL, std::llround(tens));
        }
        return settings;
    }

    Json overSizes() const {
        Json points = Json::array();
        for (const std::int64_t size : sizes_) {
            points.push_back(trainingOn(size));
        }
        return points;
    }

    /// Of a partly annotated corpus, a subset has only its share of the annotations, give or take.
    Sizes annotationCounts() const {
        const bool isWhole = facts_.annotated == facts_.examples || base_ == facts_.examples;
        const std::int64_t share = base_ * facts_.annotated / facts_.examples;
        return within(scale_.annotations, std::max<std::int64_t>(1, isWhole ? share : share * 3 / 4));
    }

    Json textFigures() const {
        Json figures = Json::array({figure(facts_.canJudge ? "Coherence" : "Contrastive accuracy", text_)});
        if (facts_.canJudge) {
            figures.push_back(figure("Diversity", metric_name::recall));
        }
        return figures;
    }

    Scale scale_;
    const DataFacts& facts_;
    std::string states_;
    std::string text_;
    Sizes sizes_;
    std::int64_t base_;
};

struct PresetDefinition {
    const char* name;
    const char* title;
    Json (PresetBuilder::*build)() const;
};

constexpr std::array<PresetDefinition, 11> presetDefinitions{{
    {"diagnose", "Diagnose: is annotating more worth it?", &PresetBuilder::diagnosis},
    {"probe-vs-upper-bound", "Probe against upper bound (Figures 2 and 5a)", &PresetBuilder::probes},
    {"state-vs-text", "State against text as the source (Figures 3 and 5b)", &PresetBuilder::sources},
    {"annotations", "Coherence and diversity over annotations (Figures 4 and 7)", &PresetBuilder::annotations},
    {"state-layers", "The choice of state layer (Figure 6)", &PresetBuilder::layers},
    {"training-size", "Supervision over training size (Figure 8)", &PresetBuilder::sizes},
    {"baked-in", "Baked-in state probing over p (Table 3 of Toshniwal et al.)", &PresetBuilder::bakedIn},
    {"augmentation", "Multitask on varied and recombined data", &PresetBuilder::augmentation},
    {"coherence", "Coherent samples, by learning from the judge and by checking", &PresetBuilder::coherence},
    {"prompting", "Plain prompts against the scratchpad and its latent form", &PresetBuilder::prompting},
    {"operations", "Boxes: accuracy over the number of operations", &PresetBuilder::operations},
}};

/// Two passes over the annotations. The limits let a small corpus teach the wording of states, and keep a large one
/// within reach of a processor.
std::int64_t pretrainedStateSteps(std::int64_t annotated) {
    const double steps = 2 * static_cast<double>(annotated) / pretrainedBatchSize;
    return std::clamp<std::int64_t>(10 * std::llround(steps / 10), 80, 500);
}

Json settingsOfScale(const std::string& scale, const std::string& preset, const DataFacts& facts) {
    if (scale == "check") {
        return {{"max-steps", 2},  {"batch-size", 2},  {"dev-examples", 2}, {"rounds", 1},
                {"candidates", 2}, {"tiny-width", 16}, {"augment", false},  {"answer-tokens", 12}};
    }
    if (scale == "paper") {
        return Json::object();
    }
    if (scale == "pretrained") {
        // A stage keeps its last weights, so that compared stages differ in nothing but what they learn from.
        return {{"batch-size", pretrainedBatchSize},
                {"learning-rate", 1e-4},
                {"schedule", "linear"},
                {"warmup", 0.05},
                {"clip-norm", 1},
                {"patience", 0},
                {"max-steps", 120},
                {"eval-every", 1000},
                {"dev-examples", 50},
                {"checkpoint-seconds", 600}};
    }
    if (preset == "augmentation" || preset == "coherence") {
        return {{"max-steps", 12'500}, {"eval-every", 1250}, {"dev-examples", 400}};
    }
    // Variations would be more data, and the amount of data is what the figures vary.
    Json settings = preset == "baked-in" ? Json{{"max-steps", 4000}, {"eval-every", 400}, {"dev-examples", 400}}
                                         : Json{{"eval-every", 100}, {"dev-examples", 200}};
    settings["augment"] = false;
    // A game's contexts are long. Traded names stand in for a pretrained model's habit of copying from them.
    if (facts.mainLayer == textworld::currentLayer) {
        settings.update({{"batch-size", 8}, {"dev-examples", 100}, {"augment", true}});
    }
    return settings;
}

std::string modelOf(const std::string& preset, const std::string& scale) {
    if (preset == "prompting") {
        return usualPromptedModel;
    }
    if (scale == "pretrained") {
        return smallPretrainedModel;
    }
    return scale == "paper" ? "facebook/bart-base" : tinyModel;
}

} // namespace

const std::vector<Preset>& presets() {
    static const std::vector<Preset> all = [] {
        std::vector<Preset> list;
        std::ranges::transform(presetDefinitions, std::back_inserter(list), [](const PresetDefinition& one) {
            return Preset{one.name, one.title};
        });
        return list;
    }();
    return all;
}

bool isPreset(const std::string& name) {
    return std::ranges::count(presets(), name, &Preset::name) > 0;
}

const std::vector<std::string>& scaleNames() {
    static const std::vector<std::string> names{"laptop", "paper", "check", "pretrained"};
    return names;
}

Json presetSpec(const std::string& name, const std::string& scale, const std::string& model, const DataFacts& facts) {
    const PresetDefinition& definition =
        presetDefinitions.at(std::ranges::find(presets(), name, &Preset::name) - presets().begin());
    if (facts.annotated == 0) {
        throw UsageError("every preset needs annotated states, and the training data has none");
    }
    const Scale sizes = scaleNamed(scale);
    const bool isBakedIn = name == "baked-in" || name == "augmentation" || name == "coherence";
    Json spec{{"name", name},
              {"title", definition.title},
              {"model", model.empty() ? modelOf(name, scale) : model},
              {"replicates", isBakedIn && scale == "paper" ? 1 : sizes.replicates},
              {"test-examples", isBakedIn && scale == "laptop" ? 0 : sizes.testExamples},
              {"settings", settingsOfScale(scale, name, facts)}};
    spec.merge_patch((PresetBuilder(sizes, facts).*definition.build)());
    if (!isTiny(spec["model"])) {
        spec["recipe"] = isBakedIn ? "baked-in" : "latent-state";
    } else if (scale == "laptop") {
        // A faster start can teach the decoder to do without the encoder.
        spec["method-settings"] = {{"denoise", {{"max-steps", 800}, {"learning-rate", 2e-3}, {"warmup", 0.2}}}};
        if (!isBakedIn) {
            // In SCONE's domains the first thousand steps only teach copying the opening.
            const Json ofStates{{"max-steps", facts.listsStates || facts.countsOperations ? 3500 : 1000}};
            spec["method-settings"].update(
                {{"probe", ofStates}, {"upper-bound", ofStates}, {"latent", {{"rounds", 2}, {"candidates", 3}}}});
        }
    }
    if (scale == "pretrained") {
        // The upper bound moves every weight, and needs a lower rate than a probe's adapter, which starts from zero.
        const std::int64_t steps = pretrainedStateSteps(facts.annotated);
        spec["method-settings"] = {{"auxiliary", {{"max-steps", 80}}},
                                   {"latent", {{"max-steps", 80}, {"rounds", 1}, {"candidates", 3}}},
                                   {"probe", {{"max-steps", steps}}},
                                   {"upper-bound", {{"max-steps", steps}, {"learning-rate", 3e-5}}}};
    }
    if (name == "baked-in" && isTiny(spec["model"])) {
        // The laptop recipe would give the baseline another rate and another way of selecting than the other rows.
        for (const char* method : {"text", "multitask", "ras"}) {
            spec["method-settings"][method] = {{"learning-rate", 3e-3}, {"select-by", "text"}};
        }
    }
    return spec;
}

} // namespace statelens
