#pragma once

#include "interpret/inquiry.h"

namespace statelens {

struct KeptFinding {
    std::string key;
    std::string title;
    Tool tool = Tool::Patching;
};

/// The findings in a run's folder that are of the weights that it has now. It never loads the model.
class KeptFindings {
public:
    explicit KeptFindings(const RunFolder& run);

    /// The newest first. A damaged file is left out, since it can be computed again.
    std::vector<KeptFinding> list() const;
    std::optional<Finding> find(const std::string& key) const;
    /// Where the folder cannot be written to, the task is told.
    void keep(const std::string& key, Tool tool, const Finding& finding, const Task& task) const;

private:
    std::filesystem::path fileOf(const std::string& key) const;

    std::filesystem::path folder_;
};

/// inquire(), with its finding kept.
Finding inquireAndKeep(const Predictor& predictor, const Corpus& corpus, const Inquiry& inquiry, const Task& task);
/// The key that inquireAndKeep() uses.
std::string keyInRun(const RunRecord& record, const Corpus& corpus, const Inquiry& inquiry);

} // namespace statelens
