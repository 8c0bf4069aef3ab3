#pragma once

#include "models/families/family.h"

namespace statelens::families {

/// Builds Llama's layers, with the few changes that its kin make. The members' first values are Llama's.
struct LlamaKin {
    enum class HeadNorms { None, EachHead, AllHeads };

    std::string transformersClass;
    /// For the fields that a config.json may leave out, and that Transformers fills otherwise than for Llama.
    Json defaults = Json::object();
    bool hasProjectionBias = false; ///< on queries, keys and values, whatever the configuration says
    HeadNorms headNorms = HeadNorms::None;
    bool normsAddOne = false;
    /// The names of a layer's norms; an empty one is left out.
    std::string beforeAttention = "input_layernorm";
    std::string afterAttention;
    std::string beforeFeedForward = "post_attention_layernorm";
    std::string afterFeedForward;
    /// Whatever else differs. It gets the configuration with its defaults.
    std::function<void(const Json& config, Stack& stack)> adjust;

    Architecture architectureFor(const Json& stored) const;
};

/// Gives the layers that "layer_types" calls sliding a window. Without that list, `isLocal` chooses them by index.
void addWindow(const Json& config, Stack& stack, const std::function<bool(std::int64_t)>& isLocal);
/// Both Qwens may give their upper layers a window.
void addQwenWindow(const Json& config, Stack& stack);

} // namespace statelens::families
