#include "workspace/annotation_log.h"

#include "corpus/state_json.h"
#include "support/files.h"
#include "support/text_file.h"

namespace statelens {
namespace {

constexpr int annotationVersion = 1;

} // namespace

void AnnotationLog::add(const Annotation& annotation) const {
    createFolders(file_.parent_path());
    appendLines(file_,
                toJsonLine({{"version", annotationVersion},
                            {"layer", annotation.layer},
                            {"transcript", annotation.transcript},
                            {"step", annotation.step},
                            {"facts", annotation.facts ? factsToJson(*annotation.facts) : Json()}}),
                true);
}

std::uint64_t AnnotationLog::stamp() const {
    return stampOf(file_);
}

AnnotationLog::Contents AnnotationLog::read(const Corpus& corpus) const {
    Contents contents;
    // Read as bytes, since a line can be torn inside a character.
    const std::string text = std::filesystem::is_regular_file(file_) ? readFile(file_) : "";
    const StepIndex index(corpus);
    int version = annotationVersion;
    for (const Line& line : nonBlankLines(text)) {
        const auto passOver = [&] {
            contents.problems.emplace_back(
                FileError(file_, line.number, "this annotation was not saved whole, and is left out").what());
        };
        try {
            const Json json = parseJson(line.text, file_, line.number);
            version = std::max(version, json.at("version").get<int>());
            const Example example = index.find(json.at("transcript"), json.at("step")).value();
            LayerStates& layer = contents.layers[json.at("layer")];
            json.at("facts").is_null() ? void(layer.erase(example))
                                       : void(layer[example] = factsFromJson(json["facts"]));
        } catch (const Json::exception&) {
            passOver();
        } catch (const FileError&) {
            passOver();
        } catch (const std::bad_optional_access&) {
            passOver();
        }
    }
    requireKnownVersion(file_, version, annotationVersion);
    return contents;
}

} // namespace statelens
