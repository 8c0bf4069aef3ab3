#pragma once

#include "evaluation/intervals.h"

#include <cstdint>
#include <map>

namespace statelens {

/// The intervals are of 95%, by the jackknife over transcripts. They are absent where those are too few.
struct RaterAgreement {
    std::optional<Bounds> shareInterval;
    /// Absent where chance alone would give full agreement, as when both raters always give one value.
    std::optional<double> kappa;
    std::optional<Bounds> kappaInterval;
};

/// Collects what two raters say of the same cases. Chance is reckoned within each attribute, since nobody would give a
/// colour where a place is asked for.
class KappaTally {
public:
    void add(std::size_t transcript, const std::string& attribute, const std::string& first, const std::string& second);
    RaterAgreement result() const;

private:
    /// Of one attribute.
    struct Counts {
        double cases = 0;
        double agreeing = 0;
        std::map<std::string, std::pair<double, double>> byValue; ///< how often each rater gives it
    };
    using CountsByAttribute = std::map<std::string, Counts>;

    /// κ follows from these sums alone, so a transcript can be left out without counting the others again.
    struct Sums {
        double cases = 0;
        double agreeing = 0;
        double agreeingByChance = 0;

        double share() const { return agreeing / cases; }
        std::optional<double> kappa() const;
    };

    /// `products` has, for each attribute, the sum over its values of the product of the raters' counts.
    Sums without(const CountsByAttribute& transcript, Sums all, const std::map<std::string, double>& products) const;

    CountsByAttribute all_;
    std::map<std::size_t, CountsByAttribute> byTranscript_;
};

} // namespace statelens
