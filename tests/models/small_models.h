#pragma once

#include "helpers/test_support.h"
#include "models/learner.h"
#include "support/files.h"
#include "support/json.h"

#include <cstring>

namespace statelens::testing {

inline constexpr std::size_t smallVocabulary = 23;

inline Model smallBart(const Compute& compute = {"cpu"}) {
    return Model::create(ModelFamily::Bart, {smallVocabulary, 32, 2, 48, 2, 2}, Random(1), compute);
}

/// Writes a gated T5 with random weights, byte by byte from the format's description.
inline void writeSmallT5(const std::filesystem::path& folder) {
    Json header;
    std::vector<float> numbers;
    Random random(1);
    const auto add = [&](const std::string& name, const std::vector<std::size_t>& shape) {
        const std::size_t begin = numbers.size();
        std::generate_n(std::back_inserter(numbers), shape.front() * (shape.size() > 1 ? shape.back() : 1),
                        [&] { return shape.size() > 1 ? random.uniform() * 0.6 - 0.3 : 1; });
        header[name + ".weight"] = {
            {"dtype", "F32"}, {"shape", shape}, {"data_offsets", {4 * begin, 4 * numbers.size()}}};
    };
    const auto addAttention = [&](const std::string& block, const std::string& kind) {
        for (const char* part : {".q", ".k", ".v"}) {
            add(block + kind + part, {24, 16});
        }
        add(block + kind + ".o", {16, 24});
        add(block + "layer_norm", {16});
    };
    add("shared", {smallVocabulary, 16});
    for (const std::string side : {"encoder", "decoder"}) {
        const std::string last = side + (side == "encoder" ? ".block.0.layer.1." : ".block.0.layer.2.");
        addAttention(side + ".block.0.layer.0.", "SelfAttention");
        add(side + ".block.0.layer.0.SelfAttention.relative_attention_bias", {32, 3});
        add(last + "DenseReluDense.wi_0", {20, 16});
        add(last + "DenseReluDense.wi_1", {20, 16});
        add(last + "DenseReluDense.wo", {16, 20});
        add(last + "layer_norm", {16});
        add(side + ".final_layer_norm", {16});
    }
    addAttention("decoder.block.0.layer.1.", "EncDecAttention");
    const std::string text = header.dump();
    const std::uint64_t length = text.size();
    writeFileAtomically(folder / "model.safetensors",
                        std::string(reinterpret_cast<const char*>(&length), sizeof length) + text +
                            std::string(reinterpret_cast<const char*>(numbers.data()), 4 * numbers.size()));
    writeJsonFile(folder / "config.json", {{"model_type", "t5"},
                                           {"vocab_size", smallVocabulary},
                                           {"d_model", 16},
                                           {"d_ff", 20},
                                           {"d_kv", 8},
                                           {"num_heads", 3},
                                           {"num_layers", 1},
                                           {"dropout_rate", 0},
                                           {"feed_forward_proj", "gated-gelu"}});
}

inline constexpr std::array allFamilies{ModelFamily::Bart, ModelFamily::T5, ModelFamily::Llama};

inline Model smallModel(ModelFamily family, const Compute& compute) {
    if (family != ModelFamily::T5) {
        return Model::create(family, {smallVocabulary, 32, 2, 48, 2, 2}, Random(1), compute);
    }
    const ScratchFolder folder;
    writeSmallT5(folder.path());
    return Model::load(folder.path(), compute);
}

/// Each kind of model, with the CPU's kernels and with the code that GPUs run.
inline void addModelRows() {
    QTest::addColumn<ModelFamily>("family");
    QTest::addColumn<bool>("isPortable");
    constexpr std::array names{"BART", "T5", "decoder-only"};
    for (std::size_t index = 0; index < names.size(); ++index) {
        QTest::addRow("%s", names[index]) << allFamilies[index] << false;
        QTest::addRow("%s, portable", names[index]) << allFamilies[index] << true;
    }
}

/// Few distinct tokens, so that sequences share prefixes.
inline std::vector<TokenIds> drawSequences(std::size_t count, std::size_t longest, std::uint64_t seed) {
    Random random(seed);
    std::vector<TokenIds> sequences(count);
    for (TokenIds& tokens : sequences) {
        std::generate_n(std::back_inserter(tokens), 1 + random.below(longest), [&] { return 3 + random.below(4); });
    }
    return sequences;
}

} // namespace statelens::testing
