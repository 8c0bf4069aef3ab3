#include "interpret/kept_findings.h"

#include "support/files.h"

namespace statelens {
namespace {

constexpr int findingVersion = 1;

std::string nameOfWeights(const RunFolder& run) {
    const RunRecord record = run.read();
    // While a run trains, its record does not say which step's weights are saved.
    const auto saved = run.answersSaved();
    return record.status == RunStatus::Running && saved ? concat("saved-", saved->time_since_epoch().count())
                                                        : concat("step-", record.bestStep);
}

/// False if the file is missing or damaged. One from a newer release is an Error.
bool readFinding(const std::filesystem::path& file, const std::function<void(const Json&)>& read) {
    try {
        readVersionedFile(file, findingVersion, read);
        return true;
    } catch (const NewerFormat&) {
        throw;
    } catch (const Error&) {
        return false;
    }
}

} // namespace

KeptFindings::KeptFindings(const RunFolder& run) : folder_(run.findings() / nameOfWeights(run)) {}

std::filesystem::path KeptFindings::fileOf(const std::string& key) const {
    return folder_ / (key + ".json");
}

std::vector<KeptFinding> KeptFindings::list() const {
    std::multimap<std::filesystem::file_time_type, KeptFinding, std::greater<>> byTime;
    std::error_code missing;
    for (const auto& entry : std::filesystem::directory_iterator(folder_, missing)) {
        if (entry.path().extension() != ".json") {
            continue;
        }
        readFinding(entry.path(), [&](const Json& json) {
            const std::vector<std::string> tools = toolNames();
            if (const auto tool = std::ranges::find(tools, json.at("tool").get<std::string>()); tool != tools.end()) {
                byTime.emplace(entry.last_write_time(missing), KeptFinding{entry.path().stem(), json.at("title"),
                                                                           static_cast<Tool>(tool - tools.begin())});
            }
        });
    }
    std::vector<KeptFinding> kept;
    for (auto& [time, one] : byTime) {
        kept.push_back(std::move(one));
    }
    return kept;
}

std::optional<Finding> KeptFindings::find(const std::string& key) const {
    std::optional<Finding> finding;
    readFinding(fileOf(key), [&](const Json& json) { finding = findingFromJson(json); });
    return finding;
}

void KeptFindings::keep(const std::string& key, Tool tool, const Finding& finding, const Task& task) const {
    Json fields{{"tool", toolNames().at(static_cast<std::size_t>(tool))}};
    fields.update(toJson(finding));
    try {
        createFolders(folder_);
        writeVersionedFile(fileOf(key), findingVersion, fields, true);
    } catch (const Error& failure) {
        task.notice(concat("The finding is not kept with the run: ", failure.what()));
    }
}

std::string keyInRun(const RunRecord& record, const Corpus& corpus, const Inquiry& inquiry) {
    constexpr std::size_t keyLength = 20;
    return keyOf(inquiry, corpus, corpus.transcripts.empty() ? "" : layerToInspect(record, corpus))
        .substr(0, keyLength);
}

Finding inquireAndKeep(const Predictor& predictor, const Corpus& corpus, const Inquiry& inquiry, const Task& task) {
    // A run that is training may save other weights meanwhile, and the finding is of those that are loaded.
    const KeptFindings kept(predictor.run());
    Finding finding = inquire(predictor, corpus, inquiry, task);
    kept.keep(keyInRun(predictor.record(), corpus, inquiry), inquiry.tool, finding, task);
    return finding;
}

} // namespace statelens
