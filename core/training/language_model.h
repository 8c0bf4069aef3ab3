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

/// `precision` is "fp32", "tf32", "bf16" or "auto", which takes bf16 where the device has instructions for it and the
/// weights in the folder are large enough to gain by them. If the device "auto" passes over a faulty GPU, the task is
/// told.
Compute chooseCompute(const std::string& device, const std::string& precision, const std::filesystem::path& modelFolder,
                      const Task& task);
std::string nameOf(Precision precision);

} // namespace statelens
