#pragma once

#include "models/model.h"

#include <string>
#include <vector>

namespace statelens {

enum class SourceKind { Context, MaskedContext, State, EntityNames, ContextAndState };

inline bool readsState(SourceKind kind) {
    return kind >= SourceKind::State;
}

enum class TargetKind {
    Context,
    NextSentence,
    State,
    EntityStates,          ///< a choice for each entity, by a linear probe
    MarkedState,           ///< [START] state [END]
    SometimesStateThenNext ///< with probability p the marked state, then the next sentence
};

enum class TermWeight { One, StateWeight, OneMinusStateWeight };

struct MethodTerm {
    std::string name; ///< as logged: "text", "state", "joint" or "denoise"
    TargetKind target;
    DecoderRole decoder = DecoderRole::Main;
    TermWeight weight = TermWeight::One;
};

/// Where a run's answers come from.
enum class MethodKind { Trained, Prompted, Imported };

/// A method that trains is data for the one training loop. The terms of another say what it answers.
struct Method {
    std::string name;
    std::string summary;
    SourceKind source = SourceKind::Context;
    std::vector<MethodTerm> terms;
    bool freezesEncoder = false;
    bool imputesStates = false; ///< of unannotated examples, before each round
    /// In a study it goes on from a run of this method, as in Li et al.; empty if it starts from the model.
    std::string continues;
    /// Said when the method starts from a model that is not a run; empty if that is ordinary.
    std::string noticeWithoutParent;
    MethodKind kind = MethodKind::Trained;
    bool usesScratchpad = false;  ///< its prompts have the known facts before each sentence
    bool imputesExamples = false; ///< the facts of its prompt's unannotated examples

    bool trains() const { return kind == MethodKind::Trained; }
    /// The term that teaches states, or null.
    const MethodTerm* stateTerm() const;
    bool teachesText() const;
    bool usesMarkers() const;
    bool isLinear() const { return terms.front().target == TargetKind::EntityStates; }
    /// Whether it cannot do without annotated training data.
    bool needsStates() const { return trains() && (stateTerm() != nullptr || readsState(source)); }
};

const std::vector<Method>& methods();
std::vector<std::string> methodNames();
std::vector<std::string> trainingMethodNames();
/// Throws a UsageError that lists the methods.
const Method& methodNamed(const std::string& name);

} // namespace statelens
