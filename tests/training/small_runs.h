#pragma once

#include "formats/formats.h"
#include "helpers/test_support.h"
#include "training/train.h"
#include "worlds/world.h"

namespace statelens::testing {

/// A few generated transcripts, and requests for very small runs on them.
class SmallRuns : public ScratchFolder {
public:
    explicit SmallRuns(std::size_t transcripts = 20) {
        write("train", toNativeText(generateTranscripts(worldNamed("alchemy"), transcripts, 1)));
        write("dev", toNativeText(generateTranscripts(worldNamed("alchemy"), 3, 2)));
    }

    TrainingRequest request(const std::string& name, const std::string& method, std::int64_t steps) const {
        TrainingSettings settings = defaultSettings(method, tinyModel);
        settings.maxSteps = steps;
        settings.batchSize = 8;
        settings.tinyWidth = 32;
        settings.device = "cpu";
        return {path() / "train", path() / "dev", path() / name, settings};
    }
};

} // namespace statelens::testing
