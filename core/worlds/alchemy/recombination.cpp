#include "worlds/alchemy/recombination.h"

#include "support/error.h"
#include "worlds/alchemy/generator.h"
#include "worlds/alchemy/interpreter.h"
#include "worlds/alchemy/judge.h"
#include "worlds/alchemy/wording.h"

#include <algorithm>
#include <map>

namespace statelens::alchemy {
namespace {

/// An instruction that the judge reads as its transcript's states record it.
struct Specimen {
    std::string text;
    Clause clause;
    Bench bench; ///< that it was written for
    ActionKind kind;
    std::size_t rivals;
    bool followsPrevious; ///< the specimen before it, in their transcript
};

std::vector<Specimen> specimensOf(const Corpus& corpus, std::span<const Example> contexts, const Parser& parser) {
    std::map<std::size_t, std::size_t> lastSteps;
    for (const Example& context : contexts) {
        lastSteps[context.transcript] = std::max(lastSteps[context.transcript], context.step + 1);
    }
    std::vector<Specimen> specimens;
    for (const auto& [index, last] : lastSteps) {
        const Transcript& transcript = corpus.transcripts[index];
        bool follows = false;
        for (std::size_t step = 1; step <= last && step < transcript.steps.size(); ++step) {
            const Instruction instruction = parser.parse(transcript.steps[step].text);
            const auto scene = sceneAfter(transcript, step - 1, parser, step);
            const State* gold = transcript.steps[step].state(goldLayer);
            const bool isPlain = scene && gold != nullptr && instruction.foreignColour.empty() &&
                                 instruction.clauses.size() == 1 && instruction.clauses[0].verb != Verb::Repeat;
            const Interpretation reading = isPlain ? interpret(instruction.clauses[0], *scene) : Interpretation();
            const bool isBorneOut = reading.action && after(*reading.action, scene->bench) == benchOf(*gold);
            if (isBorneOut) {
                specimens.push_back({transcript.steps[step].text, instruction.clauses[0], scene->bench,
                                     reading.action->kind, reading.rivals, follows});
            }
            follows = isBorneOut;
        }
    }
    return specimens;
}

/// A transcript in the making. Beakers that no action has touched can still change to suit the next instruction.
class Draft {
public:
    explicit Draft(Random& random) {
        const std::vector<Colour> colours(pureColours.begin(), pureColours.end());
        std::ranges::generate(opening_, [&] { return randomBeaker(colours, random); });
        scene_.bench = opening_;
    }

    std::size_t size() const { return specimens_.size(); }
    const Specimen* last() const { return specimens_.empty() ? nullptr : specimens_.back(); }

    bool hasMixture() const {
        return std::ranges::any_of(scene_.bench, [](const Beaker& units) { return coloursIn(units).size() > 1; });
    }

    /// Without borrowing from the bench that it was written for, only the least specific wordings would ever fit.
    bool extend(const Specimen& specimen, Random& random) {
        for (const double borrowed : {0.0, 0.4, 0.7}) {
            Bench opening = opening_;
            Scene scene = scene_;
            for (std::size_t position = 0; position < beakerCount; ++position) {
                const Beaker& units = specimen.bench[position];
                const auto isPure = [&](Colour colour) { return colour == units[0] && colour != Colour::Brown; };
                if (!touched_[position] && random.chance(borrowed) && std::ranges::all_of(units, isPure)) {
                    opening[position] = scene.bench[position] = units;
                }
            }
            const auto action = actionOf(specimen, scene);
            if (action && (opening == opening_ || keepsItsMeaning(opening))) {
                opening_ = std::move(opening);
                scene.bench = after(*action, std::move(scene.bench));
                scene.history.push_back(action);
                scene_ = std::move(scene);
                touched_[action->source] = touched_[action->target] = true;
                specimens_.push_back(&specimen);
                return true;
            }
        }
        return false;
    }

    Transcript transcript() const {
        Bench bench = opening_;
        Transcript result{.domain = std::string(domainName)};
        result.steps.push_back({.text = describe(bench), .states = {{goldLayer, stateOf(bench)}}});
        for (std::size_t index = 0; index < size(); ++index) {
            bench = after(scene_.history[index].value_or(Action()), std::move(bench));
            result.steps.push_back({.text = specimens_[index]->text, .states = {{goldLayer, stateOf(bench)}}});
        }
        return result;
    }

private:
    /// Nothing where the words are vaguer than their writer left them, or pour part of a beaker, as SCONE never does.
    static std::optional<Action> actionOf(const Specimen& specimen, const Scene& scene) {
        const auto [action, obstacle, rivals] = interpret(specimen.clause, scene);
        const bool fits = action && action->kind == specimen.kind && rivals <= specimen.rivals &&
                          (action->kind != ActionKind::Pour || action->units == scene.bench[action->source].size());
        return fits ? action : std::nullopt;
    }

    bool keepsItsMeaning(const Bench& opening) const {
        Scene scene{opening};
        for (std::size_t index = 0; index < size(); ++index) {
            const auto action = actionOf(*specimens_[index], scene);
            if (!action || action != scene_.history[index]) {
                return false;
            }
            scene.bench = after(*action, std::move(scene.bench));
            scene.history.push_back(action);
        }
        return true;
    }

    Bench opening_;
    Scene scene_;
    std::array<bool, beakerCount> touched_{};
    std::vector<const Specimen*> specimens_;
};

class Recombination {
public:
    explicit Recombination(std::vector<Specimen> specimens) : specimens_(std::move(specimens)) {
        for (std::size_t index = 0; index < specimens_.size(); ++index) {
            byKind_[specimens_[index].kind].push_back(index);
        }
    }

    Transcript operator()(std::size_t sentences, Random& random) const {
        constexpr int mostDrafts = 200;
        for (int drafts = 0; drafts < mostDrafts && !specimens_.empty(); ++drafts) {
            Draft draft(random);
            while (draft.size() < sentences && extend(draft, random)) {
            }
            if (draft.size() == sentences) {
                return draft.transcript();
            }
        }
        throw Error(concat("recombine cannot make a transcript of ", sentences, " instructions from the ",
                           specimens_.size(), " whose recorded states the judge reproduces"));
    }

private:
    bool extend(Draft& draft, Random& random) const {
        // What its writer said next keeps "it" and "the rest" as common as they are.
        const std::size_t next = draft.last() != nullptr ? draft.last() - specimens_.data() + 1 : specimens_.size();
        if (next < specimens_.size() && specimens_[next].followsPrevious && random.chance(0.4) &&
            draft.extend(specimens_[next], random)) {
            return true;
        }
        constexpr int triesOfKind = 10;
        const ActionKind kind = draft.hasMixture() && random.chance(0.5) ? ActionKind::Mix
                                : random.chance(0.5)                     ? ActionKind::Pour
                                                                         : ActionKind::Drain;
        const auto ofKind = byKind_.find(kind);
        for (int tries = 0; tries < 2 * triesOfKind; ++tries) {
            const std::size_t index = tries < triesOfKind && ofKind != byKind_.end() ? random.pick(ofKind->second)
                                                                                     : random.below(specimens_.size());
            if (draft.extend(specimens_[index], random)) {
                return true;
            }
        }
        return false;
    }

    std::vector<Specimen> specimens_;
    std::map<ActionKind, std::vector<std::size_t>> byKind_;
};

} // namespace

Recombiner recombinerOf(const Corpus& corpus, std::span<const Example> contexts, const Parser& parser) {
    return Recombination(specimensOf(corpus, contexts, parser));
}

} // namespace statelens::alchemy
