#pragma once

#include "models/model.h"
#include "models/network/architecture.h"

namespace statelens {

/// One of Transformers' tensors, as a part of a weight that may also hold others, or padding.
struct NamedWeight {
    WeightPointer weight;
    WeightKind kind;
    std::vector<std::int64_t> shape;
    std::int64_t offset = 0; ///< in numbers

    /// The same part of a tensor that is laid out like the weight, as a view.
    at::Tensor within(const at::Tensor& whole) const {
        return whole.detach().view(-1).narrow(0, offset, c10::multiply_integers(shape)).view(shape);
    }
    at::Tensor value() const { return within(weight->value); }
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
    mutable std::map<DecoderRole, std::vector<at::Tensor>> projected;

    /// Lets `count` more decoder tokens look at a context.
    void addQueries(AttentionPlan& crossPlan, std::size_t context, std::int64_t count) const;
};

/// The tensors behind a Model.
class Network {
public:
    Network(Json config, const TensorSource& source, const Compute& compute);

    const Json& config() const { return config_; }
    const Architecture& architecture() const { return architecture_; }
    std::int64_t vocabularySize() const { return encoder_.stack.vocabularySize; }
    /// For inference; training sets the rest.
    Pass newPass(std::stop_token stop) const;
    /// These two are as in Model.
    std::size_t atOnce(std::size_t onProcessor) const;
    void withinMemory(const Task& task, const std::function<void()>& attempt) const;
    std::size_t parameterCount() const;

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
    mutable int halvings_ = 0; ///< of the work that is done at once, since memory ran out
    Part encoder_;
    Part mainDecoder_;
    std::optional<Part> stateDecoder_;
};

/// Runs `allocate`, and turns LibTorch's report of a full memory into an Error that says what did not fit.
void requireRoom(const at::Device& device, const std::string& what, const std::function<void()>& allocate);

/// Standard normal numbers from the stream, the same on every device.
at::Tensor drawNormal(at::IntArrayRef shape, Random random);

} // namespace statelens
