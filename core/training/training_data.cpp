#include "training/training_data.h"

#include "corpus/splits.h"
#include "formats/formats.h"
#include "support/hash.h"
#include "training/method.h"

#include <algorithm>

namespace statelens {
namespace fs = std::filesystem;
namespace {

Corpus splitOf(Corpus corpus, const std::string& split, const fs::path& path) {
    try {
        corpus = selectSplit(std::move(corpus), split);
        worldOf(corpus);
    } catch (const Error& failure) {
        throw FileError(path, failure.what());
    }
    return corpus;
}

/// The split has a seed of its own, so that replicates are selected on the same data.
void holdOutDev(TrainingData& data, std::uint64_t seed, Edition edition) {
    Corpus whole = data.train.corpus;
    if (!drawSplits(whole, seed, false, edition)) {
        data.dev.corpus = std::move(whole);
        data.notices.emplace_back("There are too few different transcripts to hold any out for the dev loss.");
        return;
    }
    data.train.corpus = selectSplit(whole, "train");
    data.dev.corpus = selectSplit(whole, "dev");
    data.notices.push_back(concat("There is no other dev data, so ", data.dev.corpus.transcripts.size(), " of the ",
                                  whole.transcripts.size(), " training transcripts are held out for the dev loss."));
}

/// Whole transcripts in the seed's order, up to `limit` contexts.
std::vector<TrainingItem> drawItems(const Corpus& corpus, const World& world, const std::string& layer,
                                    std::int64_t limit, Random random) {
    std::vector<TrainingItem> items;
    for (const std::size_t index : random.permutation(corpus.transcripts.size())) {
        const Transcript& transcript = corpus.transcripts[index];
        for (const std::size_t step : world.contextSteps(transcript)) {
            items.push_back({{index, step}, transcript.steps[step].state(layer) != nullptr});
        }
    }
    if (limit > 0 && limit < std::ssize(items)) {
        items.resize(limit);
    }
    return items;
}

void withholdStates(std::vector<TrainingItem>& items, std::int64_t annotations) {
    std::int64_t kept = 0;
    for (TrainingItem& item : items) {
        item.annotated = item.annotated && kept++ < annotations;
    }
}

/// Keeps a random step of each transcript before a second one of any, so a smaller count lies within a larger one.
void withholdAllButSpread(std::vector<TrainingItem>& items, std::int64_t annotations, Random random) {
    std::map<std::size_t, std::size_t> taken; // by transcript
    std::vector<std::pair<std::size_t, TrainingItem*>> ranked;
    for (const std::size_t index : random.permutation(items.size())) {
        if (items[index].annotated) {
            ranked.emplace_back(taken[items[index].example.transcript]++, &items[index]);
        }
    }
    std::ranges::stable_sort(ranked, {}, [](const auto& entry) { return entry.first; });
    for (std::size_t place = annotations; place < ranked.size(); ++place) {
        ranked[place].second->annotated = false;
    }
}

void shuffleStates(std::vector<TrainingItem>& items, Random random) {
    std::vector<Example> examples;
    for (const TrainingItem& item : items) {
        if (item.annotated) {
            examples.push_back(item.example);
        }
    }
    random.shuffle(examples);
    auto next = examples.begin();
    for (TrainingItem& item : items) {
        item.stateFrom = item.annotated ? std::optional(*next++) : std::nullopt;
    }
}

void requireAtLeast(std::int64_t wanted, std::int64_t available, const std::string& setting, const fs::path& path) {
    if (wanted > available) {
        throw UsageError(
            concat(setting, " is ", wanted, ", but only ", available, " are available from ", path.string()));
    }
}

void keepUsable(std::vector<TrainingItem>& items, const Corpus& corpus, const Method& method, const fs::path& path) {
    std::erase_if(items, [&](const TrainingItem& item) {
        const bool hasNext = nextSentenceOf(corpus.transcripts[item.example.transcript], item.example.step);
        if (readsState(method.source)) {
            return !hasNext || !item.annotated;
        }
        return method.source != SourceKind::MaskedContext && !(method.teachesText() && hasNext) &&
               !(method.stateTerm() != nullptr && item.annotated);
    });
    if (items.empty()) {
        throw FileError(path, "its transcripts are too short to give an example: none has a context with a next step");
    }
}

void requireAnnotations(const std::vector<TrainingItem>& items, const Corpus& corpus, const TrainingSettings& settings,
                        const fs::path& path) {
    if (!items.empty() && std::ranges::none_of(items, &TrainingItem::annotated)) {
        const auto layers = layersOf(corpus);
        throw FileError(path, concat(settings.method, " needs states, but no context has the layer \"", settings.layer,
                                     "\"", layers.empty() ? "" : "; the layers are " + join(layers, ", ")));
    }
}

void requireJudge(const std::vector<TrainingItem>& items, const Corpus& corpus, const TrainingSettings& settings,
                  const fs::path& path) {
    const World& world = worldOf(corpus);
    const auto unjudged = std::ranges::count_if(items, [&](const TrainingItem& item) {
        return !world.canJudge(corpus.transcripts[item.example.transcript], item.example.step);
    });
    if (unjudged > 0) {
        throw FileError(
            path, concat(settings.judgedSamples > 0 ? "judged-samples" : "select-by coherence", " needs a judge, and ",
                         world.hasSimulator()
                             ? concat(unjudged, " of the ", items.size(), " contexts lack the state that it needs")
                             : world.name() + " transcripts have none"));
    }
}

} // namespace

const State& stateOf(const DataSplit& split, const TrainingItem& item, const std::string& layer) {
    const Example example = item.stateFrom.value_or(item.example);
    return *split.corpus.transcripts[example.transcript].steps[example.step].states.at(layer);
}

const std::string* nextSentenceOf(const Transcript& transcript, std::size_t step) {
    return step + 1 < transcript.steps.size() ? &transcript.steps[step + 1].text : nullptr;
}

TrainingData loadTrainingData(const TrainingRequest& request, const Task& task) {
    const Corpus train = readCorpus(request.train, task, request.reading);
    const Corpus dev = request.dev == request.train ? Corpus() : readCorpus(request.dev, task, request.reading);
    TrainingData data = prepareTrainingData(train, request.dev == request.train ? nullptr : &dev, request);
    for (DataSplit* split : {&data.train, &data.dev}) {
        throwIfStopped(task.stop);
        split->fingerprint = sha256(toNativeText(split->corpus.transcripts));
    }
    for (const Corpus* corpus : {&train, &dev}) {
        addWarnings(data.warnings, corpus->warnings);
        addWarning(data.warnings, unusedTranscripts(*corpus));
    }
    return data;
}

std::vector<TrainingItem> trainingItemsOf(const Corpus& corpus, const TrainingSettings& settings,
                                          const fs::path& path) {
    const Method& method = methodNamed(settings.method);
    const Random random(settings.seed);
    if (!method.trains()) {
        auto all = drawItems(corpus, worldOf(corpus), settings.layer, 0, random.fork("subset"));
        requireAtLeast(method.kind == MethodKind::Prompted ? settings.shots : 0, std::ssize(all), "shots", path);
        return all;
    }
    auto items = drawItems(corpus, worldOf(corpus), settings.layer, settings.trainExamples, random.fork("subset"));
    requireAtLeast(settings.trainExamples, std::ssize(items), "train-examples", path);
    if (method.needsStates()) {
        requireAnnotations(items, corpus, settings, path);
    }
    if (settings.annotations > 0) {
        requireAtLeast(settings.annotations, std::ranges::count_if(items, &TrainingItem::annotated), "annotations",
                       path);
        if (settings.spreadAnnotations) {
            withholdAllButSpread(items, settings.annotations, random.fork("annotations"));
        } else {
            withholdStates(items, settings.annotations);
        }
    }
    keepUsable(items, corpus, method, path);
    if (asksTheJudge(settings) && settings.judgedSamples > 0) {
        requireJudge(items, corpus, settings, path);
    }
    if (shufflesStates(controlNamed(settings.control))) {
        shuffleStates(items, random.fork("shuffled states"));
    }
    return items;
}

std::vector<TrainingItem> devItemsOf(const Corpus& corpus, const TrainingSettings& settings, const fs::path& path) {
    const Method& method = methodNamed(settings.method);
    auto items = drawItems(corpus, worldOf(corpus), settings.layer, settings.devExamples, Random(0));
    if (!method.trains()) {
        return items;
    }
    if (method.needsStates() && (!method.teachesText() || readsState(method.source))) {
        requireAnnotations(items, corpus, settings, path);
    }
    keepUsable(items, corpus, method, path);
    if (asksTheJudge(settings)) {
        requireJudge(items, corpus, settings, path);
    }
    return items;
}

TrainingData prepareTrainingData(const Corpus& train, const Corpus* dev, const TrainingRequest& request) {
    TrainingSettings settings = request.settings;
    TrainingData data;
    data.train.corpus = splitOf(train, "train", request.train);
    data.dev.corpus = dev != nullptr || splitSizes(train).contains("dev")
                          ? splitOf(dev != nullptr ? *dev : train, "dev", request.dev)
                          : data.train.corpus;
    data.layer = settings.layer = resolveLayer(data.train.corpus, settings.layer);
    const Edition edition = request.reading.edition;
    data.world = &worldOf(data.train.corpus, edition);
    if (worldOf(data.dev.corpus).name() != data.world->name()) {
        throw FileError(request.dev, concat("holds ", worldOf(data.dev.corpus).name(),
                                            " transcripts, but the training data is ", data.world->name()));
    }
    addWarning(data.warnings, reservedTranscripts(data.train.corpus));
    if (data.train.corpus.transcripts == data.dev.corpus.transcripts) {
        holdOutDev(data, settings.splitSeed, edition);
    }
    data.train.items = trainingItemsOf(data.train.corpus, settings, request.train);
    data.dev.items = devItemsOf(data.dev.corpus, settings, request.dev);
    return data;
}

} // namespace statelens
