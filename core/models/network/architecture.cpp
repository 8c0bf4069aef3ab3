#include "models/network/architecture.h"

namespace statelens {
namespace {

std::int64_t wholeNumber(const Json& config, const std::string& key, std::int64_t least, std::int64_t most,
                         const Json& fallback = {}) {
    const Json value = config.contains(key) && !config[key].is_null() ? config[key] : fallback;
    if (!value.is_number_integer() || value < least || value > most) {
        throw Error(concat("\"", key, "\" must be a whole number from ", least, " to ", most));
    }
    return value;
}

std::int64_t sizeOf(const Json& config, const std::string& key, const Json& fallback = {}) {
    return wholeNumber(config, key, 1, 10'000'000, fallback);
}

TokenId tokenOf(const Json& config, const std::string& key, TokenId fallback) {
    return static_cast<TokenId>(wholeNumber(config, key, 0, sizeOf(config, "vocab_size") - 1, fallback));
}

double rateOf(const Json& config, const std::string& key, double fallback) {
    const double rate = config.value(key, fallback);
    if (rate < 0 || rate >= 1) {
        throw Error(concat("\"", key, "\" must be at least 0 and below 1"));
    }
    return rate;
}

Activation activationNamed(const std::string& name) {
    static const std::map<std::string, Activation> known{
        {"gelu", Activation::Gelu}, {"gelu_new", Activation::TanhGelu}, {"gelu_pytorch_tanh", Activation::TanhGelu},
        {"relu", Activation::Relu}, {"silu", Activation::Silu},         {"swish", Activation::Silu}};
    if (!known.contains(name)) {
        throw Error(concat("the activation \"", name, "\" is not supported"));
    }
    return known.at(name);
}

/// One layer that gives the outputs of all the named ones side by side.
Linear joinedLinear(const WeightSource& source, const std::vector<std::string>& names, std::int64_t out,
                    std::int64_t in, bool hasBias) {
    std::vector<WeightSpec> weights;
    std::vector<WeightSpec> biases;
    for (const std::string& name : names) {
        weights.push_back({name + ".weight", {out, in}, WeightKind::Matrix});
        biases.push_back({name + ".bias", {out}, WeightKind::Bias});
    }
    return {source.joined(weights), hasBias ? source.joined(biases) : nullptr};
}

Stack buildBart(const Json& config, Side side, const WeightSource& source) {
    const std::string sideName = side == Side::Encoder ? "encoder" : "decoder";
    const std::string root = "model." + sideName + ".";
    const auto width = sizeOf(config, "d_model");
    const auto inner = sizeOf(config, sideName + "_ffn_dim");
    const auto vocabulary = sizeOf(config, "vocab_size");
    const auto linear = [&](const std::string& name, std::int64_t out, std::int64_t in) {
        return joinedLinear(source, {name}, out, in, true);
    };
    const auto norm = [&](const std::string& name) {
        return Norm{source({name + ".weight", {width}, WeightKind::Gain}),
                    source({name + ".bias", {width}, WeightKind::Bias}), 1e-5};
    };
    const auto attention = [&](const std::string& name, bool isCross) {
        const auto joined = [&](const std::vector<std::string>& names) {
            return joinedLinear(source, names, width, width, true);
        };
        AttentionBlock block{.output = linear(name + ".out_proj", width, width), .norm = norm(name + "_layer_norm")};
        if (isCross) {
            block.projection = joined({name + ".q_proj"});
            block.sourceProjection = joined({name + ".k_proj", name + ".v_proj"});
        } else {
            block.projection = joined({name + ".q_proj", name + ".k_proj", name + ".v_proj"});
        }
        return block;
    };

    Stack stack;
    stack.heads = sizeOf(config, sideName + "_attention_heads");
    if (width % stack.heads != 0) {
        throw Error(concat("a width of ", width, " cannot be divided among ", stack.heads, " heads"));
    }
    stack.attentionScale = std::sqrt(static_cast<double>(stack.heads) / static_cast<double>(width));
    stack.activation = activationNamed(config.value("activation_function", "gelu"));
    stack.vocabularySize = vocabulary;
    stack.tokenTable = source({"model.shared.weight", {vocabulary, width}, WeightKind::TokenTable});
    stack.tokenScale = config.value("scale_embedding", false) ? std::sqrt(width) : 1;
    stack.firstPositionRow = 2;
    const auto positionRows = sizeOf(config, "max_position_embeddings", 1024) + stack.firstPositionRow;
    stack.positionTable = source({root + "embed_positions.weight", {positionRows, width}, WeightKind::PositionTable});
    stack.outerNorm = norm(root + "layernorm_embedding");
    for (std::int64_t index = 0; index < sizeOf(config, sideName + "_layers"); ++index) {
        const std::string name = concat(root, "layers.", index, ".");
        stack.layers.push_back({attention(name + "self_attn", false),
                                side == Side::Decoder ? attention(name + "encoder_attn", true) : AttentionBlock{},
                                {linear(name + "fc1", inner, width),
                                 {},
                                 linear(name + "fc2", width, inner),
                                 norm(name + "final_layer_norm")}});
    }
    if (side == Side::Decoder) {
        const WeightPointer own = source({"lm_head.weight", {vocabulary, width}, WeightKind::OutputTable});
        stack.vocabulary = {own ? own : stack.tokenTable,
                            source({"final_logits_bias", {1, vocabulary}, WeightKind::OutputBias})};
    }
    return stack;
}

Stack buildT5(const Json& config, Side side, const WeightSource& source) {
    const bool decoder = side == Side::Decoder;
    const std::string root = decoder ? "decoder." : "encoder.";
    const auto width = sizeOf(config, "d_model");
    const auto inner = sizeOf(config, "d_ff");
    const auto vocabulary = sizeOf(config, "vocab_size");
    const auto heads = sizeOf(config, "num_heads");
    const auto attentionWidth = heads * sizeOf(config, "d_kv");
    const auto linear = [&](const std::string& name, std::int64_t out, std::int64_t in) {
        return joinedLinear(source, {name}, out, in, false);
    };
    const auto norm = [&](const std::string& name) {
        return Norm{source({name + "layer_norm.weight", {width}, WeightKind::Gain}), nullptr,
                    config.value("layer_norm_epsilon", 1e-6)};
    };
    const auto attention = [&](const std::string& parent, bool isCross) {
        const std::string name = parent + (isCross ? "EncDecAttention" : "SelfAttention");
        const auto joined = [&](const std::vector<std::string>& names) {
            return joinedLinear(source, names, attentionWidth, width, false);
        };
        AttentionBlock block{.output = linear(name + ".o", width, attentionWidth), .norm = norm(parent)};
        if (isCross) {
            block.projection = joined({name + ".q"});
            block.sourceProjection = joined({name + ".k", name + ".v"});
        } else {
            block.projection = joined({name + ".q", name + ".k", name + ".v"});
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
    stack.heads = heads;
    stack.normFirst = true;
    stack.activation =
        projection == "gated-gelu" ? Activation::TanhGelu : activationNamed(std::string(split(projection, "-").back()));
    stack.vocabularySize = vocabulary;
    stack.tokenTable = source({"shared.weight", {vocabulary, width}, WeightKind::TokenTable});
    const auto buckets = wholeNumber(config, "relative_attention_num_buckets", 4, 100'000, 32);
    stack.relativeBias = RelativeBias{
        source({root + "block.0.layer.0.SelfAttention.relative_attention_bias.weight",
                {buckets, heads},
                WeightKind::Matrix}),
        wholeNumber(config, "relative_attention_max_distance", buckets / 2 + 1, 10'000'000, 128), !decoder};
    stack.outerNorm = norm(root + "final_");
    const auto encoderLayers = sizeOf(config, "num_layers");
    const auto layers = decoder ? sizeOf(config, "num_decoder_layers", encoderLayers) : encoderLayers;
    for (std::int64_t index = 0; index < layers; ++index) {
        const std::string name = concat(root, "block.", index, ".layer.");
        stack.layers.push_back({attention(name + "0.", false),
                                decoder ? attention(name + "1.", true) : AttentionBlock{},
                                feedForward(name + (decoder ? "2." : "1."))});
    }
    if (decoder) {
        const WeightPointer own = source({"lm_head.weight", {vocabulary, width}, WeightKind::OutputTable});
        stack.vocabulary = {own ? own : stack.tokenTable, nullptr};
        if (config.value("scale_decoder_outputs", config.value("tie_word_embeddings", true))) {
            stack.outputScale = 1 / std::sqrt(width);
        }
    }
    return stack;
}

} // namespace

Architecture architectureOf(const Json& config) {
    const std::string type = config.value("model_type", "");
    if (type == "bart") {
        return {"BartForConditionalGeneration",
                tokenOf(config, "decoder_start_token_id", 2),
                tokenOf(config, "eos_token_id", 2),
                wholeNumber(config, "max_position_embeddings", 8, 10'000'000, 1024),
                {rateOf(config, "dropout", 0.1), rateOf(config, "attention_dropout", 0),
                 rateOf(config, "activation_dropout", 0)},
                [config](Side side, const WeightSource& source) { return buildBart(config, side, source); }};
    }
    if (type == "t5") {
        // Relative positions set no limit of their own. This one bounds the quadratic cost, at BART's.
        constexpr std::int64_t maxLength = 1024;
        const double rate = rateOf(config, "dropout_rate", 0.1);
        return {"T5ForConditionalGeneration",
                tokenOf(config, "decoder_start_token_id", 0),
                tokenOf(config, "eos_token_id", 1),
                maxLength,
                {rate, rate, rate},
                [config](Side side, const WeightSource& source) { return buildT5(config, side, source); }};
    }
    throw Error(concat("the architecture \"", type, "\" is not supported; StateLens reads \"bart\" and \"t5\""));
}

} // namespace statelens
