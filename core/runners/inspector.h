#pragma once

#include "evaluation/predictor.h"
#include "workspace/catalogue.h"

namespace statelens {

/// Asks runs about single transcripts, keeping the last model loaded. It lives on one background thread.
class Inspector {
public:
    /// For steps `first` up to `end`.
    std::vector<StatePrediction> states(const RunEntry& run, const Transcript& transcript, std::size_t first,
                                        std::size_t end, const Task& task);
    std::vector<Sample> samples(const RunEntry& run, const Transcript& transcript, std::size_t step, const Task& task);

private:
    const Predictor& predictorOf(const RunEntry& run);

    std::optional<Predictor> predictor_;
    std::pair<std::string, std::optional<std::filesystem::file_time_type>> loaded_;
};

} // namespace statelens
