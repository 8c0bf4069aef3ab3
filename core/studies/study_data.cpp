#include "studies/study_data.h"

#include "corpus/splits.h"
#include "worlds/world.h"

#include <algorithm>
#include <set>

namespace statelens {

DataFacts StudyData::facts() const {
    const World& world = worldOf(train);
    DataFacts facts{.layers = layersOf(train),
                    .mainLayer = resolveLayer(train, automaticLayer),
                    .listsStates = !world.stateCandidates().empty()};
    for (const Example& example : examplesOf(train, world)) {
        ++facts.examples;
        facts.annotated +=
            train.transcripts[example.transcript].steps[example.step].state(facts.mainLayer) != nullptr ? 1 : 0;
    }
    facts.canRecombine = world.augmenter().canRecombine() && facts.mainLayer == goldLayer;
    facts.countsOperations = world.chanceOfGuessing(train.transcripts.front(), 0, {}).has_value();
    facts.canJudge = std::ranges::any_of(test.transcripts,
                                         [&](const Transcript& transcript) { return world.canJudge(transcript, 0); });
    return facts;
}

StudyData splitStudyData(const Corpus& corpus, std::optional<Corpus> dev, std::optional<Corpus> test) {
    const auto takeSplits = [&](const Corpus& whole, const std::string& trainName) {
        const auto sizes = splitSizes(whole);
        for (const auto& [name, part] : {std::pair("dev", &dev), {"test", &test}}) {
            if (!*part && sizes.size() > 1 && sizes.contains(name) && name != trainName) {
                *part = selectSplit(whole, name);
            }
        }
        return selectSplit(whole, trainName);
    };
    Corpus train = takeSplits(corpus, "train");
    Warnings warnings;
    addWarning(warnings, unusedTranscripts(corpus));
    addWarning(warnings, reservedTranscripts(train));
    std::optional<Corpus> besideDrawnTest;
    if (!dev) {
        if (Corpus other = test ? train : Corpus(); drawSplits(other, 0, true)) {
            besideDrawnTest = selectSplit(std::move(other), "train");
        }
        if (!drawSplits(train, 0, !test)) {
            throw Error("a study needs more than one transcript, to keep some for selecting and reporting");
        }
        train = takeSplits(train, "train");
    }
    StudyData data{std::move(train),      *dev,     test.value_or(*dev),
                   test ? "test" : "dev", warnings, std::move(besideDrawnTest)};
    for (const Corpus* part : {&data.dev, &data.test}) {
        if (worldOf(*part).name() != worldOf(data.train).name()) {
            throw Error(concat("the training data is ", worldOf(data.train).name(), ", and the dev or test data ",
                               worldOf(*part).name()));
        }
    }
    return data;
}

StudyData loadStudyData(const StudySpec& spec, const ReadOptions& reading, const Task& task) {
    if (spec.train.empty()) {
        throw UsageError("the study has no transcripts; name them as its \"corpus\", or with --data");
    }
    const Corpus corpus = readCorpus(spec.train, task, reading);
    Warnings warnings = corpus.warnings;
    const auto read = [&](const std::filesystem::path& path, const std::string& split) -> std::optional<Corpus> {
        if (path.empty()) {
            return std::nullopt;
        }
        Corpus whole = readCorpus(path, task, reading);
        addWarnings(warnings, whole.warnings);
        addWarning(warnings, unusedTranscripts(whole));
        return selectSplit(std::move(whole), split);
    };
    std::optional<Corpus> dev = read(spec.dev, "dev");
    StudyData data = splitStudyData(corpus, std::move(dev), read(spec.test, "test"));
    addWarnings(data.warnings, warnings);
    return data;
}

Warnings leaksIn(const Corpus& train, const Corpus& dev, const Corpus& reported) {
    const TextHashes texts = textHashesOf(train);
    Warnings warnings;
    addWarning(warnings, seenInTraining(reported, texts, "evaluated"));
    addWarning(warnings, seenInTraining(dev, texts, "dev"));
    return warnings;
}

Corpus limitedTo(const Corpus& corpus, std::int64_t examples) {
    const World& world = worldOf(corpus);
    const auto groupOf = [](const Transcript& one) -> std::string_view {
        return one.group.empty() ? one.id : one.group;
    };
    std::map<std::string_view, std::int64_t> contexts;
    for (const Transcript& transcript : corpus.transcripts) {
        contexts[groupOf(transcript)] += std::ssize(world.contextSteps(transcript));
    }
    std::vector<std::pair<std::string_view, std::int64_t>> groups(contexts.begin(), contexts.end());
    Random(0).fork("test subset").shuffle(groups);
    std::set<std::string_view> chosen;
    std::int64_t taken = 0;
    for (const auto& [group, count] : groups) {
        if (examples == 0 || taken < examples) {
            chosen.insert(group);
            taken += count;
        }
    }
    Corpus subset{corpus.format};
    std::ranges::copy_if(corpus.transcripts, std::back_inserter(subset.transcripts),
                         [&](const Transcript& one) { return chosen.contains(groupOf(one)); });
    return subset;
}

} // namespace statelens
