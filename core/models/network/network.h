#pragma once

#include "models/model.h"
#include "models/network/architecture.h"

namespace statelens {

struct NamedWeight {
    WeightPointer weight;
    WeightKind kind;
};

/// By the names that Transformers saves.
using WeightMap = std::map<std::string, NamedWeight>;

/// Gives a weight's first value, on any device; undefined for an output table that is the token table.
using TensorSource = std::function<at::Tensor(const WeightSpec&)>;

/// Sources end to end, as the encoder read them.
struct Encodings::Data {
    at::Tensor hidden;
    std::vector<std::int64_t> starts; ///< with one more entry for the end
    /// Computed once for each decoder that reads them.
    mutable std::map<DecoderRole, std::vector<KeysAndValues>> projected;

    /// Lets `count` more decoder tokens look at a context.
    void addQueries(AttentionPlan& crossPlan, std::size_t context, std::int64_t count) const;
};

/// The tensors behind a Model.
class Network {
public:
    Network(Json config, const TensorSource& source, const Compute& compute);

    const Json& config() const { return config_; }
    const Architecture& architecture() const { return architecture_; }
    std::int64_t vocabularySize() const { return encoder_.stack.tokenTable->value.size(0); }
    /// For inference; training sets the rest.
    Pass newPass(std::stop_token stop) const;

    const Stack& decoder(DecoderRole role) const { return decoderPart(role).stack; }
    bool hasStateDecoder() const { return stateDecoder_.has_value(); }
    const WeightMap& encoderWeights() const { return encoder_.weights; }
    const WeightMap& decoderWeights(DecoderRole role) const { return decoderPart(role).weights; }
    /// The encoder's and the main decoder's, the shared table once.
    WeightMap mainWeights() const;

    void setStateDecoder(const TensorSource& source);
    void removeStateDecoder() { stateDecoder_.reset(); }
    void growVocabulary(std::int64_t size, Random random);

    /// Throws an Error for a sequence that is empty, too long or outside the vocabulary.
    void requireValid(const TokenIds& tokens) const;
    /// `layers` stops the encoder after that many of its layers; -1 runs all.
    Encodings::Data encode(std::span<const TokenIds> sources, Pass& pass, std::int64_t layers = -1) const;

private:
    struct Part {
        Stack stack;
        WeightMap weights;
    };

    Part build(Side side, const TensorSource& source, const WeightMap& shared) const;
    const Part& decoderPart(DecoderRole role) const;

    Json config_;
    Architecture architecture_;
    Pass inference_;
    Part encoder_;
    Part mainDecoder_;
    std::optional<Part> stateDecoder_;
};

/// Standard normal numbers from the stream, the same on every device.
at::Tensor drawNormal(at::IntArrayRef shape, Random random);

} // namespace statelens
