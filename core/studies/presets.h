#pragma once

#include "studies/study_data.h"

namespace statelens {

struct Preset {
    std::string name;
    std::string title;
};

const std::vector<Preset>& presets();
bool isPreset(const std::string& name);

/// "paper"; "laptop", which takes tiny models and fewer points; "pretrained", which takes a small pretrained model that
/// a processor can train; and "check", which only shows that a study runs.
const std::vector<std::string>& scaleNames();

/// The preset as a spec without its corpus, with sizes that the data can give. Throws a UsageError if it does not suit
/// the data. An empty `model` is the scale's own.
Json presetSpec(const std::string& name, const std::string& scale, const std::string& model, const DataFacts& facts);

} // namespace statelens
