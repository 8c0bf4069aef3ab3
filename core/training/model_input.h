#pragma once

#include "training/token_codec.h"
#include "training/training_data.h"

namespace statelens {

struct ShownToken {
    TokenId id = 0;
    std::string text;
};

/// The source, or one term's target.
struct InputPart {
    std::string name;
    std::vector<ShownToken> tokens;
    bool isCut = false; ///< it fills the model's length
};

/// The tokenizer that a run with these settings would have on the corpus. `locateTokenizer` need not fetch weights.
TokenCodec codecFor(const TrainingSettings& settings, const Corpus& corpus, const ModelLocator& locateTokenizer,
                    const Task& task);

/// What the method reads and learns to write for the context that ends at `step`. The settings' layer must be resolved.
std::vector<InputPart> modelInput(const Transcript& transcript, std::size_t step, const TrainingSettings& settings,
                                  const TokenCodec& codec);

} // namespace statelens
