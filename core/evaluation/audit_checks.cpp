#include "evaluation/audit_checks.h"

#include "corpus/splits.h"
#include "training/cuts.h"

#include <algorithm>
#include <unordered_map>

namespace statelens {
namespace {

std::string firstDifference(const State& annotated, const State& simulated) {
    for (const State* state : {&annotated, &simulated}) {
        for (const Fact& fact : *state) {
            if (std::ranges::count(state == &annotated ? simulated : annotated, fact) == 0) {
                return concat(state == &annotated ? "only the annotation has [" : "only the simulator has [",
                              fact.entity, ", ", fact.attribute, ", ", fact.value, "]");
            }
        }
    }
    return "";
}

/// Empty if they agree.
std::string disagreement(const World& world, const Judgement& judgement, const State& annotated, const State& before) {
    if (!judgement.state) {
        // A command that the game refuses changes nothing.
        const bool wasRefused = world.simulator().layer() != goldLayer && annotated == before;
        return wasRefused ? "" : concat("the step is ", nameOf(judgement.verdict), ": ", judgement.reason);
    }
    return *judgement.state == annotated
               ? ""
               : firstDifference(world.canonical(annotated), world.canonical(*judgement.state));
}

} // namespace

AuditFinding findSharedTranscripts(const Corpus& corpus) {
    AuditFinding finding{"shared_between_splits", "transcripts also stand in another split", 0,
                         corpus.transcripts.size()};
    std::unordered_map<std::uint64_t, const Transcript*> byText;
    std::unordered_map<std::string_view, const Transcript*> byGroup;
    for (const Transcript& one : corpus.transcripts) {
        const Transcript& twin = *byText.emplace(textHash(one), &one).first->second;
        const Transcript& kin = one.group.empty() ? one : *byGroup.emplace(one.group, &one).first->second;
        if (const Transcript& other = twin.split != one.split ? twin : kin; other.split != one.split) {
            finding.add({one.id, 0,
                         concat("is in ", one.split, ", with the ", &other == &twin ? "text" : "game or story",
                                " of \"", other.id, "\" in ", other.split)});
        }
    }
    return finding;
}

AuditFinding findOverlongContexts(const Corpus& corpus, const TokenCodec& codec, const std::string& model,
                                  const Task& task) {
    AuditFinding finding{"overlong_contexts", concat("contexts exceed the ", codec.sourceLength(), " tokens of ", model,
                                                     ", and keep only their end")};
    const World& world = worldOf(corpus);
    CutFinder finder(world, codec);
    for (const Transcript& transcript : corpus.transcripts) {
        throwIfStopped(task.stop);
        const std::vector<std::size_t> steps = world.contextSteps(transcript);
        finding.checked += steps.size();
        const auto first =
            std::ranges::find_if(steps, [&](std::size_t step) { return finder.cutsContext(transcript, step); });
        if (first != steps.end()) {
            finding.add({transcript.id, *first, "too long from here on"}, steps.end() - first);
        }
    }
    return finding;
}

AuditFinding findOverlongStates(const Corpus& corpus, const std::string& layer, const TokenCodec& codec,
                                const std::string& model, const Task& task) {
    AuditFinding finding{"overlong_states", concat("states exceed the ", codec.targetLength(), " tokens of ", model,
                                                   ", and are cut before their last facts")};
    CutFinder finder(worldOf(corpus), codec);
    for (const Transcript& transcript : corpus.transcripts) {
        for (std::size_t step = 0; step < transcript.steps.size(); ++step) {
            throwIfStopped(task.stop);
            if (const State* state = transcript.steps[step].state(layer)) {
                ++finding.checked;
                if (finder.cutsState(*state, false)) {
                    finding.add({transcript.id, step, concat("has ", state->size(), " facts")});
                }
            }
        }
    }
    return finding;
}

AuditFinding findDisagreements(const Corpus& corpus, const Task& task) {
    AuditFinding finding{"simulator_disagreements", "annotated steps disagree with the simulator"};
    const World& world = worldOf(corpus);
    if (!world.hasSimulator()) {
        return finding;
    }
    const std::string layer = world.simulator().layer();
    for (const Transcript& transcript : corpus.transcripts) {
        for (std::size_t step = 0; step + 1 < transcript.steps.size(); ++step) {
            throwIfStopped(task.stop);
            const SentenceKind kind = world.kindAfter(transcript, step);
            // A command's effect is annotated on its response.
            const std::size_t effect = step + (kind == SentenceKind::Command ? 2 : 1);
            const State* before = transcript.steps[step].state(layer);
            const State* after = effect < transcript.steps.size() ? transcript.steps[effect].state(layer) : nullptr;
            if (kind == SentenceKind::Response || before == nullptr || after == nullptr ||
                !world.canJudge(transcript, step)) {
                continue;
            }
            ++finding.checked;
            const Judgement judgement =
                world.simulator().judge(transcript, step, transcript.steps[step + 1].text, Strictness::Strict);
            if (std::string detail = disagreement(world, judgement, *after, *before); !detail.empty()) {
                finding.add({transcript.id, effect, std::move(detail)});
            }
        }
    }
    return finding;
}

AuditFinding findBrokenRules(const Corpus& corpus, const Task& task) {
    AuditFinding finding{"broken_rules", "steps break the world's rules or cannot be read"};
    const World& world = worldOf(corpus);
    if (!world.hasSimulator() || !world.simulator().fillsInStates()) {
        return finding;
    }
    for (const Transcript& transcript : corpus.transcripts) {
        for (std::size_t step = 1; step < transcript.steps.size(); ++step) {
            throwIfStopped(task.stop);
            if (!world.canJudge(transcript, step - 1)) {
                continue;
            }
            ++finding.checked;
            const Judgement judgement =
                world.simulator().judge(transcript, step - 1, transcript.steps[step].text, Strictness::Strict);
            if (judgement.verdict != Verdict::Coherent) {
                finding.add(
                    {transcript.id, step, concat("the step is ", nameOf(judgement.verdict), ": ", judgement.reason)});
            }
        }
    }
    return finding;
}

AuditFinding findUnmentionedEntities(const Corpus& corpus, const std::string& layer, const Task& task) {
    AuditFinding finding{"unmentioned_entities", "states name an entity that the text has not mentioned"};
    const World& world = worldOf(corpus);
    for (const Transcript& transcript : corpus.transcripts) {
        std::string text;
        // How much of the text has been searched in vain; npos once the entity is found.
        std::unordered_map<std::string_view, std::size_t> searched;
        const auto isUnmentioned = [&](const Fact& fact) {
            const auto [entry, isNew] = searched.emplace(fact.entity, 0);
            std::size_t& from = entry->second;
            if (from < text.size()) {
                const std::string name = asciiLower(fact.entity);
                const bool isFound = (isNew && world.isImplied(fact.entity)) ||
                                     contains(std::string_view(text).substr(from),
                                              std::string_view(name).substr(name.starts_with("the ") ? 4 : 0));
                from = isFound ? std::string::npos : text.size();
            }
            return from != std::string::npos;
        };
        for (std::size_t step = 0; step < transcript.steps.size(); ++step) {
            throwIfStopped(task.stop);
            text.append(asciiLower(transcript.steps[step].text)).append("\n");
            if (const State* state = transcript.steps[step].state(layer)) {
                ++finding.checked;
                if (const auto fact = std::ranges::find_if(*state, isUnmentioned); fact != state->end()) {
                    finding.add({transcript.id, step, concat('"', fact->entity, "\" has not been mentioned")});
                }
            }
        }
    }
    return finding;
}

} // namespace statelens
