#include "models/families/family.h"

namespace statelens::families {
namespace {

Stack buildBart(const Json& config, Side side, const WeightSource& source) {
    const std::string sideName = side == Side::Encoder ? "encoder" : "decoder";
    const std::string root = "model." + sideName + ".";
    const auto width = sizeOf(config, "d_model");
    const auto inner = sizeOf(config, sideName + "_ffn_dim");
    const auto vocabulary = sizeOf(config, "vocab_size");
    const auto linear = [&](const std::string& name, std::int64_t out, std::int64_t in) {
        return joinedLinear(source, {{name, out}}, in, true);
    };
    const auto norm = [&](const std::string& name) { return layerNorm(source, name, width, 1e-5); };
    const auto attention = [&](const std::string& name, bool isCross) {
        const auto part = [&](const char* letter) { return std::pair(concat(name, ".", letter, "_proj"), width); };
        AttentionBlock block{.output = linear(name + ".out_proj", width, width), .norm = norm(name + "_layer_norm")};
        if (isCross) {
            block.projection = joinedLinear(source, {part("q")}, width, true);
            block.sourceProjection = joinedLinear(source, {part("k"), part("v")}, width, true);
        } else {
            block.projection = joinedLinear(source, {part("q"), part("k"), part("v")}, width, true);
        }
        return block;
    };

    Stack stack;
    stack.heads = stack.keyHeads = sizeOf(config, sideName + "_attention_heads");
    stack.headSize = sizeOfEachHead(width, stack.heads);
    stack.normsSums = true;
    stack.attentionScale = std::sqrt(static_cast<double>(stack.heads) / static_cast<double>(width));
    stack.activation = activationNamed(config.value("activation_function", "gelu"));
    addTokenTable(stack, source, "model.shared", vocabulary, width);
    stack.tokenScale = config.value("scale_embedding", false) ? std::sqrt(width) : 1;
    stack.firstPositionRow = 2;
    const auto positionRows = sizeOf(config, "max_position_embeddings", 1024) + stack.firstPositionRow;
    stack.positionTable = source({root + "embed_positions.weight", {positionRows, width}, WeightKind::PositionTable});
    stack.embeddingNorm = norm(root + "layernorm_embedding");
    for (std::int64_t index = 0; index < depthOf(config, sideName + "_layers"); ++index) {
        const std::string name = concat(root, "layers.", index, ".");
        stack.layers.push_back({attention(name + "self_attn", false),
                                side == Side::Decoder ? attention(name + "encoder_attn", true) : AttentionBlock{},
                                {linear(name + "fc1", inner, width),
                                 {},
                                 linear(name + "fc2", width, inner),
                                 norm(name + "final_layer_norm")}});
    }
    if (side == Side::Decoder) {
        addOutputTable(stack, source, "lm_head", width);
        stack.vocabulary.bias = source({"final_logits_bias", {1, vocabulary}, WeightKind::OutputBias});
    }
    return stack;
}

} // namespace

Architecture bart(const Json& config) {
    const double rate = rateOf(config, "dropout", 0.1);
    return {.transformersClass = "BartForConditionalGeneration",
            .decoderStart = tokenOf(config, "decoder_start_token_id", 2),
            .endTokens = {tokenOf(config, "eos_token_id", 2)},
            .maxLength = lengthOf(config, "max_position_embeddings", 1024),
            .dropout = {rate, rateOf(config, "attention_dropout", 0), rateOf(config, "activation_dropout", 0), rate},
            .tiesOutput = config.value("tie_word_embeddings", true),
            .buildStack = [config](Side side, const WeightSource& source) { return buildBart(config, side, source); }};
}

} // namespace statelens::families
