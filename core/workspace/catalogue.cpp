#include "workspace/catalogue.h"
#include "support/files.h"

#include <algorithm>
#include <set>

namespace statelens {
namespace {

template <typename Entry, typename Key>
const Entry* entryWith(const std::vector<Entry>& entries, Key Entry::*member, const Key& key) {
    const auto found = std::ranges::find(entries, key, member);
    return found == entries.end() ? nullptr : &*found;
}

} // namespace

bool CorpusEntry::hasSourceChanged() const {
    const std::uint64_t stamp = sourceStamp == 0 ? 0 : stampOf(source);
    return stamp != 0 && stamp != sourceStamp;
}

const CorpusEntry* Catalogue::corpus(const std::string& id) const {
    return entryWith(corpora, &CorpusEntry::id, id);
}

const RunEntry* Catalogue::run(const std::string& id) const {
    return entryWith(runs, &RunEntry::id, id);
}

std::string Catalogue::nameForRun(const RunPlan& plan) const {
    std::set<std::string> taken;
    for (const RunEntry& entry : runs) {
        taken.insert(entry.folder.path().filename());
    }
    std::string name(trim(plan.name));
    for (int number = 1; trim(plan.name).empty() && (name.empty() || taken.contains(name)); ++number) {
        name = concat(plan.settings.method, '-', number);
    }
    return name;
}

const StudyEntry* Catalogue::study(const std::string& name) const {
    const auto found = std::ranges::find(studies, name, [](const StudyEntry& entry) { return entry.report.plan.name; });
    return found == studies.end() ? nullptr : &*found;
}

} // namespace statelens
