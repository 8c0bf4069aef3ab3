#include "corpus/splits.h"
#include "formats/readers.h"
#include "support/hash.h"
#include "worlds/trip_world.h"

#include <algorithm>

namespace statelens {
namespace {

bool isStory(const Document& value) {
    return value.contains("sentences") && (value.contains("plausible") || value.contains("breakpoint"));
}

bool holdsStories(const Document& value, int depth = 0) {
    return isStory(value) ||
           (value.is_structured() && depth < 5 && !value.contains("steps") &&
            std::ranges::any_of(value, [&](const Document& part) { return holdsStories(part, depth + 1); }));
}

std::string idOf(const Document& object, const char* key, const std::string& otherwise) {
    const Document id = object.value(key, Document());
    return id.is_null() ? otherwise : id.is_string() ? id.get<std::string>() : id.dump();
}

State factsOf(const Document& labels) {
    State facts;
    for (const auto& attribute : labels.items()) {
        for (const Document& labelled : attribute.value()) {
            // Copies with typed columns hold the label as a string.
            const Document& label = labelled.at(1);
            const int number =
                label.is_string() ? parseDocument(label.get<std::string>(), "label").get<int>() : label.get<int>();
            if (std::string value = TripWorld::valueOf(attribute.key(), number); !value.empty()) {
                facts.push_back({simplified(labelled.at(0).get<std::string>()), attribute.key(), std::move(value)});
            }
        }
    }
    return facts;
}

/// Content names a group, so that it holds across files.
std::string groupOf(const Document& plausible) {
    return "story-" + sha256(plausible.at("sentences").dump()).substr(0, 10);
}

class TripFile {
public:
    TripFile(const SourceFile& file, Reading& reading) : file_(file), reading_(reading) {}

    /// The layouts differ only in how they nest splits, pairs and stories.
    void walk(const Document& value, const std::string& split, const Document& siblings, const std::string& key) {
        if (value.contains("stories")) {
            const std::string id = idOf(value, "example_id", concat("pair-", stories_ / 2 + 1));
            reading_.attempt(file_.path, "pair " + id, [&] { addPair(value, id, split); });
        } else if (value.contains("sentences")) {
            const std::string id = idOf(value, "example_id", key);
            reading_.attempt(file_.path, "story " + id, [&] { addStory(value, id, split, siblings); });
        } else if (value.is_structured()) {
            for (const auto& part : value.items()) {
                const std::string named = standardSplit(part.key());
                walk(part.value(), named.empty() ? split : named, value, part.key());
            }
        }
    }

    void warnOfMissingStates() {
        if (unlabelled_ == stories_ && stories_ > 0) {
            reading_.warn(file_.path, {"unannotated_stories", unlabelled_,
                                       "every state is empty, as in the Parquet copies; the files in all_data/ of "
                                       "github.com/sled-group/Verifiable-Coherent-NLU have the labels.",
                                       "Read those instead."});
        } else if (unlabelled_ > 0) {
            reading_.warn(file_.path,
                          {"unannotated_stories", unlabelled_,
                           concat(unlabelled_, " stories lack a state for each sentence, and are left unannotated."),
                           "Give each sentence its state."});
        }
    }

private:
    Transcript transcriptOf(const Document& story, std::string id, const std::string& split, std::string group) {
        Transcript transcript{.id = std::move(id), .domain = "trip", .split = split, .group = std::move(group)};
        const Document& sentences = story.at("sentences");
        const Document states = story.value("states", Document());
        bool hasFacts = false;
        for (std::size_t index = 0; index < sentences.size(); ++index) {
            Step& step = transcript.steps.emplace_back(Step{simplified(sentences.at(index).get<std::string>())});
            if (states.size() == sentences.size()) {
                hasFacts = !(*(step.states[goldLayer] = factsOf(states.at(index)))).empty() || hasFacts;
            }
        }
        for (Step& step : transcript.steps) {
            std::erase_if(step.states, [&](const auto&) { return !hasFacts; });
        }
        ++stories_;
        unlabelled_ += hasFacts ? 0 : 1;
        return transcript;
    }

    void addPair(const Document& pair, const std::string& id, const std::string& split) {
        const Document& stories = pair["stories"];
        if (stories.size() != 2 || (pair.at("label") != 0 && pair["label"] != 1)) {
            throw Error("a pair needs two stories, and a label of 0 or 1");
        }
        const std::size_t label = pair["label"];
        const std::string group = groupOf(stories.at(label));
        Transcript plausible = transcriptOf(stories.at(label), id + "-plausible", split, group);
        Transcript implausible = transcriptOf(stories.at(1 - label), id + "-implausible", split, group);
        implausible.breakpoint = std::max(0, pair.value("breakpoint", stories.at(1 - label).value("breakpoint", 0)));
        plausible.isRepeat = !groups_.insert(split + group).second;
        reading_.add(std::move(plausible));
        reading_.add(std::move(implausible));
    }

    void addStory(const Document& story, const std::string& id, const std::string& split, const Document& siblings) {
        const bool isPlausible = story.value("plausible", story.value("breakpoint", -1) < 0);
        const std::string original = idOf(story, "story_id", "");
        const bool hasOriginal = !isPlausible && siblings.contains(original);
        Transcript transcript = transcriptOf(story, id, split, groupOf(hasOriginal ? siblings[original] : story));
        if (!isPlausible) {
            transcript.breakpoint = std::max(0, story.value("breakpoint", 0));
        }
        reading_.add(std::move(transcript));
    }

    const SourceFile& file_;
    Reading& reading_;
    std::set<std::string> groups_;
    std::size_t stories_ = 0;
    std::size_t unlabelled_ = 0;
};

std::string readTrip(const SourceFile& file, Reading& reading) {
    TripFile trip(file, reading);
    reading.forEachRecord(file, [&](const Document& record) { trip.walk(record, "", {}, file.name.stem().string()); });
    trip.warnOfMissingStates();
    return "trip";
}

} // namespace

Reader tripReader() {
    return {.name = "trip",
            .recognises = [](const SourceFile& file, const ReadOptions&) { return holdsStories(file.json); },
            .read = readTrip,
            .isPublished = true,
            .readsJson = true};
}

} // namespace statelens
