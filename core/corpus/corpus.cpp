#include "corpus/corpus.h"

#include "support/error.h"

#include <algorithm>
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

std::vector<StoryPair> storyPairsOf(const Corpus& corpus) {
    std::map<std::string_view, std::size_t> plausible;
    for (std::size_t index = 0; index < corpus.transcripts.size(); ++index) {
        if (const Transcript& story = corpus.transcripts[index]; !story.breakpoint && !story.group.empty()) {
            plausible.emplace(story.group, index);
        }
    }
    std::vector<StoryPair> pairs;
    for (std::size_t index = 0; index < corpus.transcripts.size(); ++index) {
        const Transcript& story = corpus.transcripts[index];
        const std::size_t step = story.breakpoint.value_or(0);
        const auto other = plausible.find(story.group);
        if (step > 0 && other != plausible.end() &&
            step < std::min(story.steps.size(), corpus.transcripts[other->second].steps.size())) {
            pairs.push_back({{other->second, step - 1}, {index, step - 1}});
        }
    }
    std::ranges::stable_sort(pairs, {}, &StoryPair::plausible);
    return pairs;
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
