#include "worlds/alchemy/variation.h"

#include "worlds/alchemy/generator.h"
#include "worlds/alchemy/wording.h"

#include <algorithm>
#include <bitset>

namespace statelens::alchemy {
namespace {

/// Words that pick a beaker by comparing it with the others or by passing over empty ones, whatever their colours.
constexpr std::array<std::string_view, 17> comparingLemmas{
    "other", "next",   "beside", "adjacent", "neighbor",  "largest", "smallest", "least", "less",
    "full",  "single", "lone",   "only",     "remaining", "remains", "nearest",  "same"};

class Palette {
public:
    explicit Palette(Random& random) {
        auto shuffled = pureColours;
        random.shuffle(shuffled);
        std::ranges::copy(shuffled, replacements_.begin() + 1);
    }

    Colour operator()(Colour colour) const { return replacements_.at(static_cast<std::size_t>(colour)); }

private:
    std::array<Colour, allColours.size()> replacements_{Colour::Brown};
};

/// What the instructions say about beakers, in the new colours.
struct Mentions {
    std::bitset<allColours.size()> colours;
    bool comparesBeakers = false;
};

std::string recoloured(std::string_view text, const Lexicon& lexicon, const Palette& palette, Mentions& mentions) {
    std::string result;
    const char* copiedTo = text.data();
    const std::vector<Word> words = lexicon.words(text);
    bool namesColour = false;
    bool compares = false;
    for (std::size_t index = 0; index < words.size(); ++index) {
        const Word& word = words[index];
        // An opening "next" only means "then".
        compares = compares || (index > 0 && std::ranges::count(comparingLemmas, word.lemma) > 0);
        if (word.lemma != colourLemma || word.value == foreignColour) {
            continue;
        }
        const auto old = static_cast<Colour>(word.value);
        namesColour = true;
        mentions.colours.set(static_cast<std::size_t>(palette(old)));
        if (palette(old) != old) {
            result.append(copiedTo, word.spelling.data()).append(nameOf(palette(old)));
            result.append(word.spelling.ends_with('s') ? "s" : "");
            copiedTo = word.spelling.data() + word.spelling.size();
        }
    }
    // With a colour, the comparison is among beakers of that colour, and those stay as they are.
    mentions.comparesBeakers = mentions.comparesBeakers || (compares && !namesColour);
    return result.append(copiedTo, text.data() + text.size());
}

template <typename Change>
void changeBeakers(Transcript& transcript, Change change) {
    for (Step& step : transcript.steps) {
        for (auto& [layer, shared] : step.states) {
            State state = *shared;
            for (Fact& fact : state) {
                if (auto beaker = beakerOf(fact)) {
                    change(*beaker);
                    fact = factOf(beaker->position, beaker->units);
                }
            }
            shared = std::move(state);
        }
    }
}

/// The beakers that certainly keep their opening contents to the end. A gap in the annotation could hide a change, but
/// not one that shows in no later state, since what leaves a beaker hardly ever comes back.
std::bitset<beakerCount> untouchedBeakers(const Transcript& transcript, const Bench& opening) {
    std::bitset<beakerCount> untouched;
    const State* last = transcript.steps.back().state(goldLayer);
    if (last == nullptr || !benchOf(*last)) {
        return untouched;
    }
    untouched.set();
    for (const Step& step : transcript.steps) {
        for (const auto& [layer, state] : step.states) {
            for (const Fact& fact : *state) {
                if (const auto beaker = beakerOf(fact); beaker && beaker->units != opening[beaker->position]) {
                    untouched.reset(beaker->position);
                }
            }
        }
    }
    return untouched;
}

} // namespace

Transcript varied(const Transcript& transcript, const Lexicon& lexicon, Random& random) {
    const Palette palette(random);
    Transcript result = transcript;
    Mentions mentions;
    for (std::size_t step = 1; step < result.steps.size(); ++step) {
        result.steps[step].text = recoloured(transcript.steps[step].text, lexicon, palette, mentions);
    }
    std::array<std::optional<Beaker>, beakerCount> redrawn;
    std::string& openingText = result.steps.at(0).text;
    if (auto opening = parseBench(openingText)) {
        std::vector<Colour> unnamed;
        const auto isUnnamed = [&](Colour colour) { return !mentions.colours[static_cast<std::size_t>(colour)]; };
        std::ranges::copy_if(pureColours, std::back_inserter(unnamed), isUnnamed);
        const auto untouched = untouchedBeakers(transcript, *opening);
        for (std::size_t position = 0; position < beakerCount; ++position) {
            Beaker& units = (*opening)[position];
            std::ranges::transform(units, units.begin(), palette);
            if (untouched[position] && !unnamed.empty() && !mentions.comparesBeakers && coloursIn(units).size() <= 1 &&
                std::ranges::all_of(units, isUnnamed)) {
                redrawn[position] = units = randomBeaker(unnamed, random);
            }
        }
        openingText = describe(*opening);
    } else {
        openingText = recoloured(openingText, lexicon, palette, mentions);
    }
    changeBeakers(result, [&](PlacedBeaker& beaker) {
        std::ranges::transform(beaker.units, beaker.units.begin(), palette);
        beaker.units = redrawn[beaker.position].value_or(beaker.units);
    });
    return result;
}

} // namespace statelens::alchemy
