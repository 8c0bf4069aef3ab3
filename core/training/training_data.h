#pragma once

#include "training/train.h"
#include "worlds/world.h"

namespace statelens {

struct TrainingItem {
    Example example;
    bool annotated = false;           ///< false also where the state is withheld
    std::optional<Example> stateFrom; ///< another example, under the shuffling controls
};

/// The contexts that give the method something to learn or measure.
struct DataSplit {
    Corpus corpus;
    std::vector<TrainingItem> items;
    std::string fingerprint;
};

struct TrainingData {
    const World* world = nullptr;
    std::string layer; ///< the settings' one, resolved
    DataSplit train;
    DataSplit dev;
    std::vector<std::string> notices;
    Warnings warnings;
};

/// Subsets depend on the seed and not on the method, and a smaller one lies within a larger one.
TrainingData loadTrainingData(const TrainingRequest& request, const Task& task);

/// The same from corpora in memory. Without a dev corpus, the training corpus gives its dev split or a tenth of itself.
TrainingData prepareTrainingData(const Corpus& train, const Corpus* dev, const TrainingRequest& request);

/// The contexts of a training corpus that the settings learn from. It throws if the corpus cannot give what they ask.
/// Their layer must be resolved, and `path` names the corpus in errors.
std::vector<TrainingItem> trainingItemsOf(const Corpus& corpus, const TrainingSettings& settings,
                                          const std::filesystem::path& path);
/// Likewise for the dev loss.
std::vector<TrainingItem> devItemsOf(const Corpus& corpus, const TrainingSettings& settings,
                                     const std::filesystem::path& path);

/// The state that an annotated item is taught.
const State& stateOf(const DataSplit& split, const TrainingItem& item, const std::string& layer);

/// The sentence that follows the context, or null.
const std::string* nextSentenceOf(const Transcript& transcript, std::size_t step);

} // namespace statelens
