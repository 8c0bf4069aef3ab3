#include "models/weights/random_model.h"

namespace statelens {
namespace {

/// Waves of falling frequency. With them "three tokens back" is one linear map at every position, which a small model
/// would otherwise have to learn for each position apart.
at::Tensor waves(std::int64_t positions, std::int64_t width) {
    constexpr double fastest = 1.5;
    constexpr double fastestOverSlowest = 200;
    const at::Tensor frequencies = at::pow(fastestOverSlowest, -at::linspace(0, 1, width / 2, at::kDouble)) * fastest;
    const at::Tensor angles = at::outer(at::arange(positions, at::kDouble), frequencies);
    return at::cat({angles.sin(), angles.cos()}, 1).to(at::kFloat) * std::sqrt(2.0);
}

Json bartConfig(const ModelShape& shape) {
    return {{"model_type", "bart"},
            {"is_encoder_decoder", true},
            {"vocab_size", shape.vocabulary},
            {"d_model", shape.width},
            {"encoder_layers", shape.encoderLayers},
            {"decoder_layers", shape.decoderLayers},
            {"encoder_attention_heads", shape.heads},
            {"decoder_attention_heads", shape.heads},
            {"encoder_ffn_dim", shape.feedForward},
            {"decoder_ffn_dim", shape.feedForward},
            {"max_position_embeddings", shape.positions},
            {"activation_function", "gelu"},
            {"scale_embedding", false},
            {"dropout", 0.0},
            {"attention_dropout", 0.0},
            {"activation_dropout", 0.0},
            {"bos_token_id", shape.begin},
            {"pad_token_id", shape.padding},
            {"eos_token_id", shape.end},
            {"decoder_start_token_id", shape.end}};
}

Json t5Config(const ModelShape& shape) {
    return {{"model_type", "t5"},
            {"is_encoder_decoder", true},
            {"vocab_size", shape.vocabulary},
            {"d_model", shape.width},
            {"d_kv", shape.width / shape.heads},
            {"d_ff", shape.feedForward},
            {"num_heads", shape.heads},
            {"num_layers", shape.encoderLayers},
            {"num_decoder_layers", shape.decoderLayers},
            {"feed_forward_proj", "gated-gelu"},
            {"scale_decoder_outputs", false},
            {"dropout_rate", 0.0},
            {"pad_token_id", shape.padding},
            {"eos_token_id", shape.end},
            {"decoder_start_token_id", shape.padding}};
}

Json llamaConfig(const ModelShape& shape) {
    return {{"model_type", "llama"},
            {"vocab_size", shape.vocabulary},
            {"hidden_size", shape.width},
            {"intermediate_size", shape.feedForward},
            {"num_hidden_layers", shape.decoderLayers},
            {"num_attention_heads", shape.heads},
            {"num_key_value_heads", shape.heads},
            {"max_position_embeddings", shape.positions},
            {"tie_word_embeddings", true},
            {"bos_token_id", shape.begin},
            {"pad_token_id", shape.padding},
            {"eos_token_id", shape.end}};
}

} // namespace

// BART's deviation of 0.02 suits a width near a thousand; these scale with the width.
at::Tensor initialValue(const WeightSpec& spec, Random random) {
    const double unit = 1 / std::sqrt(spec.shape.back());
    switch (spec.kind) {
    case WeightKind::Matrix:
        return drawNormal(spec.shape, random) * unit * 0.6;
    case WeightKind::TokenTable:
        return drawNormal(spec.shape, random) * unit;
    case WeightKind::PositionTable:
        return waves(spec.shape[0], spec.shape[1]) * unit;
    case WeightKind::Gain:
        return at::ones(spec.shape);
    case WeightKind::Bias:
    case WeightKind::OutputBias:
        return at::zeros(spec.shape);
    case WeightKind::OutputTable:
        break;
    }
    return {};
}

Json configurationFor(ModelFamily family, const ModelShape& shape) {
    if (family == ModelFamily::Llama) {
        return llamaConfig(shape);
    }
    return family == ModelFamily::Bart ? bartConfig(shape) : t5Config(shape);
}

std::unique_ptr<Network> createRandomModel(ModelFamily family, const ModelShape& shape, Random random,
                                           const Compute& compute) {
    return std::make_unique<Network>(
        configurationFor(family, shape),
        [&](const WeightSpec& spec) { return initialValue(spec, random.fork(spec.name)); }, compute);
}

} // namespace statelens
