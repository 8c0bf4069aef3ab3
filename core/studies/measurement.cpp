#include "studies/measurement.h"

#include "support/numbers.h"
#include <utility>

namespace statelens {

std::string SeriesDecoding::name() const {
    if (!hasPool(decoding)) {
        return decoding == Decoding::Plain ? "" : nameOf(decoding);
    }
    return concat(nameOf(decoding), "-", pool, reranker.empty() ? "" : "-", reranker);
}

SeriesDecoding SeriesDecoding::named(const std::string& name) {
    if (name.empty() || name == nameOf(Decoding::StateFirst)) {
        return {name.empty() ? Decoding::Plain : Decoding::StateFirst};
    }
    const std::vector<std::string_view> parts = split(name, "-");
    const Decoding decoding = decodingNamed(std::string(parts.front()));
    const std::int64_t pool = parts.size() > 1 ? parseInteger("pool", parts[1]) : 0;
    if (pool < 1 || std::cmp_greater(pool, largestPool) || parts.size() != (decoding == Decoding::Reranked ? 3 : 2)) {
        throw UsageError(concat('"', name, "\" is no decoding"));
    }
    return {decoding, static_cast<std::size_t>(pool), parts.size() > 2 ? std::string(parts[2]) : ""};
}

std::string Measurement::name() const {
    return decoding.decoding == Decoding::Plain ? metric : metric + "@" + decoding.name();
}

Measurement Measurement::named(const std::string& name) {
    const std::size_t mark = name.find('@');
    return {name.substr(0, mark), SeriesDecoding::named(mark == std::string::npos ? "" : name.substr(mark + 1))};
}

} // namespace statelens
