#include "interpret/lens.h"

#include "interpret/state_question.h"
#include "models/inside/residuals.h"
#include "training/trivial_states.h"

#include <cmath>

namespace statelens {
namespace {

/// The true state first. Then come the model's own answer and those that the world lists, or else the usual ones.
std::vector<State> statesToRank(const World& world, const Corpus& corpus, const EntityAt& cell,
                                const std::string& layer, const State& answered, const Task& task) {
    constexpr std::size_t mostUsualStates = 100;
    const Transcript& transcript = corpus.transcripts.at(cell.example.transcript);
    std::vector<State> states{factsAbout(canonicalStateAt(world, transcript, cell.example.step, layer), cell.entity),
                              factsAbout(answered, cell.entity)};
    const auto& listed = world.stateCandidates();
    if (const auto own = std::ranges::find(listed, cell.entity, &EntityCandidates::entity); own != listed.end()) {
        std::ranges::transform(own->candidates, std::back_inserter(states), &StateCandidate::facts);
    } else {
        std::ranges::move(usualStatesOf(corpus, world, cell.entity, layer, mostUsualStates, task),
                          std::back_inserter(states));
    }
    std::set<std::string> seen;
    std::vector<State> distinct;
    for (State& state : states) {
        if ((distinct.empty() || !state.empty()) && seen.insert(wordsFor(world, state)).second) {
            distinct.push_back(std::move(state));
        }
    }
    if (distinct.size() < 2) {
        throw Error(concat("\"", cell.entity, "\" has the same state throughout this data, so its state has no rival"));
    }
    return distinct;
}

/// One state's rank, and its share of the probability of them all. A tie counts against it.
MapCell standingOf(std::size_t state, const std::vector<double>& scores) {
    const double highest = std::ranges::max(scores);
    if (!std::isfinite(highest)) {
        throw Error("the model's probabilities are not numbers, so its weights are damaged");
    }
    double total = 0;
    std::size_t rank = 0;
    for (const double score : scores) {
        total += std::exp(score - highest);
        rank += score >= scores[state] ? 1 : 0;
    }
    return {.value = std::exp(scores[state] - highest) / total, .rank = rank};
}

} // namespace

Finding lens(const Predictor& predictor, const Corpus& corpus, const EntityAt& cell, const std::string& layer,
             const Task& task) {
    const OpenedModel opened = predictor.opened();
    if (const std::optional<StateFormat>& format = predictor.record().abilities.states; !format || format->linear) {
        throw Error("the lens ranks written states, and the run writes none; train a probe on it, and open that");
    }
    const World& world = predictor.world();
    const Transcript& transcript = corpus.transcripts.at(cell.example.transcript);
    // The earlier entities are as the model has written them, so that the last layer agrees with its answer.
    const std::optional<StateAnswer> answer = predictor.states(corpus, {&cell.example, 1}, {}, task).front();
    const State answered = world.canonical(answer ? bestState(answer->entities) : State());
    const std::vector<State> states = statesToRank(world, corpus, cell, layer, answered, task);
    const StateQuestion asked = questionAbout(opened, world, withoutFactsAbout(answered, cell.entity), states);

    const Model& model = opened.language.model;
    const TokenIds source = opened.stateSource(transcript, cell.example.step);
    std::vector<std::vector<double>> scores;
    task.advance({"Reading each layer"});
    model.withinMemory(task, [&] {
        scores = scoreByDepth(model, model.read({&source, 1}, task.stop), {0, asked.question, asked.answers},
                              {.decoder = opened.phrases.decoder, .stop = task.stop});
    });
    const std::size_t rival = std::max_element(scores.back().begin() + 1, scores.back().end()) - scores.back().begin();

    Finding finding{
        .title = concat("The lens on ", cell.entity, " at step ", cell.example.step, " of ", transcript.id),
        .rowKind = "state",
        .columnKind = "layer",
        .measure = "probability",
        .axisLabel = model.isDecoderOnly() ? "After so many layers" : "After so many layers of the decoder",
        .scaleLabel = concat("Rank and probability among ", states.size(), " states"),
        .isShare = true,
        .rows = {{"the true state", MapRow::Kind::Changed}, {"its strongest rival"}},
        .details = {.header = {"After layers", "The likeliest state", "Probability", "The true state's rank"}}};
    for (const std::vector<double>& ofDepth : scores) {
        finding.columns.push_back(concat(finding.columns.size()));
        const MapCell truth = standingOf(0, ofDepth);
        finding.rows[0].cells.emplace_back(truth);
        finding.rows[1].cells.emplace_back(standingOf(rival, ofDepth));
        const std::size_t best = std::ranges::max_element(ofDepth) - ofDepth.begin();
        finding.details.rows.push_back({finding.columns.back(), wordsFor(world, states[best]),
                                        formatPercent(standingOf(best, ofDepth).value), concat(truth.rank.value())});
    }
    finding.summary = concat(
        "The true state is “", wordsFor(world, states[0]), "”, which ends at rank ", finding.details.rows.back().back(),
        " of ", states.size(), ". Its strongest rival is “", wordsFor(world, states[rival]),
        "”. Early layers were never trained to be read this way, so a low rank there proves little.");
    return finding;
}

} // namespace statelens
