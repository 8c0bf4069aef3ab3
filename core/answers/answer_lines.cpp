#include "answers/answer_lines.h"

#include "answers/written_state.h"
#include "corpus/state_json.h"

namespace statelens {
namespace {

Json alternativeToJson(const StateAlternative& alternative) {
    return {{"facts", factsToJson(alternative.facts)},
            {"probability", alternative.probability ? Json(*alternative.probability) : Json()}};
}

/// A script may well write a number or a truth value where a fact has text.
State factsIn(const Json& list) {
    State facts;
    for (const Json& fact : list) {
        if (!fact.is_array() || fact.size() != 3 || fact[2].is_structured()) {
            throw Error("a fact must be [entity, attribute, value]");
        }
        facts.push_back({plainText(fact[0]), plainText(fact[1]), plainText(fact[2])});
    }
    return facts;
}

StateAlternative alternativeFrom(const Json& json) {
    if (!json.is_object() || !json.contains("facts")) {
        throw Error(R"(each entity of "state" must be an object with "facts", as predict writes it)");
    }
    const Json probability = json.value("probability", Json());
    return {factsIn(json.at("facts")), probability.is_null() ? std::nullopt : std::optional(probability.get<double>())};
}

} // namespace

void putState(Json& line, const StateAnswer& answer) {
    Json state = Json::object();
    for (const EntityPrediction& entity : answer.entities) {
        Json& json = state[entity.entity] = alternativeToJson(entity.alternatives.front());
        for (const StateAlternative& alternative : entity.alternatives) {
            json["alternatives"].push_back(alternativeToJson(alternative));
        }
    }
    line["state"] = std::move(state);
    const bool hasOtherFacts = asSortedSet(answer.written.facts) != asSortedSet(bestState(answer.entities));
    if (answer.text || hasOtherFacts || answer.written.unparsablePhrases > 0) {
        line["written"] = {{"text", answer.text ? Json(*answer.text) : Json()},
                           {"unreadable", answer.written.unparsablePhrases}};
    }
    if (hasOtherFacts) {
        line["written"]["facts"] = factsToJson(answer.written.facts);
    }
}

std::optional<StateAnswer> stateIn(const Json& line, const World& world, Matching matching) {
    const Json state = line.value("state", Json());
    if (state.is_null()) {
        return std::nullopt;
    }
    if (state.is_string()) {
        const WrittenState written = readAnswer(world, state, matching);
        return StateAnswer{predictionOf(written.parsed.facts), written.parsed, written.text};
    }
    if (!state.is_object()) {
        return StateAnswer{predictionOf(factsIn(state)), {factsIn(state)}};
    }
    StateAnswer answer;
    for (const auto& item : state.items()) {
        EntityPrediction entity{item.key(), {alternativeFrom(item.value())}};
        const Json alternatives = item.value().value("alternatives", Json::array());
        for (std::size_t index = 1; index < alternatives.size(); ++index) {
            entity.alternatives.push_back(alternativeFrom(alternatives.at(index)));
        }
        answer.entities.push_back(std::move(entity));
    }
    const Json written = line.value("written", Json::object());
    answer.written = {written.contains("facts") ? factsIn(written["facts"]) : bestState(answer.entities),
                      written.value("unreadable", std::size_t{0})};
    if (const Json text = written.value("text", Json()); !text.is_null()) {
        answer.text = text.get<std::string>();
    }
    return answer;
}

} // namespace statelens
