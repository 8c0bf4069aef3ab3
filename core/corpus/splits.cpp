#include "corpus/splits.h"

#include "support/random.h"
#include "support/strings.h"

#include <algorithm>
#include <unordered_map>

namespace statelens {

std::string standardSplit(std::string_view name) {
    const std::string lower = asciiLower(trim(name));
    if (lower == "train" || lower == "training") {
        return "train";
    }
    if (lower == "dev" || lower == "development" || lower == "val" || lower == "valid" || lower == "validation") {
        return "dev";
    }
    return lower == "test" || lower == "testing" ? "test" : "";
}

std::size_t textHash(const Transcript& transcript) {
    std::size_t hash = 0;
    for (const Step& step : transcript.steps) {
        hash = hash * 1'000'003 + std::hash<std::string>()(step.text);
    }
    return hash;
}

bool drawSplits(Corpus& corpus, std::uint64_t seed, bool withTest) {
    std::unordered_map<std::size_t, std::size_t> placeOfKey;
    std::vector<std::vector<Transcript*>> groups;
    for (Transcript& transcript : corpus.transcripts) {
        const auto key = transcript.group.empty() ? textHash(transcript) : std::hash<std::string>()(transcript.group);
        const auto [place, isNew] = placeOfKey.emplace(key, groups.size());
        (isNew ? groups.emplace_back() : groups[place->second]).push_back(&transcript);
    }
    if (groups.size() < 2) {
        return false;
    }
    Random(seed).fork("hold-out").shuffle(groups);
    const std::size_t tenth = std::max<std::size_t>(1, groups.size() / 10);
    const std::size_t heldOut = withTest && groups.size() > 2 ? 2 * tenth : tenth;
    for (std::size_t index = 0; index < groups.size(); ++index) {
        for (Transcript* transcript : groups[index]) {
            transcript->split = index < tenth ? "dev" : index < heldOut ? "test" : "train";
        }
    }
    return true;
}

} // namespace statelens
