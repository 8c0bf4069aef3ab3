#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace statelens {

/// What is known of a model without loading any weights.
struct ModelDescription {
    std::int64_t width = 0;
    std::int64_t encoderLayers = 0;
    std::int64_t decoderLayers = 0;
    std::string family; ///< Transformers' model_type
    std::int64_t maxLength = 0;
    std::int64_t parameters = 0;
    /// The inputs and outputs of all linear layers but the output layer, added up. An adapter has this many parameters
    /// for each of its ranks.
    std::int64_t linearWidths = 0;

    bool isDecoderOnly() const { return encoderLayers == 0 && decoderLayers > 0; }
    /// Pythia's activations are so large that bf16 rounds its predictions away.
    bool needsFp32() const { return family == "gpt_neox"; }
    /// About what the backward pass keeps of a token, in fp32: each linear layer's input and output, and half as much
    /// again for what lies between them.
    std::int64_t activationBytesPerToken() const { return 6 * linearWidths; }
};

/// Of the adapter that serves as a state decoder.
inline constexpr std::int64_t stateAdapterRank = 32;

/// On a processor, a decoder-only model learns a batch in pieces whose activations take about this much.
inline constexpr std::int64_t mostActivationBytes = 2'500'000'000;

/// From the folder's config.json. A model that is not supported is a FileError that says what is not.
ModelDescription describeModel(const std::filesystem::path& folder);

} // namespace statelens
