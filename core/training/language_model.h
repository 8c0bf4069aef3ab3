#pragma once

#include "models/model.h"
#include "training/run_folder.h"
#include "training/token_codec.h"

namespace statelens {

/// A model with the tokenizer that belongs to it.
struct LanguageModel {
    Model model;
    TokenCodec codec;

    static LanguageModel load(const std::filesystem::path& folder, const Compute& compute);
    void save(const std::filesystem::path& folder) const;
    /// Makes [START] and [END] single tokens.
    void addMarkers(Random random);
};

} // namespace statelens
