#pragma once

#include "analysis/layer_states.h"

namespace statelens {

/// A change to one step of a layer of the user's own.
struct Annotation {
    std::string layer;
    std::string transcript;
    std::size_t step = 0;
    std::optional<State> facts; ///< absent takes the step's annotation away
};

/// The user's own layers of one corpus, as a log in which the last line about a step holds. It only grows, so neither a
/// crash nor a second window can undo what was saved.
class AnnotationLog {
public:
    explicit AnnotationLog(std::filesystem::path file) : file_(std::move(file)) {}

    /// These return once the lines are on the disk.
    void add(const std::vector<Annotation>& annotations) const;
    /// Gives the layer the states of one of the corpus's own layers. A layer without such a start holds only its edits.
    void start(const std::string& layer, const std::string& base) const;

    /// Changes with each annotation, whoever adds it.
    std::uint64_t stamp() const;

    struct Contents {
        std::map<std::string, LayerStates> layers;
        std::vector<std::string> problems; ///< the lines that were passed over
    };
    /// A log of a newer version is a FileError.
    Contents read(const Corpus& corpus) const;

private:
    void append(const std::string& lines) const;

    std::filesystem::path file_;
};

} // namespace statelens
