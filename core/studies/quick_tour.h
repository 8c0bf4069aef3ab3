#pragma once

#include "studies/study_data.h"

namespace statelens {

struct QuickTourOptions {
    std::int64_t seed = 1;
    /// Multiplies the amounts of data and the training steps. The effects need 1; less shows the mechanics sooner.
    double scale = 1;
};

/// A small study on generated Alchemy, and its transcripts.
StudySpec quickTourSpec(const QuickTourOptions& options);
StudyData quickTourData(const QuickTourOptions& options);

} // namespace statelens
