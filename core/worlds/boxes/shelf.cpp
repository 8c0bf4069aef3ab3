#include "worlds/boxes/shelf.h"

#include "support/strings.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace statelens::boxes {

std::span<const std::string_view> nouns() {
    static constexpr std::array<std::string_view, 100> all{
        "anchor", "apron",   "arrow",    "axe",     "badge",   "banjo",   "basket",  "bead",    "belt",   "blanket",
        "bolt",   "bonnet",  "bracelet", "broom",   "brush",   "bucket",  "button",  "cable",   "candle", "canoe",
        "carrot", "chalk",   "cherry",   "chisel",  "clamp",   "cloak",   "comb",    "compass", "cork",   "crayon",
        "crown",  "cushion", "dagger",   "dice",    "doll",    "feather", "fiddle",  "flask",   "flute",  "fork",
        "funnel", "glove",   "goblet",   "grape",   "hammer",  "harp",    "helmet",  "hook",    "horn",   "jug",
        "kettle", "kite",    "ladder",   "ladle",   "lantern", "lemon",   "locket",  "magnet",  "mask",   "medal",
        "mirror", "mitten",  "mop",      "nail",    "napkin",  "needle",  "oar",     "onion",   "paddle", "peach",
        "pearl",  "pebble",  "pencil",   "pillow",  "pipe",    "plum",    "puppet",  "quilt",   "rake",   "ribbon",
        "rope",   "ruler",   "saddle",   "sandal",  "scarf",   "shovel",  "sock",    "spade",   "sponge", "spoon",
        "stamp",  "sword",   "teapot",   "thimble", "torch",   "towel",   "trumpet", "vase",    "wallet", "whistle"};
    return all;
}

std::string boxName(std::size_t number) {
    return "Box " + std::to_string(number);
}

std::optional<std::size_t> boxNamed(std::string_view name) {
    const std::string lower = asciiLower(simplified(name));
    if (!lower.starts_with("box ")) {
        return std::nullopt;
    }
    std::size_t number = 0;
    const auto [end, failure] = std::from_chars(lower.data() + 4, lower.data() + lower.size(), number);
    return failure == std::errc() && end == lower.data() + lower.size() ? std::optional(number) : std::nullopt;
}

std::string listOf(const Things& things) {
    return "the " + join({things.begin(), things.end()}, " and the ");
}

std::optional<Things> thingsIn(std::string_view list) {
    constexpr std::size_t mostWords = 3;
    const std::set<std::string> reserved{"the", "and",      "box", "from",  "to",      "into",
                                         "of",  "contains", "is",  "empty", "nothing", "contents"};
    const std::string lower = asciiLower(simplified(list));
    if (lower == "empty" || lower == "nothing") {
        return Things();
    }
    Things things;
    const std::string parted = replaced(replaced(lower, ", and ", ","), " and ", ",");
    for (const std::string_view item : split(parted, ",")) {
        std::vector<std::string> words = wordsOf(item);
        if (words.size() > 1 && (words.front() == "the" || words.front() == "a" || words.front() == "an")) {
            words.erase(words.begin());
        }
        const auto isNoNoun = [&](const std::string& word) {
            return reserved.contains(word) || word.find_first_of("0123456789.;:!?") != std::string::npos;
        };
        if (words.empty() || words.size() > mostWords || std::ranges::any_of(words, isNoNoun) ||
            !things.insert(join(words, " ")).second) {
            return std::nullopt;
        }
    }
    return things;
}

Fact factOf(std::size_t box, const Things& things) {
    return {boxName(box), "contents", things.empty() ? "empty" : join({things.begin(), things.end()}, ", ")};
}

Shelf shelfOf(const State& state) {
    Shelf shelf;
    for (const Fact& fact : state) {
        const std::optional<std::size_t> box = boxNamed(fact.entity);
        const std::string attribute = asciiLower(trim(fact.attribute));
        if (std::optional<Things> things = thingsIn(fact.value);
            box && things && (attribute == "contents" || attribute == "contains")) {
            shelf[*box].merge(*things);
        }
    }
    return shelf;
}

State stateOf(const Shelf& shelf) {
    State facts;
    for (const auto& [box, things] : shelf) {
        facts.push_back(factOf(box, things));
    }
    return asSortedSet(std::move(facts));
}

std::string phraseOf(std::size_t box, const Things& things) {
    return boxName(box) + (things.empty() ? " is empty" : " contains " + listOf(things));
}

std::optional<Fact> factInPhrase(std::string_view phrase) {
    const std::string lower = asciiLower(simplified(phrase));
    for (const std::string_view verb : {" contains ", " is "}) {
        const std::size_t place = lower.find(verb);
        const std::optional<std::size_t> box = boxNamed(lower.substr(0, place));
        const std::optional<Things> things =
            place != std::string::npos ? thingsIn(lower.substr(place + verb.size())) : std::nullopt;
        if (box && things && (verb != " is " || things->empty())) {
            return factOf(*box, *things);
        }
    }
    return std::nullopt;
}

std::vector<std::string_view> phrasesOfOpening(std::string_view text) {
    const std::string lower = asciiLower(text);
    std::vector<std::string_view> phrases;
    for (std::size_t begin = 0; begin < text.size();) {
        std::size_t end = lower.find("box ", begin + 1);
        // The word also ends things such as a toolbox.
        while (end != std::string::npos && !contains(" \n,;.", lower.substr(end - 1, 1))) {
            end = lower.find("box ", end + 1);
        }
        std::string_view phrase = trim(text.substr(begin, end - begin));
        phrase.remove_suffix(phrase.ends_with(" and") ? 4 : 0);
        if (phrase = phrase.substr(0, phrase.find_last_not_of(" ,;.") + 1); !phrase.empty()) {
            phrases.push_back(phrase);
        }
        begin = end;
    }
    return phrases;
}

} // namespace statelens::boxes
