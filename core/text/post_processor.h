#pragma once

#include "support/tokens.h"

#include <nlohmann/json_fwd.hpp>

#include <cstddef>

namespace statelens {

/// The tokens that the "post_processor" of tokenizer.json puts around one text.
struct PostProcessor {
    /// Every id must be below `vocabularySize`.
    PostProcessor(const nlohmann::json& description, std::size_t vocabularySize);
    PostProcessor() = default;

    TokenIds leading;
    TokenIds trailing;
};

} // namespace statelens
