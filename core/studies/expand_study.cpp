#include "studies/expand_study.h"

#include "answers/make_run.h"
#include "evaluation/metric.h"
#include "studies/model_start.h"
#include "support/hash.h"
#include "worlds/world.h"

#include "studies/stage_keys.h"
#include "support/lists.h"
#include <algorithm>
#include <set>

namespace statelens {
namespace {

constexpr std::size_t mostStages = 5000;

std::string describeStage(const std::string& kind, const Json& shown, std::int64_t seed) {
    std::string name = kind;
    for (const auto& item : shown.items()) {
        name += concat(", ", item.key(), " ", plainText(item.value()));
    }
    return kind == "denoise" ? name : concat(name, ", seed ", seed);
}

class Expansion {
public:
    Expansion(const StudySpec& spec, const DataFacts& facts, const StudyFiles& files, const PlanningAids& aids)
        : spec_(spec), facts_(facts),
          aids_(aids), plan_{spec.name, spec.title.empty() ? spec.name : spec.title, spec.note, files} {}

    StudyPlan expand() {
        for (std::int64_t seed = spec_.firstSeed; seed < spec_.firstSeed + spec_.replicates; ++seed) {
            for (const Json& point : spec_.points) {
                for (const SeriesSpec& series : spec_.series) {
                    addCell(series, point, seed);
                }
            }
        }
        std::vector<StagePlan> ordered;
        for (const StagePlan& stage : plan_.stages) {
            placeAfterItsNeeds(stage.key, ordered);
        }
        plan_.stages = std::move(ordered);
        const Json& first = spec_.points.front();
        const auto varies = [&](const Json& point) {
            return point.contains(first.begin().key()) && point[first.begin().key()].is_number();
        };
        plan_.x = !first.empty() && std::ranges::all_of(spec_.points, varies) ? first.begin().key() : "";
        plan_.diagnose = spec_.diagnose;
        plan_.origin = spec_.origin;
        plan_.figures = spec_.figures;
        if (spec_.figures.empty()) {
            for (const std::string& metric : wantedMetrics()) {
                plan_.figures.push_back({.metric = metric});
            }
        }
        addWarning(plan_.warnings, ignoredSettings());
        addWarning(plan_.warnings,
                   {"unpinned_model", unpinned_.size(),
                    concat(unpinned_.size(), " stages know their model by its name alone, and not by its commit or "
                                             "weights, so they will not notice if it changes."),
                    "Plan the study where the hub can be reached, in a workspace that does not have these stages."});
        return plan_;
    }

private:
    struct Place {
        Json settings; ///< the point, with the series' own settings over it
        std::int64_t seed;
    };

    /// Unless they are the axis, the steps follow from another setting and would only lengthen a stage's name.
    Json withoutLengths(Json settings) const {
        if (const Json& first = spec_.points.front(); first.empty() || first.begin().key() != "max-steps") {
            settings.erase("max-steps");
        }
        settings.erase("eval-every");
        return settings;
    }

    std::vector<std::string> wantedMetrics() const {
        std::vector<std::string> metrics = spec_.metrics;
        for (const FigureSpec& figure : spec_.figures) {
            if (std::ranges::count(metrics, figure.metric) == 0) {
                metrics.push_back(figure.metric);
            }
        }
        if (metrics.empty()) {
            metrics = {stateMetricFor(facts_), textMetricFor(facts_), metric_name::perplexity};
        }
        const auto decodes = [](const SeriesSpec& series) { return series.decoding.decoding != Decoding::Plain; };
        if (std::ranges::any_of(spec_.series, decodes)) {
            appendOnce(metrics, metric_name::coherence);
            appendOnce(metrics, metric_name::recall);
        }
        // The diagnosis judges the cases that copying the opening does not get right.
        if (spec_.diagnose && facts_.hasNontrivialCases &&
            std::ranges::count(metrics, metric_name::nontrivialAccuracy) == 0) {
            metrics.emplace_back(metric_name::nontrivialAccuracy);
        }
        return metrics;
    }

    Warning ignoredSettings() const {
        std::set<std::string> ignored;
        const auto check = [&](const Json& settings) {
            for (const auto& item : settings.items()) {
                if (!usedSettings_.contains(item.key())) {
                    ignored.insert(item.key());
                }
            }
        };
        check(spec_.settings);
        std::ranges::for_each(spec_.points, check);
        std::ranges::for_each(spec_.series, check, &SeriesSpec::settings);
        for (const auto& item : spec_.methodSettings.items()) {
            if (std::ranges::any_of(plan_.stages,
                                    [&](const StagePlan& stage) { return stage.settings.method == item.key(); })) {
                check(item.value());
            } else {
                ignored.insert("those for " + item.key());
            }
        }
        return {
            "ignored_settings", spec_.isPreset ? 0 : ignored.size(),
            concat("These settings have no effect on any stage: ", join({ignored.begin(), ignored.end()}, ", "), "."),
            "Leave them out, or add a method that uses them."};
    }

    void addCell(const SeriesSpec& series, const Json& point, std::int64_t seed) {
        Place place{point, seed};
        place.settings.update(series.settings);
        const Method& method = methodNamed(series.method);
        Cell cell{series.label, series.method, series.control, point, seed};
        if (controlNamed(series.control) == Control::EqualSteps) {
            cell.stage = addEqualSteps(series, series.of, place);
        } else if (!series.after.empty()) {
            const auto isEarlier = [&](const Cell& other) {
                return other.series == series.after && other.variables == point && other.seed == seed;
            };
            const std::size_t known = plan_.stages.size();
            cell.stage =
                add(series.method, series.control, place, std::ranges::find_if(plan_.cells, isEarlier)->stage, "");
            // Its method and settings do not say what it goes on from, and may be those of that stage.
            if (plan_.stages.size() > known) {
                plan_.stages.back().name = describeStage(series.label, withoutLengths(point), seed);
            }
        } else {
            cell.stage = stageOf(series.method, series.control, series.of, place);
        }
        cell.decoding = series.decoding;
        if (series.decoding.decoding == Decoding::Reranked) {
            cell.decoding.reranker = stageOf("both-to-text", "", "", place);
            std::ranges::find(plan_.stages, cell.decoding.reranker, &StagePlan::key)->keepsWeights = true;
        }
        StagePlan& stage = *std::ranges::find(plan_.stages, cell.stage, &StagePlan::key);
        stage.keepsWeights |= spec_.keep == Keep::LastPoint && seed == spec_.firstSeed && point == spec_.points.back();
        cell.metrics = !cell.isDecoded() ? metricsFor(method, stage.settings)
                                         : std::vector<std::string>{metric_name::coherence, metric_name::recall};
        for (const std::string& metric : cell.metrics) {
            appendOnce(stage.metrics, cell.measurementOf(metric));
        }
        plan_.cells.push_back(std::move(cell));
    }

    std::vector<std::string> metricsFor(const Method& method, const TrainingSettings& settings) const {
        const bool writesStates = method.stateTerm() != nullptr && (!method.usesMarkers() || settings.stateWeight > 0);
        const bool writesText = method.teachesText() && (method.name != "multitask" || settings.stateWeight < 1);
        std::vector<std::string> metrics = wantedMetrics();
        std::erase_if(metrics,
                      [&](const std::string& metric) { return !(isAboutStates(metric) ? writesStates : writesText); });
        return metrics;
    }

    /// A reranker can be added after a stage that needs it, since an earlier series has added that stage.
    void placeAfterItsNeeds(const std::string& key, std::vector<StagePlan>& ordered) const {
        if (std::ranges::count(ordered, key, &StagePlan::key) == 0) {
            for (const std::string& needed : plan_.stage(key).needs()) {
                placeAfterItsNeeds(needed, ordered);
            }
            ordered.push_back(plan_.stage(key));
        }
    }

    std::string addEqualSteps(const SeriesSpec& series, const std::string& of, Place place) {
        const StagePlan matched = plan_.stage(stageOf(of, "", "text", place));
        // Latent goes on from auxiliary, which has seen states. Its control goes on from auxiliary's control instead.
        const std::string& earlier = methodNamed(of).continues;
        const bool hasSupervisedParent = !earlier.empty() && methodNamed(earlier).needsStates();
        const std::string parent = hasSupervisedParent ? addEqualSteps(series, earlier, place) : matched.parent;
        place.settings["learning-rate"] = matched.settings.learningRate;
        if (matched.settings.patience != 0 || matched.settings.maxSteps == 0) {
            return add(series.method, series.control, place, parent, matched.key, of);
        }
        // Where the steps are known beforehand, one control serves all runs that take as many from the same start.
        place.settings["max-steps"] = matched.settings.maxSteps;
        return add(series.method, series.control, place, parent, "", of);
    }

    /// Adds the stage after those that the papers start it from.
    std::string stageOf(const std::string& method, const std::string& control, const std::string& probed,
                        const Place& place) {
        std::string parent;
        if (const MethodKind kind = methodNamed(method).kind; kind != MethodKind::Trained) {
            // A tiny model knows nothing yet, so its text run stands in for a pretrained one.
            const bool promptsRun = kind == MethodKind::Prompted && isTiny(modelFor(method, place));
            parent = promptsRun ? stageOf("text", "", "", place) : "";
        } else if (methodNamed(method).freezesEncoder && controlNamed(control) != Control::RandomEncoder) {
            parent = stageOf(probed, "", "", place);
        } else if (const std::string& earlier = methodNamed(method).continues; !earlier.empty()) {
            // A control must not see true states by way of its parent.
            parent = stageOf(earlier, methodNamed(earlier).needsStates() ? control : "", "", place);
        } else if (method != "denoise" && place.settings.value("model", spec_.model) == tinyModel) {
            // It stands in for pre-training, so it depends on the model's shape alone.
            Place shared{Json::object(), spec_.firstSeed};
            for (const auto& item : place.settings.items()) {
                if (item.key().starts_with("tiny-") || item.key() == "model") {
                    shared.settings[item.key()] = item.value();
                }
            }
            parent = add("denoise", "", shared, "", "");
        }
        return add(method, control, place, parent, "");
    }

    /// A method that trains nothing may have a model of its own among the settings for it.
    std::string modelFor(const std::string& method, const Place& place) const {
        const Json own =
            methodNamed(method).trains() ? Json::object() : spec_.methodSettings.value(method, Json::object());
        return place.settings.value("model", own.value("model", spec_.model));
    }

    TrainingSettings settingsFor(const Method& method, const std::string& control, const Place& place, bool hasParent) {
        const std::string model = modelFor(method.name, place);
        Json chosen = spec_.settings;
        if (method.source == SourceKind::MaskedContext) {
            chosen.erase("train-examples");
        }
        const Json own = spec_.methodSettings.value(method.name, Json::object());
        chosen.update(own);
        chosen.update(place.settings);
        // What a study varies for the models that it probes is not meant for the probes.
        if (!method.teachesText()) {
            chosen.update(own);
        }
        TrainingSettings settings =
            settingsFromJson(relevantTo(method, chosen, !hasParent),
                             defaultSettings(method.name, model, spec_.recipe, asksForAdapter(chosen)));
        const Json used = relevantTo(method, chosen, !hasParent && isTiny(model));
        for (const auto& item : used.items()) {
            usedSettings_.insert(item.key());
        }
        // Imported answers are the same for every seed.
        settings.seed = method.kind == MethodKind::Imported ? spec_.firstSeed : place.seed;
        settings.layer = settings.layer == automaticLayer ? facts_.mainLayer : settings.layer;
        if (controlNamed(control) == Control::EqualSteps) {
            settings.patience = 0;
        } else if (!control.empty()) {
            settings.control = control;
        }
        validate(settings);
        if (method.needsStates() && std::ranges::count(facts_.layers, settings.layer) == 0) {
            throw UsageError(concat(method.name, " needs states, and the training data has no layer \"", settings.layer,
                                    '"', facts_.layers.empty() ? "" : "; its layers are " + join(facts_.layers, ", ")));
        }
        if (settings.trainExamples > facts_.examples ||
            settings.annotations > (settings.trainExamples > 0 ? settings.trainExamples : facts_.examples)) {
            throw UsageError(concat("the study asks for ", settings.trainExamples, " examples with ",
                                    settings.annotations, " annotations, and the training data has ", facts_.examples,
                                    " examples"));
        }
        return settings;
    }

    /// Gives a stage without a parent its key and its pinned model.
    void startFromModel(StagePlan& stage) {
        requireTrainedBase(stage.settings);
        const std::string model = stage.settings.model;
        const MethodKind kind = methodNamed(stage.settings.method).kind;
        if (kind != MethodKind::Trained) {
            requirePossibleRun(stage.settings);
        }
        if (kind == MethodKind::Imported || isServerAddress(model)) {
            stage.key = keyOf(stage, kind == MethodKind::Imported ? sha256OfFile(model) : model, plan_.data);
            sizes_[stage.key] = std::nullopt;
            return;
        }
        if (!starts_.contains(model)) {
            starts_[model] = findModelStart(model, aids_.locateTokenizer, aids_.task);
        }
        const ModelStart& start = starts_.at(model);
        stage.key = keyOf(stage, start.fingerprint, plan_.data);
        // Format 1 knew a model on the hub by its name alone. What it has trained is kept.
        const std::string formerKey = keyOf(stage, model, plan_.data);
        const bool keepsFormer =
            aids_.hasStage && formerKey != stage.key && !aids_.hasStage(stage.key) && aids_.hasStage(formerKey);
        if (keepsFormer || !start.isPinned) {
            stage.key = formerKey;
            unpinned_.insert(formerKey);
        } else {
            stage.settings.model = start.model;
        }
        sizes_[stage.key] = isTiny(model) ? startingSize(stage.settings) : start.size;
    }

    /// `stepsAs` names the method that an equal-steps control matches.
    std::string add(const std::string& name, const std::string& control, const Place& place, std::string parent,
                    std::string stepsOf, const std::string& stepsAs = "") {
        const Method& method = methodNamed(name);
        StagePlan stage{.parent = std::move(parent), .stepsOf = std::move(stepsOf)};
        stage.settings = settingsFor(method, control, place, !stage.parent.empty());
        if (stage.parent.empty()) {
            startFromModel(stage);
        } else {
            stage.key = keyOf(stage, stage.parent, plan_.data);
            sizes_[stage.key] = sizes_.at(stage.parent);
            // An adapter or a prompt is of no use without the weights under it.
            StagePlan& base = *std::ranges::find(plan_.stages, stage.parent, &StagePlan::key);
            base.keepsWeights |= (stage.settings.loraRank > 0 && base.settings.loraRank == 0) || !method.trains();
        }
        requireSuitable(stage.settings, sizes_.at(stage.key).value_or(ModelDescription()));
        if (std::ranges::count(plan_.stages, stage.key, &StagePlan::key) == 0) {
            const bool namesParent =
                (method.freezesEncoder && controlNamed(control) != Control::RandomEncoder) || !stage.stepsOf.empty();
            Json shown = namesParent ? place.settings : relevantTo(method, place.settings, true);
            shown = withoutLengths(shown);
            if (!stepsAs.empty() && !spec_.points.front().contains("learning-rate")) {
                shown.erase("learning-rate");
            }
            const std::string remark = stepsAs.empty() || stepsAs == "auxiliary" ? control : control + " of " + stepsAs;
            stage.name = describeStage(name + (remark.empty() ? "" : " (" + remark + ")"), shown, stage.settings.seed);
            stage.keepsWeights =
                spec_.keep == Keep::All || (spec_.keep == Keep::FirstReplicate && place.seed == spec_.firstSeed);
            plan_.stages.push_back(stage);
        }
        if (plan_.stages.size() > mostStages) {
            throw UsageError(concat("the study has more than the limit of ", mostStages, " stages"));
        }
        return stage.key;
    }

    const StudySpec& spec_;
    const DataFacts& facts_;
    const PlanningAids& aids_;
    StudyPlan plan_;
    std::map<std::string, ModelStart> starts_;                     ///< by the model's name
    std::map<std::string, std::optional<ModelDescription>> sizes_; ///< by key
    std::set<std::string> usedSettings_;
    std::set<std::string> unpinned_; ///< keys
};

} // namespace

std::string stateMetricFor(const DataFacts& facts) {
    return facts.listsStates ? metric_name::entityAccuracy : metric_name::factF1;
}

std::string textMetricFor(const DataFacts& facts) {
    return facts.canJudge ? metric_name::coherence : metric_name::contrastiveAccuracy;
}

StudyPlan expandStudy(const StudySpec& spec, const DataFacts& facts, const StudyFiles& files,
                      const PlanningAids& aids) {
    StudyPlan plan = Expansion(spec, facts, files, aids).expand();
    const bool denoises =
        std::ranges::any_of(plan.stages, [](const StagePlan& stage) { return stage.settings.method == "denoise"; });
    plan.note = trim(concat(plan.note,
                            denoises ? concat(" All runs start from one denoising stage, which read the text of ",
                                              facts.examples, " examples and no state.")
                                     : "",
                            " Figures are on the ", files.reportedSplit, " split",
                            files.reportedSplit == "dev" ? ", which also selected the weights." : "."));
    return plan;
}

} // namespace statelens
