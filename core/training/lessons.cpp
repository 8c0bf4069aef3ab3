#include "training/lessons.h"

namespace statelens {
namespace {

constexpr double maskedShare = 0.15;

double weightOf(TermWeight weight, double stateWeight) {
    if (weight == TermWeight::One) {
        return 1;
    }
    return weight == TermWeight::StateWeight ? stateWeight : 1 - stateWeight;
}

void maskTokens(TokenIds& source, const TokenCodec& codec, Random random) {
    const TokenId mask = codec.tokenizer().specialTokens().mask;
    for (std::size_t index = codec.opening().size(); index + 1 < source.size(); ++index) {
        if (random.chance(maskedShare)) {
            source[index] = mask;
        }
    }
}

} // namespace

Lessons::Lessons(const TrainingSettings& settings, const TrainingData& data, const TokenCodec& codec)
    : settings_(settings), data_(data), codec_(codec), method_(methodNamed(settings.method)) {
    for (const MethodTerm& term : method_.terms) {
        addTerm(term, weightOf(term.weight, settings.stateWeight));
    }
    if (targetKinds_.back() == TargetKind::SometimesStateThenNext) {
        if (settings.stateWeight < 1) {
            addTerm({"text", TargetKind::NextSentence}, 0);
        }
        if (settings.stateWeight > 0) {
            addTerm({"state", TargetKind::MarkedState}, 0);
        }
    }
}

void Lessons::addTerm(const MethodTerm& term, double weight) {
    // A term of the method without weight is neither learned nor measured.
    const bool isOwn = termNames_.size() < method_.terms.size();
    termNames_.push_back(isOwn && weight == 0 ? "" : term.name);
    lossTerms_.push_back(
        {term.decoder, weight, term.target == TargetKind::NextSentence ? codec_.markers() : TokenIds()});
    targetKinds_.push_back(term.target);
}

std::int64_t Lessons::stepsPerEpoch() const {
    const auto size = settings_.batchSize * settings_.accumulation;
    return (std::ssize(data_.train.items) + size - 1) / size;
}

std::vector<TrainingExample> Lessons::batch(std::int64_t step) {
    const auto& items = data_.train.items;
    const std::int64_t epoch = step / stepsPerEpoch();
    const Random root(settings_.seed);
    if (std::exchange(orderedEpoch_, epoch) != epoch) {
        order_ = root.fork("order").fork(epoch).permutation(items.size());
    }
    const auto size = settings_.batchSize * settings_.accumulation;
    const auto first = step % stepsPerEpoch() * size;
    std::vector<TrainingExample> examples;
    for (auto place = first; place < std::min(first + size, std::ssize(items)); ++place) {
        const TrainingItem& item = items[order_[place]];
        const Transcript& transcript = data_.train.corpus.transcripts[item.example.transcript];
        const Random random = root.fork("example").fork(epoch).fork(place);
        if (settings_.augment) {
            Random variation = random.fork("variation");
            examples.push_back(exampleOf(data_.world->vary(transcript, variation), item, method_.terms.size(), random));
        } else {
            examples.push_back(exampleOf(transcript, item, method_.terms.size(), random));
        }
    }
    return examples;
}

std::vector<TrainingExample> Lessons::devExamples() const {
    std::vector<TrainingExample> examples;
    for (const TrainingItem& item : data_.dev.items) {
        examples.push_back(exampleOf(data_.dev.corpus.transcripts[item.example.transcript], item, lossTerms_.size(),
                                     Random(0).fork("dev").fork(examples.size())));
    }
    return examples;
}

TrainingExample Lessons::exampleOf(const Transcript& transcript, const TrainingItem& item, std::size_t termCount,
                                   Random random) const {
    TrainingExample example{codec_.source(data_.world->contextText(transcript, item.example.step))};
    for (std::size_t term = 0; term < termCount; ++term) {
        if (termNames_[term].empty()) {
            continue;
        }
        if (targetKinds_[term] == TargetKind::Context) {
            example.targets.push_back({term, example.source});
        } else if (auto labels = targetOf(targetKinds_[term], transcript, item, random)) {
            example.targets.push_back({term, std::move(*labels)});
        }
    }
    if (method_.source == SourceKind::MaskedContext) {
        maskTokens(example.source, codec_, random.fork("mask"));
    }
    return example;
}

std::optional<TokenIds> Lessons::targetOf(TargetKind kind, const Transcript& transcript, const TrainingItem& item,
                                          Random& random) const {
    const std::string* next = nextSentenceOf(transcript, item.example.step);
    const bool isEither = kind == TargetKind::SometimesStateThenNext;
    const bool hasState =
        item.annotated && kind != TargetKind::NextSentence && (!isEither || random.chance(settings_.stateWeight));
    const bool hasText = next != nullptr && (isEither || kind == TargetKind::NextSentence);
    if (!hasState) {
        return hasText ? std::optional(codec_.textTarget(*next)) : std::nullopt;
    }
    const auto phrases = phrasesOf(transcript.steps[item.example.step], random);
    const StateWording wording{data_.world->phraseDelimiter(), kind != TargetKind::State};
    return hasText ? codec_.stateThenTextTarget(phrases, wording, *next) : codec_.stateTarget(phrases, wording);
}

std::vector<std::string> Lessons::phrasesOf(const Step& step, Random& random) const {
    std::vector<std::string> phrases = data_.world->statePhrases(*step.states.at(data_.layer));
    if (settings_.stateOrder == "shuffled") {
        random.shuffle(phrases);
    }
    return phrases;
}

} // namespace statelens
