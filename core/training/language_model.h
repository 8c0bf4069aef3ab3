#pragma once

#include "models/model.h"
#include "training/run_folder.h"
#include "training/token_codec.h"

namespace statelens {

/// A model with the tokenizer that belongs to it.
struct LanguageModel {
    Model model;
    TokenCodec codec;
    Warning rounding; ///< it counts if the model was loaded in a precision that spoils it

    /// An adapter's base is found, and downloaded if need be, unless the options give its folder.
    static LanguageModel load(const std::filesystem::path& folder, const Compute& compute, const Task& task = {},
                              LoadOptions options = {});
    void save(const std::filesystem::path& folder) const;
    /// Makes [START] and [END] single tokens.
    void addMarkers(Random random);
};

/// `precision` is "fp32", "tf32", "bf16" or "auto", which takes bf16 where the device has instructions for it and the
/// model in the folder is large enough to gain by them and is not spoiled by them. If the device "auto" passes over a
/// faulty GPU, the task is told.
Compute chooseCompute(const std::string& device, const std::string& precision, const std::filesystem::path& modelFolder,
                      const Task& task);
Precision choosePrecision(const DeviceInfo& found, const std::string& precision, std::uintmax_t bytesOfWeights,
                          bool needsFp32);
std::string nameOf(Precision precision);

} // namespace statelens
