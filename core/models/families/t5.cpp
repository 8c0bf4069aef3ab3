#include "models/families/family.h"

namespace statelens::families {
namespace {

Stack buildT5(const Json& config, Side side, const WeightSource& source) {
    const bool decoder = side == Side::Decoder;
    const std::string root = decoder ? "decoder." : "encoder.";
    const auto width = sizeOf(config, "d_model");
    const auto inner = sizeOf(config, "d_ff");
    const auto vocabulary = sizeOf(config, "vocab_size");
    const auto heads = sizeOf(config, "num_heads");
    const auto attentionWidth = heads * sizeOf(config, "d_kv");
    const auto linear = [&](const std::string& name, std::int64_t out, std::int64_t in) {
        return joinedLinear(source, {{name, out}}, in, false);
    };
    const auto norm = [&](const std::string& name) {
        return Norm{source({name + "layer_norm.weight", {width}, WeightKind::Gain}), nullptr,
                    config.value("layer_norm_epsilon", 1e-6)};
    };
    const auto attention = [&](const std::string& parent, bool isCross) {
        const std::string name = parent + (isCross ? "EncDecAttention" : "SelfAttention");
        const auto part = [&](const char* letter) { return std::pair(concat(name, ".", letter), attentionWidth); };
        AttentionBlock block{.output = linear(name + ".o", width, attentionWidth), .norm = norm(parent)};
        if (isCross) {
            block.projection = joinedLinear(source, {part("q")}, width, false);
            block.sourceProjection = joinedLinear(source, {part("k"), part("v")}, width, false);
        } else {
            block.projection = joinedLinear(source, {part("q"), part("k"), part("v")}, width, false);
        }
        return block;
    };
    const std::string projection = config.value("feed_forward_proj", "relu");
    const bool gated = projection.starts_with("gated-");
    const auto feedForward = [&](const std::string& block) {
        const std::string name = block + "DenseReluDense.";
        return FeedForwardBlock{linear(name + (gated ? "wi_1" : "wi"), inner, width),
                                gated ? linear(name + "wi_0", inner, width) : Linear{},
                                linear(name + "wo", width, inner), norm(block)};
    };

    Stack stack;
    stack.heads = stack.keyHeads = heads;
    stack.headSize = attentionWidth / heads;
    stack.dropsResult = true;
    stack.activation =
        projection == "gated-gelu" ? Activation::TanhGelu : activationNamed(std::string(split(projection, "-").back()));
    addTokenTable(stack, source, "shared", vocabulary, width);
    const auto buckets = wholeNumber(config, "relative_attention_num_buckets", 4, 100'000, 32);
    stack.relativeBias = RelativeBias{
        source({root + "block.0.layer.0.SelfAttention.relative_attention_bias.weight",
                {buckets, heads},
                WeightKind::Matrix}),
        wholeNumber(config, "relative_attention_max_distance", buckets / 2 + 1, 10'000'000, 128), !decoder};
    stack.finalNorm = norm(root + "final_");
    const auto encoderLayers = depthOf(config, "num_layers");
    const auto layers = decoder ? depthOf(config, "num_decoder_layers", encoderLayers) : encoderLayers;
    for (std::int64_t index = 0; index < layers; ++index) {
        const std::string name = concat(root, "block.", index, ".layer.");
        stack.layers.push_back({attention(name + "0.", false),
                                decoder ? attention(name + "1.", true) : AttentionBlock{},
                                feedForward(name + (decoder ? "2." : "1."))});
    }
    if (decoder) {
        addOutputTable(stack, source, "lm_head", width);
        if (config.value("scale_decoder_outputs", config.value("tie_word_embeddings", true))) {
            stack.outputScale = 1 / std::sqrt(width);
        }
    }
    return stack;
}

} // namespace

Architecture t5(const Json& config) {
    const double rate = rateOf(config, "dropout_rate", 0.1);
    return {.transformersClass = "T5ForConditionalGeneration",
            .decoderStart = tokenOf(config, "decoder_start_token_id", 0),
            .endTokens = {tokenOf(config, "eos_token_id", 1)},
            // Relative positions set no limit of their own. This one bounds the quadratic cost, at BART's.
            .maxLength = 1024,
            .dropout = {rate, rate, rate, rate},
            .tiesOutput = config.value("tie_word_embeddings", true),
            .tiesAddedRows = true,
            .buildStack = [config](Side side, const WeightSource& source) { return buildT5(config, side, source); }};
}

} // namespace statelens::families
