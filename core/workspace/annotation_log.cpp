#include "workspace/annotation_log.h"

#include "corpus/state_json.h"
#include "support/files.h"
#include "support/text_file.h"

namespace statelens {
namespace {

/// Version 2 added the line by which a layer starts from another.
constexpr int annotationVersion = 2;

void applyLine(const Json& line, const Corpus& corpus, const StepIndex& index, AnnotationLog::Contents& contents) {
    if (line.contains("starts_from")) {
        // Merging keeps the edits that a second window may have made already.
        contents.layers[line.at("layer")].merge(statesOfLayer(corpus, corpus, line.at("starts_from")));
        return;
    }
    const Example example = index.find(line.at("transcript"), line.at("step")).value();
    LayerStates& layer = contents.layers[line.at("layer")];
    if (line.at("facts").is_null()) {
        layer.erase(example);
    } else {
        layer[example] = factsFromJson(line["facts"]);
    }
}

} // namespace

void AnnotationLog::append(const std::string& lines) const {
    createFolders(file_.parent_path());
    appendLines(file_, lines, true);
}

void AnnotationLog::add(const std::vector<Annotation>& annotations) const {
    std::string lines;
    for (const Annotation& annotation : annotations) {
        lines += toJsonLine({{"version", annotationVersion},
                             {"layer", annotation.layer},
                             {"transcript", annotation.transcript},
                             {"step", annotation.step},
                             {"facts", annotation.facts ? factsToJson(*annotation.facts) : Json()}});
    }
    append(lines);
}

void AnnotationLog::start(const std::string& layer, const std::string& base) const {
    append(toJsonLine({{"version", annotationVersion}, {"layer", layer}, {"starts_from", base}}));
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
            applyLine(json, corpus, index, contents);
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
