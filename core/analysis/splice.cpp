#include "analysis/splice.h"

#include "answers/trained/trained_predictor.h"
#include "training/mention_tokens.h"
#include "training/trivial_states.h"

#include "analysis/what_if.h"
#include <algorithm>
#include <set>

namespace statelens {
namespace {

using Places = std::vector<std::int64_t>;

/// The places from `first` to before `end`, but for the sorted ones given.
Places placesWithout(std::int64_t first, std::int64_t end, const Places& given) {
    Places places;
    for (std::int64_t place = first; place < end; ++place) {
        if (!std::ranges::binary_search(given, place)) {
            places.push_back(place);
        }
    }
    return places;
}

/// As many tokens as the mention has, in a row apart from it and from the source's first and last.
Places randomSpan(const TokenIds& source, const Places& mention, Random& random) {
    const Places free = placesWithout(1, std::ssize(source) - 1, mention);
    const std::size_t length = std::min(mention.size(), free.size());
    const auto span = std::span(free).subspan(random.below(free.size() - length + 1), length);
    return {span.begin(), span.end()};
}

/// The context, in a world where the entity is as in the donor. Nothing unless the simulator's layer gives both.
std::optional<Transcript> withDonorsState(const ContextAt& context, const ContextAt& donor, const std::string& entity) {
    const State* given = donor.transcript.steps.at(donor.step).state(judgedLayer(worldOf(context.transcript)));
    if (given == nullptr || factsAbout(*given, entity).empty()) {
        return std::nullopt;
    }
    return withEntityAs(context.transcript, context.step, entity, factsAbout(*given, entity));
}

std::vector<std::string> continuationsOf(const Predictor& predictor, const Corpus& both,
                                         std::span<const Example> examples, const std::optional<Transcript>& mixed,
                                         const Task& task) {
    constexpr std::size_t samplesEach = 20;
    const World& world = worldOf(both);
    std::set<std::string> sentences;
    for (const Transcript* transcript : {&both.transcripts[0], mixed ? &*mixed : &both.transcripts[0]}) {
        const std::vector<std::string> valid = world.validSentences(*transcript, examples[0].step);
        sentences.insert(valid.begin(), valid.end());
    }
    // A model may word things otherwise than the simulator does, so its own sentences are among them too.
    const auto samples = predictor.samples(both, examples, {.count = samplesEach}, task);
    for (const Example& example : examples) {
        for (const Sample& sample : samples[example.transcript]) {
            if (!sample.judgement || sample.judgement->verdict != Verdict::Unreadable) {
                sentences.insert(sample.text);
            }
        }
        if (const std::string* next = nextSentenceOf(both.transcripts[example.transcript], example.step)) {
            sentences.insert(*next);
        }
    }
    return {sentences.begin(), sentences.end()};
}

std::string textAt(const TokenCodec& codec, const TokenIds& source, const Places& places) {
    TokenIds tokens;
    std::ranges::transform(places, std::back_inserter(tokens), [&](std::int64_t place) { return source[place]; });
    return codec.decode(tokens);
}

} // namespace

Splice spliceEntity(const Predictor& predictor, const ContextAt& context, const ContextAt& donor,
                    const std::string& entity, const Task& task) {
    const Corpus both{.transcripts = {context.transcript, donor.transcript}};
    const std::array<Example, 2> examples{{{0, context.step}, {1, donor.step}}};
    requireDomainOf(predictor.record(), both);
    const auto* trained = dynamic_cast<const TrainedPredictor*>(&predictor);
    if (trained == nullptr) {
        throw Error("a splice swaps vectors inside a model that a run has trained, and this run has trained none");
    }
    if (const std::string obstacle = obstacleTo(Service::Scores, predictor.record()); !obstacle.empty()) {
        throw Error(obstacle);
    }
    const Model& model = trained->language().model;
    const TokenCodec& codec = trained->language().codec;
    std::array<TokenIds, 2> sources;
    std::array<Places, 2> mentions;
    for (const Example& example : examples) {
        const TokenIds& source = sources.at(example.transcript) =
            trained->sourceTokens(both.transcripts[example.transcript], example.step);
        if ((mentions.at(example.transcript) = mentionTokens(worldOf(both), codec.tokenizer(), entity, source))
                .empty()) {
            throw Error(concat("\"", both.transcripts[example.transcript].id, "\" does not mention \"", entity,
                               "\" by step ", example.step));
        }
    }
    const auto swapping = [&](const Places& out, const Places& in) {
        // The donor's tokens stand where the removed ones stood, and any further ones with the last of those.
        Places movedTo(out.begin(), out.begin() + std::min(std::ssize(out), std::ssize(in)));
        movedTo.resize(out.empty() ? 0 : in.size(), out.empty() ? 0 : out.back());
        return std::vector<TokenChoice>{{0, placesWithout(0, std::ssize(sources[0]), out)}, {1, in, movedTo}};
    };
    std::vector variants{swapping({}, {}), swapping(mentions[0], mentions[1])};
    Random random = Random(1).fork("splice");
    while (variants.size() < 2 + spliceControls) {
        const Places out = randomSpan(sources[0], mentions[0], random);
        variants.push_back(swapping(out, randomSpan(sources[1], mentions[1], random)));
    }

    const std::optional<Transcript> mixed = withDonorsState(context, donor, entity);
    const std::vector sentences(variants.size(), continuationsOf(predictor, both, examples, mixed, task));
    std::vector<std::vector<SentenceScore>> scores;
    model.withinMemory(task, [&] {
        const Contexts spliced = model.assemble(model.read(sources, task.stop), variants);
        scores = trained->scoreIn({spliced, 0, variants.size(), task.stop}, sentences);
    });
    Splice splice{textAt(codec, sources[0], mentions[0]), textAt(codec, sources[1], mentions[1])};
    for (const std::string& text : sentences.front()) {
        const std::size_t index = splice.sentences.size();
        SplicedSentence sentence{text, fitsAfter(context.transcript, context.step, text),
                                 mixed ? fitsAfter(*mixed, context.step, text) : std::nullopt,
                                 scores[0][index].logProbability, scores[1][index].logProbability};
        for (const auto& control : std::span(scores).subspan(2)) {
            sentence.control += control[index].logProbability / spliceControls;
        }
        splice.sentences.push_back(std::move(sentence));
    }
    std::ranges::stable_sort(splice.sentences, {},
                             [](const SplicedSentence& one) { return one.original - one.spliced; });
    return splice;
}

std::vector<Example> findDonors(const Corpus& corpus, const Example& example, const std::string& entity,
                                const std::string& layer, const Task& task) {
    constexpr std::size_t mostDonors = 500;
    const World& world = worldOf(corpus);
    const auto factsAt = [&](const Example& at) {
        return factsAbout(canonicalStateAt(world, corpus.transcripts[at.transcript], at.step, layer), entity);
    };
    const State own = factsAt(example);
    std::vector<Example> donors;
    for (std::size_t index = 0; index < corpus.transcripts.size() && donors.size() < mostDonors; ++index) {
        throwIfStopped(task.stop);
        std::vector<std::size_t> steps =
            index == example.transcript ? std::vector<std::size_t>() : world.contextSteps(corpus.transcripts[index]);
        std::ranges::stable_sort(
            steps, {}, [&](std::size_t step) { return std::max(step, example.step) - std::min(step, example.step); });
        const auto found = std::ranges::find_if(steps, [&](std::size_t step) {
            const State facts = factsAt({index, step});
            return !facts.empty() && facts != own;
        });
        if (found != steps.end()) {
            donors.push_back({index, *found});
        }
    }
    return donors;
}

Json toJson(const Splice& splice) {
    const auto orNull = [](std::optional<bool> known) { return known ? Json(*known) : Json(); };
    Json json{{"removed", splice.removed}, {"inserted", splice.inserted}, {"sentences", Json::array()}};
    for (const SplicedSentence& one : splice.sentences) {
        json["sentences"].push_back({{"text", one.text},
                                     {"fits_context", orNull(one.fitsContext)},
                                     {"fits_splice", orNull(one.fitsSplice)},
                                     {"original", one.original},
                                     {"spliced", one.spliced},
                                     {"control", one.control}});
    }
    return json;
}

} // namespace statelens
