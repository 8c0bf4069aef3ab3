#include "worlds/settling.h"

#include <algorithm>

namespace statelens {
namespace {

/// Counts the doubts of all transcripts by their kind.
class ReplayTally {
public:
    void add(const Transcript& transcript, const std::vector<ReplayDoubt>& doubts) {
        for (const ReplayDoubt& doubt : doubts) {
            Warning& warning = byKind_[doubt.kind];
            if (++warning.count == 1) {
                warning.cases.push_back(concat("step ", doubt.step, " of \"", transcript.id, "\": ", doubt.detail));
            }
        }
        unreached_ +=
            std::ranges::count(transcript.steps, nullptr, [](const Step& step) { return step.state(goldLayer); });
    }

    Warnings warnings() const {
        using Kind = ReplayDoubt::Kind;
        Warnings all;
        const auto warn = [&](Kind kind, const char* name, const std::string& what, const char* remedy) {
            if (const auto found = byKind_.find(kind); found != byKind_.end()) {
                const Warning& tally = found->second;
                all.push_back({name, tally.count,
                               concat(tally.count, " ", what, " The first is ", tally.cases.front(), "."), remedy});
            }
        };
        const std::string unreached = concat(" In all, ", unreached_, " steps stay without a state.");
        warn(Kind::NoOpening, "unread_openings",
             "transcripts have an opening in which no fact can be read." + unreached,
             "Word it as the world words its facts, or give step 0 its gold state.");
        warn(Kind::PartOfOpening, "partly_read_openings",
             "openings hold words that are no fact, so their states may lack something.",
             "Add such wordings to the world, or give step 0 its gold state.");
        warn(Kind::BrokenRule, "unreplayed_steps", "steps break the rules or cannot be read." + unreached,
             "Mend the step or the world's wording.");
        warn(Kind::AmbiguousStep, "ambiguous_steps",
             "steps have several readings with different outcomes, and take the first.",
             "Give them their gold states, or name every parameter in the wording.");
        warn(Kind::GuessedType, "guessed_types",
             "transcripts have an object whose type is not given, and which may act as any type that its facts allow.",
             R"(Put [OBJECT, "type", TYPE] into their "background".)");
        return all;
    }

private:
    std::map<ReplayDoubt::Kind, Warning> byKind_;
    std::size_t unreached_ = 0;
};

void giveWorlds(Corpus& corpus, const World* chosen, const std::filesystem::path& source) {
    std::map<std::string, std::shared_ptr<const World>> carried;
    for (const Transcript& transcript : corpus.transcripts) {
        if (transcript.own.world) {
            carried.emplace(transcript.own.fingerprint, transcript.own.world);
        }
    }
    for (Transcript& transcript : corpus.transcripts) {
        if (chosen != nullptr) {
            chosen->adopt(transcript);
        } else if (const auto found = carried.find(transcript.own.fingerprint);
                   found != carried.end() && !found->first.empty()) {
            found->second->adopt(transcript);
        } else if (!transcript.own.fingerprint.empty()) {
            throw FileError(
                source, concat('"', transcript.id, "\" belongs to the world ", transcript.domain,
                               ", whose files were in a line that is no longer here; name its folder with --world"));
        } else {
            transcript.own = {};
        }
    }
}

std::vector<ReplayDoubt> checkAndReplay(const World& world, Transcript& transcript) {
    for (std::size_t step = 0; step < transcript.steps.size(); ++step) {
        try {
            if (const State* gold = transcript.steps[step].state(goldLayer)) {
                world.checkState(*gold);
            }
        } catch (const Error& failure) {
            throw Error(concat("step ", step, ": ", failure.what()));
        }
    }
    return world.simulator().replay(transcript, 0);
}

} // namespace

void settleWorlds(Corpus& corpus, const World* chosen, const std::filesystem::path& source, const Task& task) {
    giveWorlds(corpus, chosen, source);
    ReplayTally tally;
    for (Transcript& transcript : corpus.transcripts) {
        const World& world = worldOf(transcript);
        if (!world.hasSimulator() || !world.simulator().fillsInStates()) {
            continue;
        }
        task.advance({"Replaying", &transcript - corpus.transcripts.data(), std::ssize(corpus.transcripts)});
        try {
            tally.add(transcript, checkAndReplay(world, transcript));
        } catch (const Error& failure) {
            throw FileError(source, concat('"', transcript.id, "\": ", failure.what()));
        }
    }
    addWarnings(corpus.warnings, tally.warnings());
}

} // namespace statelens
