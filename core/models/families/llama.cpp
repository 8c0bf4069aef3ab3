#include "models/families/llama.h"

namespace statelens::families {
namespace {

Stack buildLlama(const LlamaKin& kin, const Json& config, const WeightSource& source) {
    const auto width = sizeOf(config, "hidden_size");
    const auto inner = sizeOf(config, "intermediate_size");
    const bool hasAttentionBias = config.value("attention_bias", false) && !kin.hasProjectionBias;
    const bool hasFeedForwardBias = config.value("mlp_bias", false);
    const auto linear = [&](const std::string& name, std::int64_t out, std::int64_t in, bool hasBias) {
        return joinedLinear(source, {{name, out}}, in, hasBias);
    };
    const auto norm = [&](const std::string& parent, const std::string& name, std::int64_t size) -> Norm {
        if (name.empty()) {
            return {};
        }
        // A gain to which one is added starts at zero, as a bias does.
        return {source({parent + name + ".weight", {size}, kin.normsAddOne ? WeightKind::Bias : WeightKind::Gain}),
                nullptr, config.value("rms_norm_eps", 1e-6), kin.normsAddOne};
    };

    Stack stack;
    stack.heads = sizeOf(config, "num_attention_heads");
    stack.keyHeads = sizeOf(config, "num_key_value_heads", stack.heads);
    if (stack.heads % stack.keyHeads != 0) {
        throw Error(concat(stack.heads, " heads cannot share ", stack.keyHeads, " heads of keys evenly"));
    }
    stack.headSize = sizeOf(config, "head_dim", width / stack.heads);
    stack.attentionScale = 1 / std::sqrt(stack.headSize);
    const Json rotary = rotarySettingsOf(config, 10'000);
    requireOption(config, "partial_rotary_factor", 1);
    requireOption(rotary, "partial_rotary_factor", 1);
    stack.frequencies = frequenciesOf(rotary, stack.headSize);
    stack.activation = activationNamed(config.value("hidden_act", "silu"));
    addTokenTable(stack, source, "model.embed_tokens", sizeOf(config, "vocab_size"), width);
    const auto queryWidth = stack.heads * stack.headSize;
    const auto keyWidth = stack.keyHeads * stack.headSize;
    for (std::int64_t index = 0; index < depthOf(config, "num_hidden_layers"); ++index) {
        const std::string name = concat("model.layers.", index, ".");
        const std::string attention = name + "self_attn.";
        Layer layer{.self = {.projection = joinedLinear(source,
                                                        {{attention + "q_proj", queryWidth},
                                                         {attention + "k_proj", keyWidth},
                                                         {attention + "v_proj", keyWidth}},
                                                        width, hasAttentionBias || kin.hasProjectionBias),
                             .output = linear(attention + "o_proj", width, queryWidth, hasAttentionBias),
                             .norm = norm(name, kin.beforeAttention, width),
                             .outputNorm = norm(name, kin.afterAttention, width)},
                    .feedForward = {.input = linear(name + "mlp.up_proj", inner, width, hasFeedForwardBias),
                                    .gate = linear(name + "mlp.gate_proj", inner, width, hasFeedForwardBias),
                                    .output = linear(name + "mlp.down_proj", width, inner, hasFeedForwardBias),
                                    .norm = norm(name, kin.beforeFeedForward, width),
                                    .outputNorm = norm(name, kin.afterFeedForward, width)}};
        if (kin.headNorms != LlamaKin::HeadNorms::None) {
            const bool spansHeads = kin.headNorms == LlamaKin::HeadNorms::AllHeads;
            layer.self.queryNorm = norm(attention, "q_norm", spansHeads ? queryWidth : stack.headSize);
            layer.self.keyNorm = norm(attention, "k_norm", spansHeads ? keyWidth : stack.headSize);
        }
        stack.layers.push_back(std::move(layer));
    }
    stack.finalNorm = norm("model.", "norm", width);
    addOutputTable(stack, source, "lm_head", width);
    if (kin.adjust) {
        kin.adjust(config, stack);
    }
    return stack;
}

} // namespace

Architecture LlamaKin::architectureFor(const Json& stored) const {
    Json config = defaults;
    config.update(stored);
    return {.transformersClass = transformersClass,
            .endTokens = endTokensOf(config),
            .maxLength = lengthOf(config, "max_position_embeddings", 2048),
            .dropout = {.attention = rateOf(config, "attention_dropout", 0)},
            .tiesOutput = config.value("tie_word_embeddings", false),
            .buildStack = [*this, config](Side /*side*/, const WeightSource& source) {
                return buildLlama(*this, config, source);
            }};
}

void addWindow(const Json& config, Stack& stack, const std::function<bool(std::int64_t)>& isLocal) {
    const Json types = fieldOr(config, "layer_types", nullptr);
    for (std::int64_t index = 0; index < std::ssize(stack.layers); ++index) {
        const Json usualType = isLocal(index) ? "sliding_attention" : "full_attention";
        const std::string type = types.is_null() ? usualType : types.at(index);
        if (type == "sliding_attention") {
            stack.layers[index].isLocal = true;
            stack.window = sizeOf(config, "sliding_window");
            stack.localFrequencies = stack.frequencies;
        } else if (type != "full_attention") {
            throw Error(concat("the layer type \"", type, "\" is not supported"));
        }
    }
}

Architecture llama(const Json& config) {
    return LlamaKin{"LlamaForCausalLM"}.architectureFor(config);
}

} // namespace statelens::families
