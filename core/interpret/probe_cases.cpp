#include "interpret/probe_cases.h"

#include "interpret/state_question.h"
#include "models/inside/layer_counts.h"
#include "models/inside/residuals.h"
#include "training/mention_tokens.h"
#include "training/trivial_states.h"

namespace statelens {
namespace {

/// A context, and where its cases are read.
struct ProbedContext {
    TokenIds source;
    std::vector<TextPlaces> places;
    std::vector<TokenIds> questions;
};

class CaseCollector {
public:
    CaseCollector(const OpenedModel& model, const World& world, const ProbeWishes& wishes, ProbeData& data)
        : model_(model), world_(world), wishes_(wishes), data_(data) {}

    void addTranscript(const Corpus& corpus, std::size_t index, std::size_t mostCases) {
        const Transcript& transcript = corpus.transcripts[index];
        opening_ = canonicalStateAt(world_, transcript, 0, wishes_.layer);
        questions_.clear();
        const FactsByEntity opening(opening_);
        for (const std::size_t step : world_.contextSteps(transcript)) {
            const FactsByEntity state(canonicalStateAt(world_, transcript, step, wishes_.layer));
            ProbedContext context;
            for (const auto& [entity, facts] : state.all()) {
                const bool isWanted = wishes_.takesTrivial || isNontrivial(world_, facts, opening.of(entity));
                if (isWanted && data_.cases.size() < mostCases && locate(context, transcript, step, entity)) {
                    data_.cases.push_back({{index, step}, entity, data_.codes.add(facts)});
                }
            }
            if (!context.places.empty()) {
                contexts.push_back(std::move(context));
            }
        }
    }

    std::vector<ProbedContext> contexts;
    std::size_t unnamed = 0;

private:
    bool locate(ProbedContext& context, const Transcript& transcript, std::size_t step, const std::string& entity) {
        if (context.source.empty()) {
            context.source = (wishes_.isForSentences ? model_.sentenceSource : model_.stateSource)(transcript, step);
        }
        std::optional<TextPlaces> places = placesOf(model_, transcript, step, entity, context.source);
        if (!places) {
            ++unnamed;
            return false;
        }
        context.places.push_back(std::move(*places));
        if (!wishes_.isForSentences) {
            if (!questions_.contains(entity)) {
                questions_[entity] = namingQuestion(model_, world_, opening_, entity);
            }
            context.questions.push_back(questions_[entity]);
        }
        return true;
    }

    const OpenedModel& model_;
    const World& world_;
    const ProbeWishes& wishes_;
    ProbeData& data_;
    State opening_; ///< these two are of the transcript in hand
    std::map<std::string, TokenIds> questions_;
};

/// How many of the contexts are read together. A decoder-only model computes what they begin with alike only once.
std::size_t batchSize(const Model& model, std::span<const ProbedContext> contexts) {
    const auto mostTokens = static_cast<std::int64_t>(model.atOnce(2048));
    std::size_t count = 0;
    for (std::int64_t tokens = 0; count < contexts.size() && tokens < mostTokens; ++count) {
        const TokenIds& source = contexts[count].source;
        const bool shares = count > 0 && model.isDecoderOnly();
        tokens +=
            source.end() - (shares ? std::ranges::mismatch(source, contexts[count - 1].source).in1 : source.begin());
        for (const TokenIds& question : contexts[count].questions) {
            tokens += std::ssize(question);
        }
    }
    return count;
}

Residuals residualsOf(const OpenedModel& model, std::span<const ProbedContext> batch, const std::stop_token& stop) {
    std::vector<TokenIds> sources;
    std::vector<Spot> spots;
    std::vector<Asking> askings;
    for (const ProbedContext& context : batch) {
        for (const TextPlaces& ofCase : context.places) {
            for (const std::vector<std::int64_t>& places : ofCase) {
                spots.push_back({sources.size(), places});
            }
        }
        for (const TokenIds& question : context.questions) {
            askings.push_back({sources.size(), question});
        }
        sources.push_back(context.source);
    }
    return captureResiduals(model.language.model, sources, spots, askings,
                            {.decoder = model.phrases.decoder, .stop = stop});
}

/// Appends every `stride`th vector from `first` on, at each depth.
void keep(std::vector<Vectors>& kept, const std::vector<Vectors>& byDepth, std::size_t first, std::size_t stride,
          std::size_t cases) {
    kept.resize(byDepth.size());
    for (std::size_t depth = 0; depth < byDepth.size(); ++depth) {
        kept[depth].width = byDepth[depth].width;
        // Growing by doubling could take twice the memory that the user has allowed.
        kept[depth].numbers.reserve(cases * kept[depth].width);
        for (std::size_t index = first; index < byDepth[depth].size(); index += stride) {
            kept[depth].add(byDepth[depth].at(index));
        }
    }
}

void capture(const OpenedModel& opened, std::span<const ProbedContext> contexts, ProbeData& data, const Task& task) {
    const Model& model = opened.language.model;
    std::size_t done = 0;
    while (done < contexts.size()) {
        task.advance({"Capturing activations", static_cast<std::int64_t>(done), std::ssize(contexts)});
        Residuals residuals;
        model.withinMemory(task, [&] {
            const std::size_t count = batchSize(model, contexts.subspan(done));
            residuals = residualsOf(opened, contexts.subspan(done, count), task.stop);
            done += count;
        });
        for (std::size_t position = 0; position < positionsInText; ++position) {
            keep(data.activations.at(position), residuals.ofSpots, position, positionsInText, data.cases.size());
        }
        keep(data.activations.back(), residuals.ofAskings, 0, 1, data.cases.size());
    }
}

} // namespace

std::vector<std::string> positionNames() {
    return {"mention", "sentence-end", "context-end", "question"};
}

std::string describe(Position position) {
    constexpr std::array descriptions{"the last mention", "its sentence's end", "the context's end", "a question"};
    return descriptions.at(static_cast<std::size_t>(position));
}

std::optional<TextPlaces> placesOf(const OpenedModel& model, const Transcript& transcript, std::size_t step,
                                   const std::string& entity, const TokenIds& source) {
    const World& world = worldOf(transcript);
    const Tokenizer& tokenizer = model.language.codec.tokenizer();
    // The source's very last token only closes it, or in a prompt asks for the answer.
    const std::int64_t last = std::ssize(source) - 2;
    std::vector<std::int64_t> mention = lastMentionTokens(world, tokenizer, entity, source);
    // A prompt's examples can name an entity that the context does not.
    const auto isNamedIn = [&](const Step& earlier) { return contains(earlier.text, world.nameInText(entity)); };
    if (mention.empty() || mention.back() > last ||
        std::ranges::none_of(std::span(transcript.steps).first(step + 1), isNamedIn)) {
        return std::nullopt;
    }
    const std::int64_t sentenceEnd = std::min(last, nextTokenWith(",.;!?\n", mention.back() + 1, source, tokenizer));
    return TextPlaces{std::move(mention), std::vector{sentenceEnd}, std::vector{last}};
}

ProbeData captureCases(const OpenedModel& model, const World& world, const Corpus& corpus, const ProbeWishes& wishes,
                       const Task& task) {
    const LayerCounts counts = layerCountsOf(model.language.model);
    const std::size_t vectorsOfCase = positionsInText * (counts.reader() + 1) + counts.decoder + 1;
    const std::size_t casesThatFit = wishes.mostBytes / (vectorsOfCase * counts.width * sizeof(float));
    const std::size_t mostCases = std::min(wishes.mostCases, casesThatFit);

    ProbeData data;
    CaseCollector collector(model, world, wishes, data);
    std::size_t unread = 0;
    for (const std::size_t index : Random(wishes.seed).fork("cases").permutation(corpus.transcripts.size())) {
        throwIfStopped(task.stop);
        const std::size_t before = data.cases.size();
        if (before == mostCases) {
            ++unread;
        } else if (index != wishes.leftOut) {
            collector.addTranscript(corpus, index, mostCases);
            data.transcripts += data.cases.size() > before ? 1 : 0;
        }
    }
    capture(model, collector.contexts, data, task);
    addWarning(data.warnings,
               {"unread_transcripts", unread,
                concat(unread, " of ", corpus.transcripts.size(), " transcripts are left out, since ",
                       casesThatFit < wishes.mostCases ? concat(formatBytes(wishes.mostBytes), " hold only ")
                                                       : "probes take at most ",
                       mostCases, " cases."),
                "Allow more cases and more memory, for a stronger probe and narrower intervals."});
    addWarning(data.warnings, {"unnamed_entities", collector.unnamed,
                               concat(collector.unnamed, " cases are left out, since the text that the model reads "
                                                         "does not name their entity."),
                               "Call an entity in the states what the text calls it."});
    return data;
}

} // namespace statelens
