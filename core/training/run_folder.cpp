#include "training/run_folder.h"

#include "corpus/state_json.h"
#include "support/files.h"
#include "worlds/world.h"

#include <algorithm>
#include <array>

namespace statelens {
namespace fs = std::filesystem;
namespace {

constexpr int runVersion = 2;
constexpr std::array<std::string_view, 4> statusNames{"running", "stopped", "failed", "finished"};

constexpr std::array<std::string_view, 5> sourceNames{"context", "masked-context", "state", "entity-names",
                                                      "context-and-state"};

Json toJson(const DataSource& source) {
    return {{"path", source.path.string()},
            {"fingerprint", source.fingerprint},
            {"examples", source.examples},
            {"overlong_contexts", source.overlongContexts}};
}

DataSource sourceFrom(const Json& json) {
    return {json.at("path").get<std::string>(), json.at("fingerprint"), json.at("examples"),
            json.at("overlong_contexts")};
}

Json toJson(const Abilities& abilities) {
    Json states;
    if (const auto& format = abilities.states) {
        states = {{"decoder", format->decoder == DecoderRole::State ? "state" : "main"},
                  {"marked", format->marked},
                  {"shuffled", format->shuffled},
                  {"linear", format->linear}};
    }
    return {{"text", abilities.writesText},
            {"state_first", abilities.writesStateFirst},
            {"states", states},
            {"source", sourceNames.at(static_cast<std::size_t>(abilities.source))},
            {"why_no_samples", abilities.whyNoSamples},
            {"why_no_scores", abilities.whyNoScores}};
}

Abilities abilitiesFrom(const Json& json) {
    Abilities abilities{json.at("text"), json.at("state_first")};
    if (const Json& states = json.at("states"); !states.is_null()) {
        abilities.states = {states.at("decoder") == "state" ? DecoderRole::State : DecoderRole::Main,
                            states.at("marked"), states.at("shuffled"), states.value("linear", false)};
    }
    const auto* const source = std::ranges::find(sourceNames, json.value("source", "context"));
    abilities.source = static_cast<SourceKind>(source == sourceNames.end() ? 0 : source - sourceNames.begin());
    abilities.whyNoSamples = json.value("why_no_samples", "");
    abilities.whyNoScores = json.value("why_no_scores", "");
    return abilities;
}

RunStatus statusNamed(const std::string& name) {
    const auto* const found = std::ranges::find(statusNames, name);
    if (found == statusNames.end()) {
        throw UsageError(concat("there is no status \"", name, "\""));
    }
    return static_cast<RunStatus>(found - statusNames.begin());
}

RunRecord recordFrom(const Json& json) {
    std::vector<State> probeStates;
    std::ranges::transform(json.value("probe_states", Json::array()), std::back_inserter(probeStates), factsFromJson);
    const Json annotations = json.value("annotations", Json());
    Warnings warnings = warningsIn(json);
    if (const DataSource train = sourceFrom(json.at("train")); !json.contains("warnings")) {
        addWarning(warnings, {"cut_training_contexts", train.overlongContexts,
                              concat(train.overlongContexts, " of ", train.examples,
                                     " training contexts are too long for the model, and keep only their end."),
                              "Shorten or divide the transcripts."});
    }
    return {.settings = settingsFromJson(json.at("settings")),
            .baseModel = json.at("base_model"),
            .parentFingerprint = json.at("parent_fingerprint"),
            .domain = json.at("domain"),
            .ownWorld = worldFromJson(json.value("world", Json())),
            .train = sourceFrom(json.at("train")),
            .dev = sourceFrom(json.at("dev")),
            .abilities = abilitiesFrom(json.at("abilities")),
            .device = json.at("device"),
            .precision = json.at("precision"),
            .parameters = json.at("parameters"),
            .commonestNontrivialState = factsFromJson(json.at("commonest_nontrivial_state")),
            .commonestFacts = factsFromJson(json.at("commonest_facts")),
            .probeStates = probeStates,
            .annotations = annotations.is_null() ? std::nullopt : std::optional(annotations.get<std::int64_t>()),
            .baseVersion = json.value("base_version", ""),
            .matchesLoosely = json.value("matches_loosely", false),
            .answeredSplit = json.value("answered_split", ""),
            .edition = static_cast<Edition>(std::clamp(json.value("edition", 1), 1, static_cast<int>(currentEdition))),
            .warnings = warnings,
            .status = statusNamed(json.at("status")),
            .message = json.at("message"),
            .steps = json.at("steps"),
            .bestStep = json.at("best_step")};
}

} // namespace

std::string_view nameOf(RunStatus status) {
    return statusNames.at(static_cast<std::size_t>(status));
}

const World& worldOf(const RunRecord& record) {
    return record.ownWorld ? *record.ownWorld : worldNamed(record.domain, record.edition);
}

bool RunFolder::exists() const {
    std::error_code ignored;
    return !path_.empty() && fs::exists(recordFile(), ignored);
}

bool RunFolder::isFinished() const {
    try {
        return exists() && read().status == RunStatus::Finished;
    } catch (const FileError&) {
        return false;
    }
}

std::optional<fs::file_time_type> RunFolder::modelSaved() const {
    std::error_code failure;
    const auto time = fs::last_write_time(configurationIn(model()), failure);
    return failure ? std::nullopt : std::optional(time);
}

std::optional<fs::file_time_type> RunFolder::answersSaved() const {
    for (const fs::path& file : {prompt(), importedAnswers()}) {
        std::error_code failure;
        if (const auto time = fs::last_write_time(file, failure); !failure) {
            return time;
        }
    }
    return modelSaved();
}

fs::path RunFolder::savedModel() const {
    if (!modelSaved() && answersSaved()) {
        throw FileError(path_, "is a run that trained nothing, so it has no weights of its own");
    }
    if (!modelSaved()) {
        throw FileError(path_, "has saved no model yet; it does so at its first dev loss, or when stopped");
    }
    return model();
}

bool RunFolder::hasLostWeights() const {
    return isFinished() && !fs::exists(remoteWeights()) && (modelSaved() ? !Model::isWhole(model()) : !answersSaved());
}

void RunFolder::reopen() const {
    for (const fs::path& stale :
         {model(), scorer().path(), round(1).parent_path(), path_ / "evaluations", path_ / "surveys", findings()}) {
        removeAll(stale);
    }
    RunRecord record = read();
    record.status = RunStatus::Stopped;
    record.message = "Its weights were missing or damaged, so it is trained again.";
    write(record);
}

RunRecord RunFolder::read() const {
    if (!exists()) {
        throw FileError(path_, "is not a run folder: it has no run.json");
    }

    // Asking both before and after the read covers a trainer that starts or ends meanwhile.
    const bool wasHeld = isLocked(lock());
    RunRecord record;
    try {
        readVersionedFile(recordFile(), runVersion, [&](const Json& json) { record = recordFrom(json); });
    } catch (const UsageError& failure) {
        throw FileError(recordFile(), concat("is damaged: ", failure.what()));
    }
    if (record.status == RunStatus::Running && !wasHeld && !isLocked(lock())) {
        record.status = RunStatus::Stopped;
        record.message = "The process that was training it ended.";
    }
    return record;
}

void RunFolder::write(const RunRecord& record) const {
    Json probeStates = Json::array();
    std::ranges::transform(record.probeStates, std::back_inserter(probeStates), factsToJson);
    writeVersionedFile(recordFile(), runVersion,
                       {{"status", nameOf(record.status)},
                        {"message", record.message},
                        {"steps", record.steps},
                        {"best_step", record.bestStep},
                        {"settings", toJson(record.settings)},
                        {"base_model", record.baseModel},
                        {"base_version", record.baseVersion},
                        {"matches_loosely", record.matchesLoosely},
                        {"answered_split", record.answeredSplit},
                        {"parent_fingerprint", record.parentFingerprint},
                        {"domain", record.domain},
                        {"world", toJson(record.ownWorld)},
                        {"train", toJson(record.train)},
                        {"dev", toJson(record.dev)},
                        {"abilities", toJson(record.abilities)},
                        {"device", record.device},
                        {"precision", record.precision},
                        {"parameters", record.parameters},
                        {"commonest_nontrivial_state", factsToJson(record.commonestNontrivialState)},
                        {"commonest_facts", factsToJson(record.commonestFacts)},
                        {"probe_states", probeStates},
                        {"annotations", record.annotations ? Json(*record.annotations) : Json()},
                        {"edition", static_cast<int>(record.edition)},
                        {"warnings", toJson(record.warnings)}});
}

} // namespace statelens
