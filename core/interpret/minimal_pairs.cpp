#include "interpret/minimal_pairs.h"

#include "interpret/state_question.h"
#include "interpret/word_changes.h"
#include "training/trivial_states.h"

namespace statelens {
namespace {

/// A long transcript is searched only at so many steps, those that change the entity first.
constexpr std::size_t mostStepsSearched = 20;

class PairMaker {
public:
    PairMaker(const Predictor& predictor, const Corpus& corpus, const Task& task)
        : model_(predictor.opened()), world_(predictor.world()), changes_(corpus, task), task_(task) {
        requireDomainOf(predictor.record(), corpus);
        if (const std::string obstacle = obstacleToPairs(predictor.record(), world_); !obstacle.empty()) {
            throw Error("there are no minimal pairs here: " + obstacle);
        }
    }

    /// Up to `count` that change this step. An empty entity stands for any.
    std::vector<Pair> changing(std::size_t changedStep, const Transcript& transcript, std::size_t step,
                               const std::string& entity, std::size_t count, Random random) const {
        // Where the simulator does not arrive at the recorded state, its word on a changed text is worth nothing.
        const auto unchanged =
            replayedWith(transcript, {.step = changedStep, .text = transcript.steps[changedStep].text}, step);
        if (!unchanged || stateAt(*unchanged, step) != stateAt(transcript, step)) {
            return {};
        }
        std::vector<WordChange> changes = changes_.at(transcript, changedStep);
        random.shuffle(changes);
        std::vector<Pair> pairs;
        for (std::size_t index = 0; index < changes.size() && pairs.size() < count; ++index) {
            throwIfStopped(task_.stop);
            if (auto pair = pairWith(changes[index], transcript, step, entity, random.fork(index))) {
                pairs.push_back(std::move(*pair));
            }
        }
        return pairs;
    }

    /// From `step` back to 1, with those first at which the entity's state changes.
    std::vector<std::size_t> stepsToSearch(const Transcript& transcript, std::size_t step,
                                           const std::string& entity) const {
        std::vector<std::size_t> steps;
        for (std::size_t earlier = step; earlier > 0; --earlier) {
            steps.push_back(earlier);
        }
        std::stable_partition(steps.begin(), steps.end(), [&](std::size_t one) {
            return factsAbout(stateAt(transcript, one), entity) != factsAbout(stateAt(transcript, one - 1), entity);
        });
        steps.resize(std::min(steps.size(), mostStepsSearched));
        return steps;
    }

    const Model& model() const { return model_.language.model; }

private:
    State stateAt(const Transcript& transcript, std::size_t step) const {
        return canonicalStateAt(world_, transcript, step, world_.simulator().layer());
    }

    std::optional<Pair> pairWith(const WordChange& change, const Transcript& transcript, std::size_t step,
                                 const std::string& wanted, Random random) const {
        const std::optional<Transcript> changed = replayedWith(transcript, change, step);
        if (!changed) {
            return std::nullopt;
        }
        const State clean = stateAt(transcript, step);
        const State corrupted = stateAt(*changed, step);
        std::vector<std::string> entities = wanted.empty() ? entitiesOf(clean) : std::vector{wanted};
        std::erase_if(entities, [&](const std::string& entity) {
            return wordsFor(world_, factsAbout(clean, entity)) == wordsFor(world_, factsAbout(corrupted, entity));
        });
        if (entities.empty()) {
            return std::nullopt;
        }
        TokenPair tokens{.clean = model_.stateSource(transcript, step),
                         .corrupted = model_.stateSource(*changed, step),
                         .decoder = model_.phrases.decoder};
        // Equal tokens mean that the change lies in a part of the context that the model has no room for.
        if (tokens.clean.size() != tokens.corrupted.size() || tokens.clean == tokens.corrupted) {
            return std::nullopt;
        }
        const std::string& entity = random.pick(entities);
        const std::array states{factsAbout(clean, entity), factsAbout(corrupted, entity)};
        // The question has only what holds after both texts, so that it does not give either away.
        State shared;
        std::ranges::set_intersection(asSortedSet(clean), asSortedSet(corrupted), std::back_inserter(shared));
        const StateQuestion asked = questionAbout(model_, world_, withoutFactsAbout(shared, entity), states);
        tokens.question = asked.question;
        tokens.answer = {asked.answers[0].front()};
        tokens.foil = {asked.answers[1].front()};
        if (tokens.answer == tokens.foil) {
            return std::nullopt;
        }
        return Pair{{world_.contextText(transcript, step), world_.contextText(*changed, step),
                     wordsFor(world_, states[0]), wordsFor(world_, states[1])},
                    std::move(tokens),
                    PairOrigin{transcript.id, step, entity, change.step, change.from, change.to,
                               model_.language.codec.decode(asked.question)}};
    }

    OpenedModel model_;
    const World& world_;
    WordChanges changes_;
    const Task& task_;
};

/// It tries a few contexts of the transcript, and in each the steps in a random order.
std::optional<Pair> drawPair(const PairMaker& maker, const Transcript& transcript, const std::string& entity,
                             Random random) {
    constexpr std::size_t mostContexts = 3;
    std::vector<std::size_t> contexts = worldOf(transcript).contextSteps(transcript);
    std::erase(contexts, 0);
    random.shuffle(contexts);
    contexts.resize(std::min(contexts.size(), mostContexts));
    for (const std::size_t step : contexts) {
        std::vector<std::size_t> steps = maker.stepsToSearch(transcript, step, entity);
        random.shuffle(steps);
        for (const std::size_t changedStep : steps) {
            if (auto pairs = maker.changing(changedStep, transcript, step, entity, 1, random); !pairs.empty()) {
                return std::move(pairs.front());
            }
        }
    }
    return std::nullopt;
}

} // namespace

std::string obstacleToPairs(const RunRecord& record, const World& world) {
    // In a game a changed command would also change the response, which is more than one word.
    if (!world.hasSimulator() || world.simulator().layer() != goldLayer) {
        return "the simulator makes them in Alchemy, Boxes and worlds from a folder; give pairs of your own instead";
    }
    const std::optional<StateFormat>& states = record.abilities.states;
    return states && !states->linear ? "" : "the run does not write states; train a probe on it, and open that";
}

std::vector<JudgedPair> pairsOfCell(const Predictor& predictor, const Corpus& corpus, const Example& example,
                                    const std::string& entity, std::size_t count, std::uint64_t seed,
                                    const Task& task) {
    const PairMaker maker(predictor, corpus, task);
    const Transcript& transcript = corpus.transcripts.at(example.transcript);
    std::vector<std::size_t> steps = maker.stepsToSearch(transcript, example.step, entity);
    steps.push_back(0);
    std::vector<JudgedPair> judged;
    for (const std::size_t changedStep : steps) {
        // No one step may fill the list, so that the user can choose where the texts differ.
        const std::size_t wanted = std::min((count + 2) / 3, count - judged.size());
        if (wanted == 0) {
            break;
        }
        for (Pair& pair : maker.changing(changedStep, transcript, example.step, entity, wanted, Random(seed))) {
            task.advance({"Making pairs", std::ssize(judged), static_cast<std::int64_t>(count)});
            const Preference preference = preferenceOf(maker.model(), pair, task);
            judged.push_back({std::move(pair), preference});
        }
    }
    std::ranges::stable_sort(judged, std::greater(), [](const JudgedPair& one) {
        return std::pair(one.preference.tellsApart(), one.pair.origin.value().changedStep);
    });
    return judged;
}

PairDraw pairsOfCorpus(const Predictor& predictor, const Corpus& corpus, const std::string& entity, std::size_t count,
                       std::uint64_t seed, const Task& task) {
    const PairMaker maker(predictor, corpus, task);
    Random random = Random(seed).fork("pairs");
    PairDraw draw;
    std::size_t without = 0;
    for (const std::size_t index : random.permutation(corpus.transcripts.size())) {
        if (draw.pairs.size() == count) {
            break;
        }
        task.advance({"Making pairs", std::ssize(draw.pairs), static_cast<std::int64_t>(count)});
        if (auto pair = drawPair(maker, corpus.transcripts[index], entity, random.fork(index))) {
            draw.pairs.push_back(std::move(*pair));
        } else {
            ++without;
        }
    }
    addWarning(draw.warnings,
               {"no_pair", without,
                concat(without, " of the ", without + draw.pairs.size(),
                       " transcripts that were tried gave no pair: no single word could be changed in as many tokens "
                       "without breaking a rule."),
                "Read the sweep as being about the others."});
    return draw;
}

} // namespace statelens
