#include "formats/readers.h"

#include <algorithm>

namespace statelens {

const std::vector<Reader>& allReaders() {
    static const std::vector<Reader> readers{traceReader(),       recordingReader(), openPiProceduresReader(),
                                             tripReader(),        recipesReader(),   proParaReader(),
                                             openPiStepsReader(), chatReader(),      recordsReader(),
                                             nativeReader(),      sconeReader(),     proParaGridReader(),
                                             babiReader(),        tableReader(),     gameLogReader(),
                                             plainTextReader()};
    return readers;
}

std::vector<std::string> formatNames() {
    std::vector<std::string> names;
    std::ranges::transform(allReaders(), std::back_inserter(names), &Reader::name);
    std::ranges::sort(names);
    return names;
}

const Reader& readerNamed(const std::string& name) {
    const auto found = std::ranges::find_if(allReaders(), [&](const Reader& reader) { return name == reader.name; });
    if (found == allReaders().end()) {
        throw UsageError(concat("no format is called \"", name, "\"; choose one of ", join(formatNames(), ", ")));
    }
    return *found;
}

} // namespace statelens
