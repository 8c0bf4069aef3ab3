#include "analysis/cohens_kappa.h"

namespace statelens {
namespace {

/// `leftOut` has the figure without each transcript in turn.
std::optional<Bounds> jackknifeInterval(double figure, const std::vector<double>& leftOut, Bounds range) {
    if (leftOut.size() < leastTranscriptsForInterval) {
        return std::nullopt;
    }
    const auto count = static_cast<double>(leftOut.size());
    double mean = 0;
    for (const double value : leftOut) {
        mean += value / count;
    }
    // These pseudo-values are centred on the figure itself, so that the interval holds it.
    std::vector<double> pseudoValues;
    pseudoValues.reserve(leftOut.size());
    for (const double value : leftOut) {
        pseudoValues.push_back(figure + (count - 1) * (mean - value));
    }
    return estimateOf({pseudoValues}, range).interval;
}

} // namespace

std::optional<double> KappaTally::Sums::kappa() const {
    constexpr double rounding = 1e-9;
    if (cases - agreeingByChance < rounding) {
        return std::nullopt;
    }
    return (agreeing - agreeingByChance) / (cases - agreeingByChance);
}

void KappaTally::add(std::size_t transcript, const std::string& attribute, const std::string& first,
                     const std::string& second) {
    for (Counts* counts : {&all_[attribute], &byTranscript_[transcript][attribute]}) {
        counts->cases += 1;
        counts->agreeing += first == second ? 1 : 0;
        counts->byValue[first].first += 1;
        counts->byValue[second].second += 1;
    }
}

KappaTally::Sums KappaTally::without(const CountsByAttribute& transcript, Sums all,
                                     const std::map<std::string, double>& products) const {
    for (const auto& [attribute, own] : transcript) {
        const Counts& whole = all_.at(attribute);
        double product = products.at(attribute);
        all.agreeingByChance -= product / whole.cases;
        for (const auto& [value, given] : own.byValue) {
            const auto [first, second] = whole.byValue.at(value);
            product += (first - given.first) * (second - given.second) - first * second;
        }
        if (whole.cases > own.cases) {
            all.agreeingByChance += product / (whole.cases - own.cases);
        }
        all.cases -= own.cases;
        all.agreeing -= own.agreeing;
    }
    return all;
}

RaterAgreement KappaTally::result() const {
    Sums all;
    std::map<std::string, double> products;
    for (const auto& [attribute, counts] : all_) {
        for (const auto& [value, given] : counts.byValue) {
            products[attribute] += given.first * given.second;
        }
        all.cases += counts.cases;
        all.agreeing += counts.agreeing;
        all.agreeingByChance += products[attribute] / counts.cases;
    }
    std::vector<double> shares;
    std::vector<double> kappas;
    for (const auto& [transcript, counts] : byTranscript_) {
        const Sums rest = without(counts, all, products);
        shares.push_back(rest.share());
        if (const std::optional<double> kappa = rest.kappa()) {
            kappas.push_back(*kappa);
        }
    }
    RaterAgreement agreement{jackknifeInterval(all.share(), shares, rangeOfShares), all.kappa()};
    // If one transcript alone gives κ a meaning, nothing can be said of its spread.
    if (agreement.kappa && kappas.size() == shares.size()) {
        agreement.kappaInterval = jackknifeInterval(*agreement.kappa, kappas, rangeOfShareDifferences);
    }
    return agreement;
}

} // namespace statelens
