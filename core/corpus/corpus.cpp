#include "corpus/corpus.h"

#include "support/error.h"

#include <set>

namespace statelens {

std::size_t stepCount(const Corpus& corpus) {
    std::size_t count = 0;
    for (const Transcript& transcript : corpus.transcripts) {
        count += transcript.steps.size();
    }
    return count;
}

std::vector<std::string> layersOf(const Corpus& corpus) {
    std::set<std::string> layers;
    for (const Transcript& transcript : corpus.transcripts) {
        for (const Step& step : transcript.steps) {
            for (const auto& [layer, state] : step.states) {
                layers.insert(layer);
            }
        }
    }
    return {layers.begin(), layers.end()};
}

std::map<std::string, std::size_t> splitSizes(const Corpus& corpus) {
    std::map<std::string, std::size_t> sizes;
    for (const Transcript& transcript : corpus.transcripts) {
        ++sizes[transcript.split];
    }
    return sizes;
}

Corpus selectSplit(Corpus corpus, const std::string& split) {
    const auto sizes = splitSizes(corpus);
    if (sizes.size() <= 1) {
        return corpus;
    }
    if (!sizes.contains(split)) {
        std::vector<std::string> names;
        names.reserve(sizes.size());
        for (const auto& [name, size] : sizes) {
            names.push_back(name.empty() ? "(none)" : name);
        }
        throw Error(concat("there is no \"", split, "\" split; the splits are ", join(names, ", ")));
    }
    std::erase_if(corpus.transcripts, [&](const Transcript& transcript) { return transcript.split != split; });
    return corpus;
}

} // namespace statelens
