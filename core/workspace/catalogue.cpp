#include "workspace/catalogue.h"

#include <algorithm>

namespace statelens {
namespace {

template <typename Entry, typename Key>
const Entry* entryWith(const std::vector<Entry>& entries, Key Entry::*member, const Key& key) {
    const auto found = std::ranges::find(entries, key, member);
    return found == entries.end() ? nullptr : &*found;
}

} // namespace

std::size_t TourEntry::stagesDone() const {
    return std::ranges::count(results.stages, true, &StageState::done);
}

const CorpusEntry* Catalogue::corpus(const std::string& id) const {
    return entryWith(corpora, &CorpusEntry::id, id);
}

const RunEntry* Catalogue::run(const std::string& id) const {
    return entryWith(runs, &RunEntry::id, id);
}

const TourEntry* Catalogue::tour(std::int64_t seed) const {
    return entryWith(tours, &TourEntry::seed, seed);
}

} // namespace statelens
