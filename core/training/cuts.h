#pragma once

#include "training/method.h"
#include "training/token_codec.h"
#include "worlds/world.h"
#include <set>

namespace statelens {

/// Finds what is longer than a model takes, without tokenizing every example. The arguments must outlive it.
class CutFinder {
public:
    CutFinder(const World& world, const TokenCodec& codec) : world_(world), codec_(codec) {}

    /// It is quickest if the steps of one transcript are asked about together.
    bool cutsContext(const Transcript& transcript, std::size_t step);
    /// `reserved` tokens of the target are for what follows the state.
    bool cutsState(const State& state, bool marked, std::size_t reserved = 0);

private:
    std::size_t firstCutStep(const Transcript& transcript) const;

    const World& world_;
    const TokenCodec& codec_;
    const Transcript* transcript_ = nullptr;
    std::size_t firstCutStep_ = 0;
    std::map<Fact, std::size_t> tokensOfFacts_;
};

/// What a model reads of some examples, and is asked to write.
struct ExampleUse {
    SourceKind source = SourceKind::Context;
    bool writesText = false;
    bool writesStates = false;
    bool marksStates = false;
    std::string layer;
    /// `ras` learns a sentence after a state in one target. When it writes its own state first, each gets half of that.
    enum class Sharing { None, InTurn, Halves } sharing = Sharing::None;
};

struct Cuts {
    std::size_t examples = 0;
    std::set<Example> sources;
    std::size_t states = 0;
    std::size_t sentences = 0;
    std::size_t sourceLength = 0;
    std::size_t targetLength = 0;
    bool isDecoderOnly = false;

    /// `role` is "training", "dev" or "evaluated".
    Warnings warnings(const std::string& role) const;
};

/// `hasState` says for each example whether its state is used; if it is empty, every annotated one is.
Cuts countCuts(const Corpus& corpus, std::span<const Example> examples, const std::vector<bool>& hasState,
               const ExampleUse& use, const World& world, const TokenCodec& codec, const Task& task);

} // namespace statelens
