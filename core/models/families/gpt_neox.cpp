#include "models/families/family.h"

namespace statelens::families {
namespace {

std::vector<float> neoXFrequencies(const Json& config, std::int64_t headSize) {
    const Json settings = rotarySettingsOf(config, config.value("rotary_emb_base", 10'000.0));
    const double share = fieldOr(settings, "partial_rotary_factor", fieldOr(config, "rotary_pct", 0.25));
    return frequenciesOf(settings,
                         static_cast<std::int64_t>(static_cast<double>(headSize) * std::clamp(share, 0.0, 1.0)));
}

Stack buildNeoX(const Json& config, const WeightSource& source) {
    const auto width = sizeOf(config, "hidden_size");
    const auto inner = sizeOf(config, "intermediate_size");
    const bool hasAttentionBias = config.value("attention_bias", true);
    const auto linear = [&](const std::string& name, std::int64_t out, std::int64_t in, bool hasBias) {
        return joinedLinear(source, {{name, out}}, in, hasBias);
    };
    const auto norm = [&](const std::string& name) {
        return layerNorm(source, name, width, config.value("layer_norm_eps", 1e-5));
    };

    Stack stack;
    stack.heads = stack.keyHeads = sizeOf(config, "num_attention_heads");
    stack.headSize = sizeOfEachHead(width, stack.heads);
    stack.attentionScale = 1 / std::sqrt(stack.headSize);
    stack.interleavesHeads = true;
    stack.frequencies = neoXFrequencies(config, stack.headSize);
    stack.activation = activationNamed(config.value("hidden_act", "gelu"));
    stack.isParallel = config.value("use_parallel_residual", true);
    addTokenTable(stack, source, "gpt_neox.embed_in", sizeOf(config, "vocab_size"), width);
    for (std::int64_t index = 0; index < depthOf(config, "num_hidden_layers"); ++index) {
        const std::string name = concat("gpt_neox.layers.", index, ".");
        stack.layers.push_back(
            {.self = {.projection = linear(name + "attention.query_key_value", 3 * width, width, hasAttentionBias),
                      .output = linear(name + "attention.dense", width, width, hasAttentionBias),
                      .norm = norm(name + "input_layernorm")},
             .feedForward = {.input = linear(name + "mlp.dense_h_to_4h", inner, width, true),
                             .output = linear(name + "mlp.dense_4h_to_h", width, inner, true),
                             .norm = norm(name + "post_attention_layernorm")}});
    }
    stack.finalNorm = norm("gpt_neox.final_layer_norm");
    addOutputTable(stack, source, "embed_out", width);
    return stack;
}

} // namespace

Architecture gptNeoX(const Json& config) {
    const double rate = rateOf(config, "hidden_dropout", 0);
    return {.transformersClass = "GPTNeoXForCausalLM",
            .endTokens = endTokensOf(config),
            .maxLength = lengthOf(config, "max_position_embeddings", 2048),
            .dropout = {.hidden = rate, .attention = rateOf(config, "attention_dropout", 0), .embedding = rate},
            .tiesOutput = config.value("tie_word_embeddings", false),
            .buildStack = [config](Side /*side*/, const WeightSource& source) { return buildNeoX(config, source); }};
}

} // namespace statelens::families
