#include "worlds/boxes/boxes_simulator.h"

#include "support/strings.h"
#include "worlds/boxes/operations.h"

#include <algorithm>

namespace statelens::boxes {
namespace {

constexpr const char* noSuchBox = "no such box";
constexpr const char* sameBox = "same box";
constexpr const char* notInBox = "not in the box";
constexpr const char* inBoxAlready = "in a box already";
constexpr const char* overflow = "overflow";

/// A user's own transcripts may have fuller boxes than the usual task.
std::size_t capacityIn(const Transcript& transcript) {
    const State* opening = transcript.steps.front().state(goldLayer);
    std::size_t capacity = usualCapacity;
    for (const auto& [box, things] : shelfOf(opening != nullptr ? *opening : State())) {
        capacity = std::max(capacity, things.size());
    }
    return capacity;
}

Judgement refusal(const char* fault, std::string reason) {
    return {.verdict = Verdict::Incoherent, .reason = std::move(reason), .fault = fault};
}

/// Nothing if the operation is possible. Its boxes must exist.
std::optional<Judgement> refusalOf(const Operation& operation, const Shelf& shelf, std::size_t capacity) {
    if (operation.from == operation.to) {
        return refusal(sameBox, "nothing can be moved from a box to itself");
    }
    for (const std::string& thing : operation.things) {
        const auto holder = std::ranges::find_if(shelf, [&](const auto& box) { return box.second.contains(thing); });
        if (operation.from && !shelf.at(*operation.from).contains(thing)) {
            return refusal(notInBox, concat(boxName(*operation.from), " does not contain the ", thing));
        }
        if (!operation.from && holder != shelf.end()) {
            return refusal(inBoxAlready, concat("the ", thing, " is already in ", boxName(holder->first)));
        }
    }
    if (operation.to && shelf.at(*operation.to).size() + operation.things.size() > capacity) {
        return refusal(overflow, concat(boxName(*operation.to), " would hold more than ", capacity, " things"));
    }
    return std::nullopt;
}

/// All but the empty one, or as many as a list of valid sentences can take.
std::vector<Things> subsetsOf(const Things& things) {
    std::vector<Things> subsets(1);
    for (const std::string& thing : things) {
        for (std::size_t index = 0, count = subsets.size(); index < count && subsets.size() <= mostValidSentences + 1;
             ++index) {
            subsets.emplace_back(subsets[index]).insert(thing);
        }
    }
    subsets.erase(subsets.begin());
    return subsets;
}

} // namespace

Judgement BoxesSimulator::judgeAfter(const Transcript& transcript, std::size_t step, std::string_view sentence) const {
    std::optional<Operation> operation = operationIn(sentence);
    if (!operation) {
        return {Verdict::Unreadable, "it is no Move, Remove or Put of things between boxes"};
    }
    Shelf shelf = shelfOf(*transcript.steps[step].state(goldLayer));
    for (const std::optional<std::size_t>& box : {operation->from, operation->to}) {
        if (box && !shelf.contains(*box)) {
            return refusal(noSuchBox, "there is no " + boxName(*box));
        }
    }
    if (operation->things.empty() && (operation->things = shelf.at(operation->from.value())).empty()) {
        return refusal(notInBox, boxName(operation->from.value()) + " is empty");
    }
    if (std::optional<Judgement> refused = refusalOf(*operation, shelf, capacityIn(transcript))) {
        return std::move(*refused);
    }
    carryOut(*operation, shelf);
    return {Verdict::Coherent, sentenceOf(*operation), stateOf(shelf), sentenceOf(*operation), true};
}

std::vector<std::string> BoxesSimulator::validSentences(const Transcript& transcript, std::size_t step) const {
    const Shelf shelf = canJudge(transcript, step) ? shelfOf(*transcript.steps[step].state(goldLayer)) : Shelf();
    const std::size_t capacity = capacityIn(transcript);
    std::vector<std::string> sentences;
    const auto offer = [&](const Operation& operation) {
        if (sentences.size() <= mostValidSentences && !refusalOf(operation, shelf, capacity)) {
            sentences.push_back(sentenceOf(operation));
        }
    };
    for (auto box = shelf.begin(); box != shelf.end() && sentences.size() <= mostValidSentences; ++box) {
        for (const Things& things : subsetsOf(box->second)) {
            offer({box->first, std::nullopt, things});
            for (const auto& other : shelf) {
                offer({box->first, other.first, things});
            }
        }
        for (const std::string_view noun : nouns()) {
            offer({std::nullopt, box->first, {std::string(noun)}});
        }
    }
    return sentences;
}

std::vector<std::string> BoxesSimulator::faultKinds() const {
    return {notInBox, inBoxAlready, overflow, sameBox, noSuchBox};
}

StepwiseSimulator::Opening BoxesSimulator::readOpening(const Transcript& transcript) const {
    State facts;
    std::string unread;
    for (const std::string_view phrase : phrasesOfOpening(transcript.steps.front().text)) {
        if (const std::optional<Fact> fact = factInPhrase(phrase)) {
            facts.push_back(*fact);
        } else if (unread.empty()) {
            unread = phrase;
        }
    }
    return {facts.empty() ? std::nullopt : std::optional(stateOf(shelfOf(facts))), unread};
}

} // namespace statelens::boxes
