#include "training/training_batches.h"

#include "training/run_history.h"
#include "training/sources.h"

namespace statelens {
namespace {

constexpr double maskedShare = 0.15;
constexpr const char* imputedLayer = "(imputed)";

double weightOf(TermWeight weight, double stateWeight) {
    if (weight == TermWeight::One) {
        return 1;
    }
    return weight == TermWeight::StateWeight ? stateWeight : 1 - stateWeight;
}

void maskTokens(TokenIds& source, const TokenCodec& codec, Random random) {
    const TokenId mask = codec.tokenizer().specialTokens().mask.value();
    for (std::size_t index = codec.opening().size(); index + 1 < source.size(); ++index) {
        if (random.chance(maskedShare)) {
            source[index] = mask;
        }
    }
}

/// Contexts of one transcript share their text only if they are in one batch, so they stay together in runs of up to
/// a batch. The items of a transcript are consecutive.
std::vector<std::size_t> orderByTranscript(const std::vector<TrainingItem>& items, std::int64_t batchSize,
                                           Random& random) {
    std::vector<std::vector<std::size_t>> runs;
    for (std::size_t index = 0; index < items.size(); ++index) {
        if (index == 0 || std::ssize(runs.back()) == batchSize ||
            items[index].example.transcript != items[index - 1].example.transcript) {
            runs.emplace_back();
        }
        runs.back().push_back(index);
    }
    random.shuffle(runs);
    std::vector<std::size_t> order;
    for (const std::vector<std::size_t>& run : runs) {
        order.insert(order.end(), run.begin(), run.end());
    }
    return order;
}

} // namespace

TrainingBatches::TrainingBatches(const TrainingSettings& settings, const TrainingData& data, const TokenCodec& codec)
    : settings_(settings), data_(data), codec_(codec), method_(methodNamed(settings.method)) {
    for (const MethodTerm& term : method_.terms) {
        addTerm(term, weightOf(term.weight, settings.stateWeight));
    }
    if (method_.isLinear()) {
        questions_.emplace(*data.world, codec, ProbeQuestions::commonStatesOf(data));
    }
    if (settings.recombine > 0) {
        std::vector<Example> contexts;
        std::ranges::transform(data.train.items, std::back_inserter(contexts), &TrainingItem::example);
        recombiner_ = data.world->augmenter().recombiner(data.train.corpus, contexts);
        if (data.layer != goldLayer) {
            throw UsageError(concat("recombine makes gold states, not those of the layer \"", data.layer, '"'));
        }
    }
    if (targetKinds_.back() == TargetKind::SometimesStateThenNext) {
        if (settings.stateWeight < 1) {
            addTerm({"text", TargetKind::NextSentence}, 0);
        }
        if (settings.stateWeight > 0) {
            addTerm({"state", TargetKind::MarkedState}, 0);
        }
    }
    if (asksTheJudge(settings)) {
        judgedTerm_ = termNames_.size();
        addTerm({incoherenceTerm, TargetKind::NextSentence}, settings.judgedSamples > 0 ? settings.judgedWeight : 0);
    }
}

void TrainingBatches::addTerm(const MethodTerm& term, double weight) {
    // A term of the method without weight is neither learned nor measured.
    const bool isOwn = termNames_.size() < method_.terms.size();
    termNames_.push_back(isOwn && weight == 0 ? "" : term.name);
    lossTerms_.push_back(
        {term.decoder, weight, term.target == TargetKind::NextSentence ? codec_.markers() : TokenIds()});
    targetKinds_.push_back(term.target);
}

std::int64_t TrainingBatches::stepsPerEpoch() const {
    const auto size = settings_.batchSize * settings_.accumulation;
    return (std::ssize(data_.train.items) + size - 1) / size;
}

std::vector<TrainingExample> TrainingBatches::batch(std::int64_t step, std::vector<ShownContext>* shown) {
    const auto& items = data_.train.items;
    const std::int64_t epoch = step / stepsPerEpoch();
    const Random root(settings_.seed);
    if (std::exchange(orderedEpoch_, epoch) != epoch) {
        Random random = root.fork("order").fork(epoch);
        order_ = codec_.isDecoderOnly() ? orderByTranscript(items, settings_.batchSize, random)
                                        : random.permutation(items.size());
    }
    const auto size = settings_.batchSize * settings_.accumulation;
    const auto first = step % stepsPerEpoch() * size;
    std::vector<TrainingExample> examples;
    for (auto place = first; place < std::min(first + size, std::ssize(items)); ++place) {
        const Random random = root.fork("example").fork(epoch).fork(place);
        const auto imputed = imputed_.find(order_[place]);
        examples.push_back(imputed == imputed_.end() ? givenExample(items[order_[place]], random, shown)
                                                     : imputedExample(items[order_[place]], imputed->second, random));
    }
    return examples;
}

Random TrainingBatches::variationOf(const TrainingItem& item, const Random& ofExample) const {
    // The contexts of a transcript are varied alike where they are to share their text.
    return codec_.isDecoderOnly()
               ? Random(settings_.seed).fork("variation").fork(orderedEpoch_).fork(item.example.transcript)
               : ofExample.fork("variation");
}

TrainingExample TrainingBatches::givenExample(const TrainingItem& item, const Random& random,
                                              std::vector<ShownContext>* shown) const {
    const auto other = altered(item, random);
    const Transcript& transcript = other ? other->transcript : data_.train.corpus.transcripts[item.example.transcript];
    const std::size_t step = other ? other->step : item.example.step;
    const State* state = !item.annotated  ? nullptr
                         : item.stateFrom ? &stateOf(data_.train, item, data_.layer)
                                          : transcript.steps[step].state(data_.layer);
    if (shown != nullptr) {
        shown->push_back(other ? *other : copyFor(data_.train, item));
    }
    return exampleOf(transcript, step, state, method_.terms.size(), random);
}

TrainingExample TrainingBatches::imputedExample(const TrainingItem& item, const TokenIds& labels,
                                                const Random& random) const {
    if (settings_.augment) {
        // As one more layer, the imputed state follows the variation of its text.
        auto [guessed, step] = copyFor(data_.train, item);
        guessed.steps[step].states[imputedLayer] = data_.world->parseState(codec_.decode(labels)).facts;
        Random variation = variationOf(item, random);
        if (const Transcript varied = data_.world->augmenter().vary(guessed, variation); varied != guessed) {
            return exampleOf(varied, step, varied.steps[step].state(imputedLayer), method_.terms.size(), random);
        }
    }
    TrainingExample example = exampleOf(data_.train.corpus.transcripts[item.example.transcript], item.example.step,
                                        nullptr, method_.terms.size(), random);
    example.targets.push_back({static_cast<std::size_t>(method_.stateTerm() - method_.terms.data()), labels});
    return example;
}

ShownContext TrainingBatches::copyFor(const DataSplit& split, const TrainingItem& item) const {
    constexpr std::size_t mostStepsCopied = 1000;
    const Transcript& own = split.corpus.transcripts[item.example.transcript];
    const std::size_t step = item.example.step;
    if (own.steps.size() <= mostStepsCopied) {
        return {own, step};
    }
    // Of a long transcript this takes the opening, what the model can see, and the next sentence.
    const std::size_t first = std::max<std::size_t>(1, firstVisibleStep(own, step, codec_.sourceLength()));
    Transcript excerpt{own.id, own.domain, own.split, {own.steps.front()}, own.group, own.background};
    excerpt.own = own.own;
    for (std::size_t kept = first; kept < std::min(step + 2, own.steps.size()); ++kept) {
        excerpt.steps.push_back(own.steps[kept]);
    }
    return {std::move(excerpt), step + 1 - first};
}

std::optional<ShownContext> TrainingBatches::altered(const TrainingItem& item, const Random& random) const {
    Random making = random.fork("recombination");
    const bool recombines = making.chance(settings_.recombine);
    if (!recombines && !settings_.augment) {
        return std::nullopt;
    }
    auto [transcript, step] = copyFor(data_.train, item);
    if (recombines) {
        transcript = recombiner_(std::min(step + 1, transcript.steps.size() - 1), making);
    }
    Random variation = variationOf(item, random);
    return ShownContext{
        settings_.augment ? data_.world->augmenter().vary(transcript, variation) : std::move(transcript), step};
}

void TrainingBatches::setImputed(std::vector<TokenIds> labels) {
    std::size_t next = 0;
    for (std::size_t item = 0; item < data_.train.items.size(); ++item) {
        if (!data_.train.items[item].annotated) {
            imputed_[item] = std::move(labels.at(next++));
        }
    }
}

std::vector<TrainingExample> TrainingBatches::devExamples(std::size_t first, std::size_t count) const {
    std::vector<TrainingExample> examples;
    for (std::size_t index = first; index < std::min(first + count, data_.dev.items.size()); ++index) {
        const TrainingItem& item = data_.dev.items[index];
        examples.push_back(exampleOf(data_.dev.corpus.transcripts[item.example.transcript], item.example.step,
                                     item.annotated ? &stateOf(data_.dev, item, data_.layer) : nullptr,
                                     judgedTerm_.value_or(lossTerms_.size()), Random(0).fork("dev").fork(index)));
    }
    return examples;
}

std::vector<ShownContext> TrainingBatches::devContexts(std::size_t first, std::size_t count) const {
    std::vector<ShownContext> contexts;
    for (std::size_t index = first; index < std::min(first + count, data_.dev.items.size()); ++index) {
        contexts.push_back(copyFor(data_.dev, data_.dev.items[index]));
    }
    return contexts;
}

TrainingExample TrainingBatches::exampleOf(const Transcript& transcript, std::size_t step, const State* state,
                                           std::size_t termCount, Random random) const {
    const State none;
    TrainingExample example{codec_.source(
        sourceText(sourceOf(settings_), *data_.world, transcript, step, state != nullptr ? *state : none, codec_))};
    if (questions_) {
        example.questions = questions_->taughtBy(state != nullptr ? *state : none, example.source);
        return example;
    }
    for (std::size_t term = 0; term < termCount; ++term) {
        if (termNames_[term].empty()) {
            continue;
        }
        if (targetKinds_[term] == TargetKind::Context) {
            example.targets.push_back({term, example.source});
        } else if (auto labels = targetOf(targetKinds_[term], nextSentenceOf(transcript, step), state, random)) {
            example.targets.push_back({term, std::move(*labels)});
        }
    }
    if (method_.source == SourceKind::MaskedContext) {
        maskTokens(example.source, codec_, random.fork("mask"));
    }
    return example;
}

std::optional<TokenIds> TrainingBatches::targetOf(TargetKind kind, const std::string* next, const State* state,
                                                  Random& random) const {
    const bool isEither = kind == TargetKind::SometimesStateThenNext;
    const bool hasState =
        state != nullptr && kind != TargetKind::NextSentence && (!isEither || random.chance(settings_.stateWeight));
    const bool hasText = next != nullptr && (isEither || kind == TargetKind::NextSentence);
    if (!hasState) {
        return hasText ? std::optional(codec_.textTarget(*next)) : std::nullopt;
    }
    std::vector<std::string> phrases = data_.world->statePhrases(*state);
    if (settings_.stateOrder == "shuffled") {
        random.shuffle(phrases);
    }
    const StateWording wording{data_.world->phraseDelimiter(), kind != TargetKind::State};
    return hasText ? codec_.stateThenTextTarget(phrases, wording, *next) : codec_.stateTarget(phrases, wording);
}

} // namespace statelens
