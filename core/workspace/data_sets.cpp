#include "workspace/data_sets.h"

#include "corpus/splits.h"
#include "support/json.h"
#include "workspace/bundled.h"
#include "workspace/textworld_recorder.h"

namespace statelens {

std::vector<DataSet> publicDataSets() {
    std::vector<DataSet> sets;
    for (const Json& set : Json::parse(bundled::dataSetCatalogue())) {
        sets.push_back({set.at("name"), set.at("about"), set.at("authors"), set.at("address"), set.at("files")});
    }
    return sets;
}

Corpus sampleTextWorld(const Task& task) {
    Corpus corpus = corpusOfRecording(bundled::textWorldRecording(), task);
    drawSplits(corpus, 0, true);
    return corpus;
}

} // namespace statelens
