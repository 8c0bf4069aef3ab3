#pragma once

#include "interpret/inquiry.h"
#include "widgets/session/selection_model.h"

namespace statelens {

/// What the tools of Inside are pointed at.
struct InsideSubject {
    ShownRun shown;
    std::shared_ptr<const Corpus> corpus;
    std::string split; ///< empty for all of the corpus
    EntityAt cell;

    /// The split's transcripts, and the cell among them. It copies them, so it is for a background thread.
    std::pair<Corpus, EntityAt> inSplit() const;

    bool hasSameDataAs(const InsideSubject& other) const {
        return shown == other.shown && corpus == other.corpus && split == other.split;
    }
    bool operator==(const InsideSubject& other) const {
        return hasSameDataAs(other) && cell.example == other.cell.example && cell.entity == other.cell.entity;
    }
};

} // namespace statelens
