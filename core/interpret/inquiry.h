#pragma once

#include "interpret/minimal_pairs.h"
#include "interpret/steering.h"

namespace statelens {

enum class Tool { Patching, Probes, Lens, Steering };

/// "patching", "probes", "lens" and "steering".
std::vector<std::string> toolNames();

/// One question about what goes on inside a run's network. Each tool reads only its own fields.
struct Inquiry {
    Tool tool = Tool::Patching;
    /// The lens and steering need it. Patching without it sweeps the corpus, or the pairs that are given.
    std::optional<EntityAt> cell;
    std::uint64_t seed = 1;

    Site site = Site::Residual;
    std::size_t pair = 0;        ///< among those of the cell
    std::size_t mostPairs = 100; ///< of a sweep over the corpus
    std::string sweptEntity;     ///< that all of those pairs are about; may be empty
    std::vector<PairTexts> givenPairs;

    bool takesTrivial = false;
    std::size_t mostCases = 4000; ///< these two bound steering's probe too
    std::uint64_t mostMegabytes = 1000;

    SteeringWishes steering;
};

/// How many pairs a cell offers to choose from.
inline constexpr std::size_t pairsOfferedForCell = 9;

/// The corpus is the data that probes learn from and pairs are drawn from. It may be empty where the pairs are given.
Finding inquire(const Predictor& predictor, const Corpus& corpus, const Inquiry& inquiry, const Task& task);

/// Throws an Error that lists the entities, unless the layer has facts about the cell's at some step of its transcript.
void requireCell(const Corpus& corpus, const EntityAt& cell, const std::string& layer);
/// The run's own layer if the corpus has it, and otherwise the corpus's main one.
std::string layerToInspect(const RunRecord& record, const Corpus& corpus);

/// Equal for two inquiries that give the same finding from the same weights.
std::string keyOf(const Inquiry& inquiry, const Corpus& corpus, const std::string& layer);

} // namespace statelens
