#pragma once

#include "corpus/corpus.h"
#include "support/task.h"

namespace statelens {

/// A public data set that StateLens reads as it is downloaded.
struct DataSet {
    std::string name;
    std::string about;
    std::string authors;
    std::string address;
    std::string files; ///< what to open after downloading
};

std::vector<DataSet> publicDataSets();

/// The recorded Treasure Hunter games that ship with StateLens, split by game.
Corpus sampleTextWorld(const Task& task);

} // namespace statelens
