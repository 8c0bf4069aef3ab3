#pragma once

#include "studies/stage_store.h"
#include "training/train.h"

namespace statelens {

struct StageEstimate {
    double seconds = 0;
    std::uint64_t bytes = 0; ///< that stay on the disk
};

/// For each stage that is not trained yet, from a trial of a few steps of each method. It is the time of training to
/// the last step, without early stopping and without measuring on the test data.
std::vector<StageEstimate> estimateStages(const StudyPlan& plan, const StudyData& data, const StageStore& store,
                                          const std::string& device, const ModelLocator& locateModel, const Task& task);

/// "12 stages, 3 of them done. The rest takes about 5 min 10 s of training, and 20 MB."
std::string describeCost(const std::vector<StageStatus>& statuses, const std::vector<StageEstimate>& estimates);

/// Where the study's served stages send text, and about how many requests that takes. It is empty if it has none.
std::string describeServers(const StudyPlan& plan, const Corpus& test);

} // namespace statelens
