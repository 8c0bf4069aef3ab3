#include "interpret/steering.h"

#include "analysis/what_if.h"
#include "evaluation/metric.h"
#include "interpret/probe_map.h"
#include "interpret/state_question.h"
#include "models/inside/layer_counts.h"
#include "models/inside/residuals.h"
#include "models/inside/ridge_probe.h"
#include "training/trivial_states.h"

#include <cmath>

namespace statelens {
namespace {

constexpr std::size_t randomDirections = 10;
constexpr std::array<std::string_view, 4> outcomeNames{"only the new", "only the old", "both", "neither"};

State stateIn(const World& world, const std::string& words, const std::string& entity) {
    const ParsedState parsed = world.parseState(words);
    if (parsed.unparsablePhrases > 0 || parsed.facts.empty() ||
        factsAbout(parsed.facts, entity).size() != parsed.facts.size()) {
        throw UsageError(concat("\"", words, "\" is no state of \"", entity, "\" in this world's words"));
    }
    return world.canonical(parsed.facts);
}

std::size_t depthFor(const SteeringWishes& wishes, const Model& model) {
    const LayerCounts counts = layerCountsOf(model);
    // In a decoder-only model no later token reads what the last layer makes of the text.
    const std::size_t deepest = counts.encoder > 0 ? counts.encoder : counts.decoder - 1;
    if (wishes.depth > deepest) {
        throw UsageError(concat("this model can be steered after 0 to ", deepest, " layers"));
    }
    return wishes.depth.value_or(counts.reader() / 2);
}

std::vector<float> directionBetween(const std::array<State, 2>& states, ProbeData& data, const std::string& entity,
                                    Position position, std::size_t depth) {
    const std::size_t from = data.codes.add(states[0]);
    const std::size_t to = data.codes.add(states[1]);
    const std::vector<std::size_t> cases = casesByProbe(data, position)[position == Position::ContextEnd ? entity : ""];
    if (cases.size() < leastProbeCases) {
        throw Error(concat("the other transcripts give only ", cases.size(), " cases to fit a probe to, and it needs ",
                           leastProbeCases));
    }
    std::vector<std::size_t> taught;
    taught.reserve(cases.size());
    for (const std::size_t index : cases) {
        taught.push_back(data.cases[index].state);
    }
    RidgeProbe probe(data.activations.at(static_cast<std::size_t>(position)).at(depth).select(cases));
    probe.fit(taught, data.codes.vectors());
    return probe.stepBetween(from, to);
}

double lengthOf(const std::vector<float>& vector) {
    return std::sqrt(std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0));
}

std::vector<float> withLength(std::vector<float> vector, double length) {
    const auto factor = static_cast<float>(length / lengthOf(vector));
    for (float& number : vector) {
        number *= factor;
    }
    return vector;
}

/// Normal numbers favour no direction.
std::vector<float> randomDirection(std::size_t width, Random random) {
    std::vector<float> direction(width);
    for (float& number : direction) {
        number = static_cast<float>(random.normal());
    }
    return direction;
}

/// Samples under a nudge, and keeps count of what the judge says.
class SteeringTrial {
public:
    SteeringTrial(const Predictor& predictor, const OpenedModel& model, const Transcript& transcript,
                  const EntityAt& cell, const std::array<State, 2>& states, const std::string& layer)
        : model_(model), old_(transcript), new_(withEntityAs(transcript, cell.example.step, cell.entity, states[1])),
          step_(cell.example.step), source_(model.sentenceSource(transcript, step_)),
          writesText_(obstacleTo(Service::Samples, predictor.record()).empty()) {
        const std::optional<StateFormat>& format = predictor.record().abilities.states;
        if (format && !format->linear && source_ == model.stateSource(transcript, step_)) {
            const State others =
                withoutFactsAbout(canonicalStateAt(predictor.world(), transcript, step_, layer), cell.entity);
            asked_ = questionAbout(model, predictor.world(), others, states);
        }
        if (!writesText_ && !asked_) {
            throw Error("the run writes neither sentences nor states, so steering would show nothing");
        }
    }

    const TokenIds& source() const { return source_; }
    bool canJudge() const { return writesText_ && new_ && worldOf(old_).canJudge(old_, step_); }

    std::vector<std::string> columns() const {
        std::vector<std::string> names(outcomeNames.begin(),
                                       outcomeNames.begin() + (canJudge() ? outcomeNames.size() : 0));
        if (asked_) {
            names.emplace_back("p(new state)");
        }
        return names;
    }

    /// The nudges take turns with the streams. Samples under one nudge of several are not independent, so then the
    /// nudges are the units of the intervals.
    MapRow run(MapRow row, std::span<const Nudge> nudges, const std::vector<Random>& streams, const Task& task) {
        std::array<std::vector<MetricRow>, outcomeNames.size()> outcomes;
        std::vector<double> beliefs;
        for (std::size_t turn = 0; turn < nudges.size(); ++turn) {
            task.advance({"Sampling: " + row.name, static_cast<std::int64_t>(turn), std::ssize(nudges)});
            std::vector<Random> own;
            for (std::size_t index = turn; index < streams.size(); index += nudges.size()) {
                own.push_back(streams[index]);
            }
            const auto [sentences, belief] = sample(nudges[turn], own, task);
            beliefs.push_back(belief);
            for (const std::string& sentence : sentences) {
                ++counts_[sentence][row.name];
                const std::string unit = concat(nudges.size() > 1 ? turn : outcomes[0].size());
                const std::optional<std::size_t> outcome = outcomeOf(sentence);
                for (std::size_t kind = 0; kind < outcomes.size(); ++kind) {
                    outcomes.at(kind).push_back({unit, 0, outcome == kind ? 1.0 : 0.0});
                }
            }
        }
        for (std::size_t kind = 0; canJudge() && kind < outcomes.size(); ++kind) {
            const Metric share = summarise(metric_name::coherence, outcomes.at(kind));
            row.cells.emplace_back(MapCell{share.value, share.interval, share.n});
        }
        if (asked_) {
            const Estimate belief = estimateOf({beliefs}, rangeOfShares);
            row.cells.emplace_back(MapCell{belief.value, belief.interval, beliefs.size()});
        }
        return row;
    }

    /// Each distinct sentence, those first that tell the two states apart.
    TextTable sentences(const std::vector<MapRow>& rows) {
        TextTable table{.header = {"Sentence", "Fits"}};
        std::ranges::transform(rows, std::back_inserter(table.header), &MapRow::name);
        std::multimap<std::size_t, std::vector<std::string>> byOutcome;
        for (auto& [sentence, counts] : counts_) {
            const std::optional<std::size_t> outcome = outcomeOf(sentence);
            std::vector<std::string> cells{sentence, outcome ? std::string(outcomeNames.at(*outcome)) : "not judged"};
            for (const MapRow& row : rows) {
                cells.push_back(concat(counts[row.name]));
            }
            byOutcome.emplace(outcome.value_or(0), std::move(cells));
        }
        for (auto& [outcome, cells] : byOutcome) {
            table.rows.push_back(std::move(cells));
        }
        return table;
    }

private:
    /// The sentences, and the model's own probability of the new state as against the old.
    std::pair<std::vector<std::string>, double> sample(const Nudge& nudge, const std::vector<Random>& streams,
                                                       const Task& task) const {
        const Model& model = model_.language.model;
        std::pair<std::vector<std::string>, double> result;
        model.withinMemory(task, [&] {
            const ContextBatch batch{readNudged(model, source_, nudge, task.stop), 0, 1, task.stop};
            if (writesText_) {
                result.first = model_.sample(batch, streams);
            }
            if (asked_) {
                const CandidateSet set{0, asked_->question, asked_->answers};
                const std::vector<double> scores =
                    model.score(batch.contexts, {&set, 1}, {.decoder = model_.phrases.decoder, .stop = task.stop})
                        .front();
                result.second = 1 / (1 + std::exp(scores[0] - scores[1]));
            }
        });
        return result;
    }

    /// Its place among the outcomes' names.
    std::optional<std::size_t> outcomeOf(const std::string& sentence) const {
        if (!canJudge()) {
            return std::nullopt;
        }
        const bool fitsNew = fitsAfter(new_.value(), step_, sentence).value_or(false);
        const bool fitsOld = fitsAfter(old_, step_, sentence).value_or(false);
        if (fitsNew != fitsOld) {
            return fitsNew ? 0 : 1;
        }
        return fitsNew ? 2 : 3;
    }

    const OpenedModel& model_;
    const Transcript& old_;
    std::optional<Transcript> new_;
    std::size_t step_;
    TokenIds source_;
    bool writesText_;
    std::optional<StateQuestion> asked_;
    std::map<std::string, std::map<std::string, std::size_t>> counts_; ///< by sentence and row
};

} // namespace

std::vector<std::string> statesToSteerTo(const Corpus& corpus, const EntityAt& cell, const std::string& layer,
                                         const Task& task) {
    constexpr std::size_t mostStates = 100;
    const World& world = worldOf(corpus);
    const Transcript& transcript = corpus.transcripts.at(cell.example.transcript);
    std::vector<std::string> words;
    for (const State& state : usualStatesOf(corpus, world, cell.entity, layer, mostStates, task)) {
        words.push_back(wordsFor(world, state));
    }
    std::erase(words,
               wordsFor(world, factsAbout(canonicalStateAt(world, transcript, cell.example.step, layer), cell.entity)));
    return words;
}

Finding steer(const Predictor& predictor, const Corpus& corpus, const EntityAt& cell, const SteeringWishes& wishes,
              ProbeWishes probing, const Task& task) {
    const OpenedModel model = predictor.opened();
    const World& world = worldOf(corpus);
    const Transcript& transcript = corpus.transcripts.at(cell.example.transcript);
    const std::size_t step = cell.example.step;
    const std::size_t depth = depthFor(wishes, model.language.model);
    const std::vector<std::string> choices =
        wishes.newState.empty() ? statesToSteerTo(corpus, cell, probing.layer, task) : std::vector{wishes.newState};
    if (choices.empty()) {
        throw Error(concat("\"", cell.entity, "\" has no other state in this data to steer to"));
    }
    const std::array states{factsAbout(canonicalStateAt(world, transcript, step, probing.layer), cell.entity),
                            stateIn(world, choices.front(), cell.entity)};
    if (wordsFor(world, states[0]) == wordsFor(world, states[1])) {
        throw UsageError(concat("\"", choices.front(), "\" is the true state already"));
    }
    SteeringTrial trial(predictor, model, transcript, cell, states, probing.layer);
    const std::optional<TextPlaces> places = placesOf(model, transcript, step, cell.entity, trial.source());
    if (!places) {
        throw Error(concat("the text that the model reads does not name \"", cell.entity, "\" by step ", step));
    }

    probing.takesTrivial = true;
    probing.isForSentences = true;
    probing.leftOut = cell.example.transcript;
    ProbeData data = captureCases(model, world, corpus, probing, task);
    const std::vector<float> direction = directionBetween(states, data, cell.entity, wishes.position, depth);
    if (lengthOf(direction) == 0) {
        throw Error("a probe at this place cannot tell the two states apart, so it has no direction between them");
    }
    const std::vector<Random> streams =
        SamplingOptions{.count = wishes.samples, .seed = probing.seed}.streamsFor(transcript, step);
    Finding finding{.title = concat("Steering ", cell.entity, " at step ", step, " of ", transcript.id, " to “",
                                    wordsFor(world, states[1]), "”"),
                    .summary = concat("The old state is “", wordsFor(world, states[0]), "”. The vector is added at ",
                                      describe(wishes.position), ", after ", depth, " layers. At ×1 it is ",
                                      formatFixed(lengthOf(direction), 2),
                                      " long, which just moves the probe's reading. A change is evidence only where ",
                                      randomDirections, " random directions of the same length change less."),
                    .rowKind = "steering",
                    .columnKind = "outcome",
                    .measure = "share",
                    .axisLabel = trial.canJudge() ? "Which state the sentences fit" : "The model's own answer",
                    .scaleLabel = trial.canJudge() ? concat("Share of ", wishes.samples, " samples") : "Probability",
                    .isShare = true,
                    .columns = trial.columns(),
                    .rows = {trial.run({"none"}, std::array{Nudge()}, streams, task)},
                    .warnings = data.warnings};
    const Random random = Random(probing.seed).fork("steering");
    for (const double strength : wishes.strengths) {
        const double length = lengthOf(direction) * strength;
        const Nudge along{depth, places->at(static_cast<std::size_t>(wishes.position)), withLength(direction, length)};
        std::vector<Nudge> aside(randomDirections, along);
        for (std::size_t index = 0; index < aside.size(); ++index) {
            aside[index].vector = withLength(randomDirection(direction.size(), random.fork(index)), length);
        }
        finding.rows.push_back(
            trial.run({concat("probe ×", strength), MapRow::Kind::Changed}, {&along, 1}, streams, task));
        finding.rows.push_back(trial.run({concat("random ×", strength), MapRow::Kind::Control}, aside, streams, task));
    }
    finding.details = trial.sentences(finding.rows);
    addWarning(finding.warnings, {"unjudged_samples", trial.canJudge() ? 0 : finding.details.rows.size(),
                                  concat(finding.details.rows.size(), " sentences are not judged, since no simulator "
                                                                      "knows the state at this step."),
                                  "Read them yourself, or describe the world in a folder."});
    return finding;
}

} // namespace statelens
