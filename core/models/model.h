#pragma once

#include "models/device.h"
#include "support/random.h"
#include "support/task.h"
#include "support/tokens.h"

#include <filesystem>
#include <memory>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

namespace statelens {

class Network;

/// A model has its main decoder, and may have a second one for states.
enum class DecoderRole { Main, State };

enum class ModelFamily { Bart, T5 };

struct ModelShape {
    std::int64_t vocabulary = 0;
    std::int64_t width = 0;
    std::int64_t heads = 0;
    std::int64_t feedForward = 0;
    std::int64_t encoderLayers = 0;
    std::int64_t decoderLayers = 0;
    std::int64_t positions = 1024;
    TokenId begin = 0;
    TokenId padding = 1;
    TokenId end = 2;
};

struct DecodingOptions {
    DecoderRole decoder = DecoderRole::Main;
    /// These get probability zero, and the rest is renormalised.
    TokenIds banned;
    std::stop_token stop;
};

/// Contexts as the encoder read them. Copies share the tensors.
class Encodings {
public:
    struct Data;
    explicit Encodings(std::shared_ptr<const Data> data) : data_(std::move(data)) {}
    const Data& data() const { return *data_; }

private:
    std::shared_ptr<const Data> data_;
};

/// Some of an encoded context's tokens.
struct TokenChoice {
    std::size_t context = 0;
    std::vector<std::int64_t> places;
};

/// Alternative continuations of a prefix, for one of the encoded contexts. The candidates must outlive the call.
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

/// BART or T5. Results for a context do not depend, beyond rounding, on what is batched with it. One thread at a time.
class Model {
public:
    /// From a folder with config.json and safetensors weights.
    static Model load(const std::filesystem::path& folder, const Compute& compute);
    /// False if the folder's configuration or weights are missing or cut short. It loads no tensor.
    static bool isWhole(const std::filesystem::path& folder);
    /// With random weights, which are the same on every device.
    static Model create(ModelFamily family, const ModelShape& shape, Random random, const Compute& compute);
    Model(Model&&) noexcept;
    Model& operator=(Model&&) noexcept;
    ~Model();

    /// In Transformers' layout. The state decoder goes into a file of its own, which Transformers passes over.
    void save(const std::filesystem::path& folder) const;

    std::size_t vocabularySize() const;
    /// The most tokens that a source or a target may have.
    std::size_t maxLength() const;
    std::size_t parameterCount() const;
    bool hasStateDecoder() const;

    /// How many contexts, or tokens of them, to answer at once, given the number that suits a processor.
    std::size_t atOnce(std::size_t onProcessor) const;
    /// Runs `attempt`, which encodes, scores or generates. When memory runs out, atOnce() and the decoder's cache are
    /// halved for good, and it is run again, with a notice. It must ask atOnce() anew, and keep nothing of a failure.
    void withinMemory(const Task& task, const std::function<void()>& attempt) const;

    /// Does nothing if the model has that many rows already.
    void growVocabulary(std::size_t size, Random random);
    /// A copy of the main decoder with an embedding table of its own, so that training it leaves the encoder alone.
    void addStateDecoder();
    void removeStateDecoder();
    /// Redraws the encoder, and with it the embeddings of the main decoder, which is then of no use.
    void randomiseEncoder(Random random);

    Encodings encode(std::span<const TokenIds> sources, std::stop_token stop = {}) const;
    /// A new context for each list, made of the chosen tokens' vectors. A decoder reads them as a set.
    static Encodings assemble(const Encodings& encodings, std::span<const std::vector<TokenChoice>> contexts);
    /// The summed log-probability of every candidate. Shared prefixes are computed once.
    std::vector<std::vector<double>> score(const Encodings& encodings, std::span<const CandidateSet> sets,
                                           const DecodingOptions& options) const;
    /// Exactly the `count` best of each set, best first, without scoring those that cannot be among them.
    std::vector<std::vector<ScoredCandidate>> best(const Encodings& encodings, std::span<const CandidateSet> sets,
                                                   std::size_t count, const DecodingOptions& options) const;
    std::vector<TokenIds> generate(const Encodings& encodings, std::span<const GenerationRequest> requests,
                                   const GenerationOptions& generation, const DecodingOptions& options) const;

    /// Opaque outside this library.
    Network& network() { return *network_; }

private:
    explicit Model(std::unique_ptr<Network> network);

    std::unique_ptr<Network> network_;
};

} // namespace statelens
