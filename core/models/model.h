#pragma once

#include "models/device.h"
#include "support/random.h"
#include "support/task.h"
#include "support/tokens.h"

#include "models/model_description.h"
#include "models/model_files.h"
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

namespace statelens {

class Network;
struct Weight;

/// A model has its main decoder, and may have a second one for states: a copy, or an adapter on the main one.
enum class DecoderRole { Main, State };

enum class ModelFamily { Bart, T5, Llama };

struct ModelShape {
    std::int64_t vocabulary = 0;
    std::int64_t width = 0;
    std::int64_t heads = 0;
    std::int64_t feedForward = 0;
    std::int64_t encoderLayers = 0; ///< Llama has none
    std::int64_t decoderLayers = 0;
    std::int64_t positions = 1024;
    TokenId begin = 0;
    TokenId padding = 1;
    TokenId end = 2;
};

/// The frozen weights of adapters' base models. Models that are loaded with one of these hold each weight once, and
/// must then take turns on one thread. A weight is freed with the last model that has it.
struct SharedWeights {
    std::map<std::string, std::weak_ptr<Weight>> byKey;
};

/// LoRA on every linear layer but the output layer.
struct NewAdapter {
    std::int64_t rank = 0;
    double alpha = 0;
    AdapterBase base;
    Random random{0};
};

struct LoadOptions {
    /// For an adapter's folder, that of its base model.
    std::filesystem::path baseFolder;
    /// What the adapter says of its base when it is saved again, if not what it said.
    std::optional<AdapterBase> base;
    /// Adds the adapter into the weights, which makes an ordinary model of the two.
    bool mergesAdapter = false;
    /// For an ordinary model's folder: freezes its weights under this.
    std::optional<NewAdapter> newAdapter;
    SharedWeights* shared = nullptr;
    std::stop_token stop; ///< is heeded before each weight
};

struct DecodingOptions {
    DecoderRole decoder = DecoderRole::Main;
    /// These get probability zero, and the rest is renormalised.
    TokenIds banned;
    std::stop_token stop;
};

/// Contexts as a model has read them: an encoder's output, or a decoder-only model's keys and values. Copies share the
/// tensors.
class Contexts {
public:
    struct Data;
    explicit Contexts(std::shared_ptr<const Data> data) : data_(std::move(data)) {}
    const Data& data() const { return *data_; }

private:
    std::shared_ptr<const Data> data_;
};

/// Some of the tokens of a context that was read.
struct TokenChoice {
    std::size_t context = 0;
    std::vector<std::int64_t> places;
    /// Where a model with rotary positions finds them, one for each place. If it is empty they stay where they were.
    std::vector<std::int64_t> movedTo;
};

/// Alternative continuations of a prefix, for one of the contexts that were read. The candidates must outlive the call.
struct CandidateSet {
    std::size_t context = 0;
    TokenIds prefix; ///< taken as given: its probability is not counted
    std::span<const TokenIds> candidates;
};

struct ScoredCandidate {
    std::size_t index = 0;
    double logProbability = 0;
};

struct GenerationRequest {
    std::size_t context = 0;
    TokenIds prefix; ///< forced, and not returned
    Random random{0};
};

struct GenerationOptions {
    double temperature = 0; ///< 0 is greedy
    std::size_t maxTokens = 64;
    TokenIds endTokens; ///< besides the model's own; the token that ends a sequence is returned with it
};

/// A model of any family. Results for a context do not depend, beyond rounding, on what is batched with it. One thread
/// at a time.
class Model {
public:
    /// From a folder with config.json and safetensors weights, or with an adapter in PEFT's layout.
    static Model load(const std::filesystem::path& folder, const Compute& compute, const LoadOptions& options = {});
    /// False if the folder's configuration or weights are missing or cut short. It loads no tensor.
    static bool isWhole(const std::filesystem::path& folder);
    /// With random weights, which are the same on every device.
    static Model create(ModelFamily family, const ModelShape& shape, Random random, const Compute& compute);
    /// Of the model that create() would make.
    static ModelDescription describe(ModelFamily family, const ModelShape& shape);
    Model(Model&&) noexcept;
    Model& operator=(Model&&) noexcept;
    ~Model();

    /// In Transformers' layout, or an adapter in PEFT's. The state decoder goes into a file of its own, which
    /// Transformers passes over.
    void save(const std::filesystem::path& folder) const;

    std::size_t vocabularySize() const;
    /// The most tokens that a source or a target may have; in a decoder-only model, the two together.
    std::size_t maxLength() const;
    std::size_t parameterCount() const;
    /// About what save() writes.
    std::uint64_t savedBytes() const;
    bool isDecoderOnly() const;
    /// 0 unless its weights are frozen under an adapter.
    std::int64_t adapterRank() const;
    double adapterAlpha() const;
    bool hasStateDecoder() const;

    /// How many contexts, or tokens of them, to answer at once, given the number that suits a processor.
    std::size_t atOnce(std::size_t onProcessor) const;
    /// Runs `attempt`, which encodes, scores or generates. When memory runs out, atOnce() and the decoder's cache are
    /// halved for good, and it is run again, with a notice. It must ask atOnce() anew, and keep nothing of a failure.
    void withinMemory(const Task& task, const std::function<void()>& attempt) const;

    /// For tokens that the tokenizer has just gained: gives them rows, which an adapter then trains.
    void addTokens(const TokenIds& tokens, Random random);
    /// Makes the rows of tokens that it has a part of its adapter, if it has one.
    void trainTokens(const TokenIds& tokens);
    /// A copy of the main decoder with an embedding table of its own, so that training it leaves the encoder alone. A
    /// decoder-only or a frozen model gets an adapter instead, which acts on a state's tokens and not on its context.
    void addStateDecoder(Random random = Random(0));
    void removeStateDecoder();
    /// Redraws the encoder, and with it the embeddings of the main decoder, which is then of no use. A decoder-only
    /// model's layers are redrawn, and its tables of tokens stay.
    void randomiseEncoder(Random random);

    /// A decoder-only model computes what its sources begin with alike only once, and not at all if `earlier` begins so
    /// too.
    Contexts read(std::span<const TokenIds> sources, std::stop_token stop = {},
                  const Contexts* earlier = nullptr) const;
    /// A new context for each list, made of the chosen tokens' vectors, or of their keys and values. A decoder reads
    /// them as a set. A decoder-only model goes on from the last token of the list's first context.
    Contexts assemble(const Contexts& contexts, std::span<const std::vector<TokenChoice>> choices) const;
    /// The summed log-probability of every candidate. Shared prefixes are computed once.
    std::vector<std::vector<double>> score(const Contexts& contexts, std::span<const CandidateSet> sets,
                                           const DecodingOptions& options) const;
    /// Exactly the `count` best of each set, best first, without scoring those that cannot be among them.
    std::vector<std::vector<ScoredCandidate>> best(const Contexts& contexts, std::span<const CandidateSet> sets,
                                                   std::size_t count, const DecodingOptions& options) const;
    std::vector<TokenIds> generate(const Contexts& contexts, std::span<const GenerationRequest> requests,
                                   const GenerationOptions& generation, const DecodingOptions& options) const;

    /// Opaque outside this library.
    Network& network() { return *network_; }
    const Network& network() const { return *network_; }

private:
    explicit Model(std::unique_ptr<Network> network);

    std::unique_ptr<Network> network_;
};

} // namespace statelens
