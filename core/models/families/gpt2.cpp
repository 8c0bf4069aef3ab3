#include "models/families/family.h"

namespace statelens::families {
namespace {

Stack buildGpt2(const Json& config, const WeightSource& source) {
    const auto width = sizeOf(config, "n_embd");
    const auto inner = sizeOf(config, "n_inner", 4 * width);
    const auto linear = [&](const std::string& name, std::int64_t out, std::int64_t in) {
        return Linear{
            source(
                {.name = name + ".weight", .shape = {out, in}, .kind = WeightKind::Matrix, .isStoredTransposed = true}),
            source({name + ".bias", {out}, WeightKind::Bias})};
    };
    const auto norm = [&](const std::string& name) {
        return layerNorm(source, name, width, config.value("layer_norm_epsilon", 1e-5));
    };

    Stack stack;
    stack.heads = stack.keyHeads = sizeOf(config, "n_head");
    stack.headSize = sizeOfEachHead(width, stack.heads);
    stack.attentionScale = config.value("scale_attn_weights", true) ? 1 / std::sqrt(stack.headSize) : 1;
    stack.activation = activationNamed(config.value("activation_function", "gelu_new"));
    addTokenTable(stack, source, "transformer.wte", sizeOf(config, "vocab_size"), width);
    stack.positionTable =
        source({"transformer.wpe.weight", {lengthOf(config, "n_positions", 1024), width}, WeightKind::PositionTable});
    for (std::int64_t index = 0; index < depthOf(config, "n_layer"); ++index) {
        const std::string name = concat("transformer.h.", index, ".");
        stack.layers.push_back({.self = {.projection = linear(name + "attn.c_attn", 3 * width, width),
                                         .output = linear(name + "attn.c_proj", width, width),
                                         .norm = norm(name + "ln_1")},
                                .feedForward = {.input = linear(name + "mlp.c_fc", inner, width),
                                                .output = linear(name + "mlp.c_proj", width, inner),
                                                .norm = norm(name + "ln_2")}});
    }
    stack.finalNorm = norm("transformer.ln_f");
    addOutputTable(stack, source, "lm_head", width);
    return stack;
}

} // namespace

Architecture gpt2(const Json& config) {
    requireOption(config, "scale_attn_by_inverse_layer_idx", false);
    requireOption(config, "add_cross_attention", false);
    return {.transformersClass = "GPT2LMHeadModel",
            .endTokens = endTokensOf(config),
            .maxLength = lengthOf(config, "n_positions", 1024),
            .dropout = {.hidden = rateOf(config, "resid_pdrop", 0.1),
                        .attention = rateOf(config, "attn_pdrop", 0.1),
                        .embedding = rateOf(config, "embd_pdrop", 0.1)},
            .tiesOutput = config.value("tie_word_embeddings", true),
            .buildStack = [config](Side /*side*/, const WeightSource& source) { return buildGpt2(config, source); }};
}

} // namespace statelens::families
