#include "worlds/world.h"

#include "support/error.h"
#include "worlds/alchemy/alchemy_world.h"
#include "worlds/generic_world.h"
#include "worlds/slot_world.h"
#include "worlds/textworld/text_world.h"
#include "worlds/trip_world.h"

#include <algorithm>
#include <array>

namespace statelens {
namespace {

/// The worlds whose wording depends on the edition.
struct WordedWorlds {
    explicit WordedWorlds(Edition edition)
        : textWorld(edition), trip(edition), recipes("recipes", edition), openPi("openpi", edition),
          proPara("propara", edition), generic("generic", edition) {}

    TextWorld textWorld;
    TripWorld trip;
    GenericWorld recipes;
    GenericWorld openPi;
    GenericWorld proPara;
    GenericWorld generic;
};

std::array<const World*, 9> allWorlds(Edition edition) {
    static const AlchemyWorld alchemy;
    static const SlotWorld scene = SlotWorld::scene();
    static const SlotWorld tangrams = SlotWorld::tangrams();
    static const WordedWorlds first(Edition::First);
    static const WordedWorlds current(currentEdition);
    const WordedWorlds& worded = edition == Edition::First ? first : current;
    return {&alchemy,        &scene,         &tangrams,       &worded.textWorld, &worded.trip,
            &worded.recipes, &worded.openPi, &worded.proPara, &worded.generic};
}

[[noreturn]] void throwNoSimulator(const World& world, std::string_view purpose) {
    throw Error(concat("the ", world.name(), " domain has no simulator, so it cannot ", purpose));
}

} // namespace

std::string_view nameOf(Verdict verdict) {
    constexpr std::array<std::string_view, 3> names{"coherent", "incoherent", "unreadable"};
    return names.at(static_cast<std::size_t>(verdict));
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

std::vector<FaultKind> World::faultKinds() const {
    return {};
}

void World::replay(Transcript& /*transcript*/, std::size_t /*first*/) const {}

SentenceKind World::kindAfter(const Transcript& /*transcript*/, std::size_t /*step*/) const {
    return SentenceKind::Plain;
}

std::size_t World::longestSentence() const {
    return 64;
}

bool World::canJudge(const Transcript& /*transcript*/, std::size_t /*step*/) const {
    return false;
}

std::string World::simulatedLayer() const {
    return goldLayer;
}

Judgement World::judge(const Transcript& /*transcript*/, std::size_t /*step*/, std::string_view /*sentence*/,
                       Strictness /*strictness*/) const {
    throwNoSimulator(*this, "judge sentences");
}

std::vector<std::string> World::validSentences(const Transcript& transcript, std::size_t step) const {
    return transcript.steps.at(step).valid;
}

std::vector<std::string> World::invalidSentences(const Transcript& transcript, std::size_t step) const {
    return transcript.steps.at(step).invalid;
}

Transcript World::generate(Random& /*random*/) const {
    throwNoSimulator(*this, "generate transcripts");
}

Transcript World::vary(const Transcript& transcript, Random& /*random*/) const {
    return transcript;
}

Recombiner World::recombiner(const Corpus& /*corpus*/, std::span<const Example> /*contexts*/) const {
    throw UsageError(concat("recombine needs a simulator that makes new transcripts, and ", name(), " has none"));
}

std::vector<std::string> domainNames() {
    std::vector<std::string> names;
    for (const World* world : allWorlds(currentEdition)) {
        names.push_back(world->name());
    }
    return names;
}

const World& worldNamed(std::string_view domain, Edition edition) {
    for (const World* world : allWorlds(edition)) {
        if (world->name() == domain) {
            return *world;
        }
    }
    throw Error(concat("there is no domain \"", domain, "\"; the domains are ", join(domainNames(), ", ")));
}

const World& worldOf(const Corpus& corpus) {
    if (corpus.transcripts.empty()) {
        throw Error("there are no transcripts");
    }
    const Transcript& first = corpus.transcripts.front();
    for (const Transcript& other : corpus.transcripts) {
        if (other.domain != first.domain) {
            throw Error(concat("the transcripts mix domains: \"", first.id, "\" is ", first.domain, " and \"", other.id,
                               "\" is ", other.domain, "; use the files of one domain"));
        }
    }
    return worldNamed(first.domain);
}

std::string resolveLayer(const Corpus& corpus, const std::string& layer) {
    if (layer != automaticLayer) {
        return layer;
    }
    const std::vector<std::string> present = layersOf(corpus);
    const std::vector<std::string> preferred = worldNamed(corpus.transcripts.at(0).domain).mainLayers();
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

std::vector<Transcript> generateTranscripts(const World& world, std::size_t count, std::uint64_t seed) {
    const Random root = Random(seed).fork("transcripts");
    const std::string idPrefix = concat(world.name(), "-", seed, "-");
    std::vector<Transcript> transcripts;
    for (std::size_t index = 0; index < count; ++index) {
        Random random = root.fork(index);
        transcripts.push_back(world.generate(random));
        transcripts.back().id = idPrefix + std::to_string(index + 1);
    }
    return transcripts;
}

} // namespace statelens
