#pragma once

#include "models/model.h"
#include "models/network/adapter.h"

namespace statelens {

/// How weights are kept that no optimiser will touch.
struct Freezing {
    std::int64_t leastVocabulary = 0; ///< that the adapter needs
    SharedWeights* shared = nullptr;
    std::string key; ///< the same for the same stored weights
};

/// The tensors behind a Model.
class Network {
public:
    Network(Json config, const TensorSource& source, const Compute& compute,
            const std::optional<Freezing>& freezing = {});

    const Json& config() const { return config_; }
    const Architecture& architecture() const { return architecture_; }
    const ModelDescription& description() const { return description_; }
    std::int64_t vocabularySize() const { return mainDecoder_.stack.vocabularySize; }
    /// For inference; training sets the rest.
    Pass newPass(std::stop_token stop) const;
    /// These two are as in Model.
    std::size_t atOnce(std::size_t onProcessor) const;
    void withinMemory(const Task& task, const std::function<void()>& attempt) const;
    std::size_t parameterCount() const;

    /// It has no layers in a decoder-only model.
    const Stack& encoder() const { return encoder_.stack; }
    const Stack& decoder(DecoderRole role) const { return decoderPart(role).stack; }
    /// The stack that reads a context: the encoder, or else the main decoder.
    const Stack& reader() const { return architecture_.isDecoderOnly() ? mainDecoder_.stack : encoder_.stack; }
    bool hasStateDecoder() const { return stateDecoder_.has_value(); }
    const WeightMap& encoderWeights() const { return encoder_.weights; }
    const WeightMap& decoderWeights(DecoderRole role) const { return decoderPart(role).weights; }
    /// The encoder's and the main decoder's, the shared table once.
    WeightMap mainWeights() const;

    void setStateDecoder(const TensorSource& source);
    /// Makes the state decoder the main one with a further adapter, whose weights are then all that it has.
    void setStateAdapter(const TensorSource& source);
    bool hasStateAdapter() const { return stateDecoder_ && stateDecoder_->isAdapter; }
    void removeStateDecoder() { stateDecoder_.reset(); }

    /// For a frozen network, once. `source` gives the adapter's weights.
    void setAdapter(Adapter adapter, const TensorSource& source);
    const std::optional<Adapter>& adapter() const { return adapter_; }
    bool hasOwnOutputTable() const { return mainDecoder_.stack.vocabulary.weight != mainDecoder_.stack.tokenTable; }
    /// The name of the token table's layer.
    std::string embeddingModule() const;
    /// As in Model. Without a stream to draw from, the tokens keep the rows that they have.
    void addTokens(const TokenIds& tokens, std::optional<Random> random);

    /// Throws an Error for a sequence that is empty, too long or outside the vocabulary.
    void requireValid(const TokenIds& tokens) const;

private:
    struct Part {
        Stack stack;
        WeightMap weights;
        bool isAdapter = false;
    };

    Part build(Side side, const TensorSource& source, const WeightMap& shared,
               const std::optional<Freezing>& freezing = {}) const;
    void growVocabulary(std::int64_t size, Random random);
    /// Gives the stacks the adapter's own rows of tokens.
    void attachTokenRows(const TensorSource& source);
    void addTokensToAdapter(const TokenIds& tokens, std::optional<Random> random);
    void redrawTokens(const TokenIds& tokens, Random random);
    bool sharesTokenRows() const;
    const Part& decoderPart(DecoderRole role) const;

    Json config_;
    Architecture architecture_;
    ModelDescription description_;
    Pass inference_;
    mutable int halvings_ = 0; ///< of the work that is done at once, since memory ran out
    Part encoder_;
    Part mainDecoder_;
    std::optional<Part> stateDecoder_;
    std::optional<Adapter> adapter_;
};

/// Runs `allocate`, and turns LibTorch's report of a full memory into an Error that says what did not fit.
void requireRoom(const at::Device& device, const std::string& what, const std::function<void()>& allocate);

/// Rows for new tokens. Near the mean of a table's rows, a token is unlikely everywhere and leaves other predictions as
/// they were. `spread` is the share of the rows' deviation by which they differ from it.
at::Tensor drawTokenRows(const at::Tensor& table, std::int64_t count, double spread, Random random);
/// The last vectors of a decoder-only model can be hundreds of times as long as an encoder-decoder's, and would turn a
/// wider spread into logits that take long to mend.
inline constexpr double narrowSpread = 0.01;

} // namespace statelens
