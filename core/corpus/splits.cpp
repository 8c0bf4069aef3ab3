#include "corpus/splits.h"

#include "support/hash.h"
#include "support/random.h"
#include "support/strings.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace statelens {
namespace {

/// For each transcript, the first of those that it must stay with.
std::vector<std::size_t> firstCompanions(const Corpus& corpus, Edition edition) {
    std::vector<std::size_t> first(corpus.transcripts.size());
    std::iota(first.begin(), first.end(), 0);
    const auto firstOf = [&](std::size_t index) {
        while (first[index] != index) {
            index = first[index] = first[first[index]];
        }
        return index;
    };
    const auto keepTogether = [&](std::size_t one, std::size_t other) {
        one = firstOf(one);
        other = firstOf(other);
        first[std::max(one, other)] = std::min(one, other);
    };
    std::unordered_map<std::uint64_t, std::size_t> byText;
    std::unordered_map<std::string_view, std::size_t> byGroup;
    for (std::size_t index = 0; index < first.size(); ++index) {
        const Transcript& transcript = corpus.transcripts[index];
        if (!transcript.group.empty()) {
            keepTogether(index, byGroup.emplace(transcript.group, index).first->second);
        }
        if (transcript.group.empty() || edition != Edition::First) {
            keepTogether(index, byText.emplace(textHash(transcript), index).first->second);
        }
    }
    for (std::size_t index = 0; index < first.size(); ++index) {
        first[index] = firstOf(index);
    }
    return first;
}

} // namespace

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

std::uint64_t textHash(const Transcript& transcript) {
    std::string text;
    for (const Step& step : transcript.steps) {
        text.append(step.text).push_back('\0');
    }
    return std::stoull(sha256(text).substr(0, 16), nullptr, 16);
}

TextHashes textHashesOf(const Corpus& corpus) {
    TextHashes hashes;
    for (const Transcript& transcript : corpus.transcripts) {
        hashes.insert(textHash(transcript));
    }
    return hashes;
}

Warning seenInTraining(const Corpus& corpus, const TextHashes& training, const std::string& role) {
    const std::size_t count = std::ranges::count_if(
        corpus.transcripts, [&](const Transcript& transcript) { return training.contains(textHash(transcript)); });
    const std::string seen =
        concat(count, " of ", corpus.transcripts.size(), " ", role, " transcripts are also in the training data");
    if (role == "dev") {
        return {"dev_seen_in_training", count, seen + ", so the dev loss hides over-fitting.",
                "Give dev data that is not trained on."};
    }
    return {"seen_in_training", count, seen + ", so the figures are not those of unseen text.",
            "Measure on transcripts that were not trained on."};
}

Warning unusedTranscripts(const Corpus& corpus) {
    const auto sizes = splitSizes(corpus);
    std::size_t count = 0;
    std::vector<std::string> parts;
    for (const auto& [split, size] : sizes) {
        if (sizes.size() > 1 && split != "train" && split != "dev" && split != "test") {
            count += size;
            parts.push_back(split.empty() ? concat(size, " without a split") : concat(size, " in \"", split, '"'));
        }
    }
    return {"unused_transcripts", count,
            concat(count, " of ", corpus.transcripts.size(),
                   " transcripts are not used: ", join(parts, ", ").substr(0, 300), "."),
            "Give each the split train, dev or test."};
}

Warning reservedTranscripts(const Corpus& training) {
    const std::string& split = training.transcripts.at(0).split;
    const std::size_t count = split == "dev" || split == "test" ? training.transcripts.size() : 0;
    return {"trained_on_reserved_split", count,
            concat("The ", count, " transcripts that are given for training are all in the ", split, " split."),
            "Train on the train split, or report no figure on this one."};
}

bool drawSplits(Corpus& corpus, std::uint64_t seed, bool withTest, Edition edition) {
    const std::vector<std::size_t> companions = firstCompanions(corpus, edition);
    std::unordered_map<std::size_t, std::size_t> places;
    std::vector<std::vector<Transcript*>> groups;
    for (std::size_t index = 0; index < companions.size(); ++index) {
        const auto [place, isNew] = places.emplace(companions[index], groups.size());
        (isNew ? groups.emplace_back() : groups[place->second]).push_back(&corpus.transcripts[index]);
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
