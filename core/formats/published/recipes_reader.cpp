#include "corpus/splits.h"
#include "formats/readers.h"
#include "support/numbers.h"

#include <algorithm>

namespace statelens {
namespace {

/// Undoes the Treebank's tokenization.
std::string sentenceOf(const Document& tokens) {
    static const std::map<std::string, std::string> marks{{"-lrb-", "("}, {"-rrb-", ")"}, {"-lsb-", "["},
                                                          {"-rsb-", "]"}, {"-lcb-", "{"}, {"-rcb-", "}"},
                                                          {"``", "\""},   {"''", "\""}};
    std::string text;
    bool joinsNext = true;
    for (const std::string token : tokens) {
        const std::string word = marks.contains(token) ? marks.at(token) : replaced(token, "\u00a0", " ");
        const bool joinsLast = token == "''" || token == "n't" || token.starts_with('\'') ||
                               (word.size() == 1 && contains(".,;:!?)]}%", word));
        text.append(joinsNext || joinsLast ? "" : " ").append(word);
        joinsNext = token == "``" || (word.size() == 1 && contains("([{$", word));
    }
    text = simplified(text);
    if (!text.empty()) {
        text[0] = std::toupper(text[0], std::locale::classic());
    }
    return text;
}

/// The labels do not say which ingredient an event is about, so it applies to all of its step.
void applyEvents(const Document& events, const std::string& ingredient, State& state) {
    for (const auto& event : events.items()) {
        for (const std::string value : event.value()) {
            if (event.key() != "composition" && value != "nc") {
                std::erase_if(state, [&](const Fact& fact) {
                    return fact.entity == ingredient && fact.attribute == event.key();
                });
                state.push_back({ingredient, event.key(), replaced(value, "_", " ")});
            }
        }
    }
}

const Document& ofStep(const Document& recipe, const char* field, const std::string& key) {
    static const Document none;
    return recipe.contains(field) && recipe[field].contains(key) ? recipe[field][key] : none;
}

Transcript readRecipe(const Document& recipe, const std::string& fileName) {
    std::vector<std::string> ingredients;
    for (const std::string name : recipe.at("ingredient_list")) {
        ingredients.push_back(simplified(replaced(name, "_", " ")));
    }
    std::map<std::int64_t, std::string> keys;
    for (const auto& step : recipe.at("text").items()) {
        keys[parseInteger("a step's key", step.key())] = step.key();
    }
    Transcript transcript{.id = recipe.value("id", fileName),
                          .domain = "recipes",
                          .split = standardSplit(recipe.value("split", "")),
                          .steps = {{"Ingredients: " + join(ingredients, ", ") + "."}}};
    State state;
    for (const auto& [number, key] : keys) {
        for (const std::size_t index : ofStep(recipe, "ingredients", key)) {
            if (index >= ingredients.size()) {
                throw Error(
                    concat("step ", key, " names ingredient ", index, ", but the list has ", ingredients.size()));
            }
            if (!ingredients[index].empty()) {
                applyEvents(ofStep(recipe, "events", key), ingredients[index], state);
            }
        }
        transcript.steps.push_back({sentenceOf(recipe["text"].at(key)), {{goldLayer, asSortedSet(state)}}});
    }
    return transcript;
}

std::string readRecipes(const SourceFile& file, Reading& reading) {
    reading.forEachRecord(file,
                          [&](const Document& recipe) { reading.add(readRecipe(recipe, file.name.stem().string())); });
    return "recipes";
}

} // namespace

Reader recipesReader() {
    return {.name = "recipes",
            .recognises =
                [](const SourceFile& file, const ReadOptions&) {
                    return file.sample().contains("ingredient_list") && !file.sample().contains("steps");
                },
            .read = readRecipes,
            .isPublished = true,
            .readsJson = true};
}

} // namespace statelens
