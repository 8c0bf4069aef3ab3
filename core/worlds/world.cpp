#include "worlds/world.h"

#include "support/error.h"
#include "support/hash.h"

#include <algorithm>

namespace statelens {

void World::setFiles(WorldFiles files) {
    constexpr std::size_t fingerprintLength = 16;
    fingerprint_ = sha256(toJsonLine(toJson(files))).substr(0, fingerprintLength);
    files_ = {std::move(files.domain), std::move(files.wording)};
}

std::shared_ptr<const World> World::shared() const {
    // A built-in world lives as long as the program, so nothing needs to own it.
    return files_ ? shared_from_this() : std::shared_ptr<const World>(std::shared_ptr<void>(), this);
}

void World::adopt(Transcript& transcript) const {
    transcript.domain = name_;
    transcript.own = files_ ? OwnWorld{shared_from_this(), fingerprint_} : OwnWorld();
}

const Simulator& World::simulator() const {
    if (!simulator_) {
        throw Error(concat("the ", name_, " domain has no simulator, so it cannot judge sentences"));
    }
    return *simulator_;
}

const Generator& World::generator() const {
    if (!generator_) {
        throw Error(files_ ? concat("the world ", name_,
                                    " has no problem to start transcripts from; put one into its folder \"problems\"")
                           : concat("the ", name_, " domain has no simulator, so it cannot generate transcripts"));
    }
    return *generator_;
}

void World::checkState(const State& /*state*/) const {}

const std::vector<EntityCandidates>& World::stateCandidates() const {
    static const std::vector<EntityCandidates> none;
    return none;
}

std::vector<std::string> World::mainLayers() const {
    return {goldLayer};
}

bool World::isImplied(const std::string& entity) const {
    return std::ranges::count(stateCandidates(), entity, &EntityCandidates::entity) > 0;
}

std::string World::nameInText(const std::string& entity) const {
    const auto listed = std::ranges::find(stateCandidates(), entity, &EntityCandidates::entity);
    if (listed == stateCandidates().end()) {
        return entity;
    }
    // It is what the first and the last candidate start with.
    const std::string& phrase = listed->candidates.front().phrase;
    return std::string(
        trim(std::string_view(phrase.begin(), std::ranges::mismatch(phrase, listed->candidates.back().phrase).in1)));
}

std::vector<TextSpan> World::mentions(const Transcript& transcript, std::size_t step, const std::string& entity) const {
    const std::string text = asciiLower(transcript.steps.at(step).text);
    const std::string name = asciiLower(nameInText(entity));
    std::vector<TextSpan> spans;
    for (std::size_t from = 0, place = 0;
         !name.empty() && (place = findWords(std::string_view(text).substr(from), name)) != std::string::npos;
         from += place + name.size()) {
        spans.push_back({from + place, name.size()});
    }
    return spans;
}

SentenceKind World::kindAfter(const Transcript& /*transcript*/, std::size_t /*step*/) const {
    return SentenceKind::Plain;
}

std::size_t World::longestSentence() const {
    return 64;
}

std::optional<double> World::chanceOfGuessing(const Transcript& /*transcript*/, std::size_t /*step*/,
                                              const State& /*entityFacts*/) const {
    return std::nullopt;
}

const World& worldOf(const Transcript& transcript, Edition edition) {
    return transcript.own.world ? *transcript.own.world : worldNamed(transcript.domain, edition);
}

const World& worldOf(const Corpus& corpus, Edition edition) {
    if (corpus.transcripts.empty()) {
        throw Error("there are no transcripts");
    }
    const Transcript& first = corpus.transcripts.front();
    for (const Transcript& other : corpus.transcripts) {
        if (other.domain != first.domain) {
            throw Error(concat("the transcripts mix domains: \"", first.id, "\" is ", first.domain, " and \"", other.id,
                               "\" is ", other.domain, "; use the files of one domain"));
        }
        if (other.own != first.own) {
            throw Error(concat('"', first.id, "\" and \"", other.id, "\" belong to two versions of the world ",
                               first.domain, "; choose one with --world"));
        }
    }
    return worldOf(first, edition);
}

std::string resolveLayer(const Corpus& corpus, const std::string& layer) {
    if (layer != automaticLayer) {
        return layer;
    }
    const std::vector<std::string> present = layersOf(corpus);
    const std::vector<std::string> preferred = worldOf(corpus.transcripts.at(0)).mainLayers();
    if (const auto best = std::ranges::find_first_of(preferred, present); best != preferred.end()) {
        return *best;
    }
    return present.size() == 1 ? present.front() : goldLayer;
}

void requireLayer(const Corpus& corpus, const std::string& layer) {
    if (const std::vector<std::string> layers = layersOf(corpus); std::ranges::count(layers, layer) == 0) {
        throw UsageError(concat("the data has no layer \"", layer, "\"; ",
                                layers.empty() ? "it is not annotated" : "its layers are " + join(layers, ", ")));
    }
}

std::vector<Example> examplesOf(const Corpus& corpus, const World& world) {
    std::vector<Example> examples;
    for (std::size_t index = 0; index < corpus.transcripts.size(); ++index) {
        for (const std::size_t step : world.contextSteps(corpus.transcripts[index])) {
            examples.push_back({index, step});
        }
    }
    return examples;
}

} // namespace statelens
