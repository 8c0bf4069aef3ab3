#include "models/families/llama.h"

namespace statelens::families {
namespace {

/// Local and global layers have rotary settings of their own. An older file's scaling is for the global ones.
std::vector<float> gemmaFrequencies(const Json& config, bool isLocal, std::int64_t headSize) {
    const Json byType = fieldOr(config, "rope_parameters", Json::object());
    Json settings = fieldOr(byType, isLocal ? "sliding_attention" : "full_attention", Json::object());
    if (isLocal) {
        settings.emplace("rope_theta", fieldOr(config, "rope_local_base_freq", 10'000));
    } else {
        settings.update(fieldOr(config, "rope_scaling", Json::object()));
        settings.emplace("rope_theta", fieldOr(config, "rope_theta", 1'000'000));
    }
    return frequenciesOf(settings, headSize);
}

void adjustForGemma(const Json& config, Stack& stack) {
    stack.tokenScale = std::sqrt(sizeOf(config, "hidden_size"));
    stack.attentionScale = 1 / std::sqrt(config.value("query_pre_attn_scalar", 256.0));
    stack.activation = activationNamed(config.value("hidden_activation", "gelu_pytorch_tanh"));
    const auto period = sizeOf(config, "sliding_window_pattern", 6);
    addWindow(config, stack, [&](std::int64_t index) { return (index + 1) % period != 0; });
    stack.frequencies = gemmaFrequencies(config, false, stack.headSize);
    stack.localFrequencies = gemmaFrequencies(config, true, stack.headSize);
}

} // namespace

Architecture gemma3(const Json& config) {
    requireOption(config, "attn_logit_softcapping", nullptr);
    requireOption(config, "final_logit_softcapping", nullptr);
    requireOption(config, "use_bidirectional_attention", false);
    const LlamaKin kin{.transformersClass = "Gemma3ForCausalLM",
                       .defaults = {{"max_position_embeddings", 131'072},
                                    {"sliding_window", 4096},
                                    {"head_dim", 256},
                                    {"num_key_value_heads", 4},
                                    {"tie_word_embeddings", true}},
                       .headNorms = LlamaKin::HeadNorms::EachHead,
                       .normsAddOne = true,
                       .afterAttention = "post_attention_layernorm",
                       .beforeFeedForward = "pre_feedforward_layernorm",
                       .afterFeedForward = "post_feedforward_layernorm",
                       .adjust = adjustForGemma};
    return kin.architectureFor(config);
}

} // namespace statelens::families
