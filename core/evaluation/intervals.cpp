#include "evaluation/intervals.h"

#include "support/strings.h"

#include <algorithm>
#include <cmath>

namespace statelens {
namespace {

struct StandardError {
    double size = 0;
    double degreesOfFreedom = 1;
};

/// The mean squares of a two-way analysis of variance, less what the residual alone would put into them.
VarianceParts variancePartsOf(const ScoreTable& scores, double mean) {
    const auto seeds = static_cast<double>(scores.size());
    const auto transcripts = static_cast<double>(scores.front().size());
    std::vector<double> bySeed(scores.size());
    std::vector<double> byTranscript(scores.front().size());
    for (std::size_t seed = 0; seed < bySeed.size(); ++seed) {
        for (std::size_t transcript = 0; transcript < byTranscript.size(); ++transcript) {
            bySeed[seed] += (scores[seed][transcript] - mean) / transcripts;
            byTranscript[transcript] += (scores[seed][transcript] - mean) / seeds;
        }
    }
    VarianceParts parts;
    for (const double effect : byTranscript) {
        parts.transcript += effect * effect / (transcripts - 1);
    }
    if (scores.size() == 1) {
        return parts;
    }
    for (std::size_t seed = 0; seed < bySeed.size(); ++seed) {
        parts.seed += bySeed[seed] * bySeed[seed] / (seeds - 1);
        for (std::size_t transcript = 0; transcript < byTranscript.size(); ++transcript) {
            const double rest = scores[seed][transcript] - mean - bySeed[seed] - byTranscript[transcript];
            parts.residual += rest * rest / ((seeds - 1) * (transcripts - 1));
        }
    }
    parts.seed = std::max(0.0, parts.seed - parts.residual / transcripts);
    parts.transcript = std::max(0.0, parts.transcript - parts.residual / seeds);
    return parts;
}

StandardError standardErrorOf(const VarianceParts& parts, std::size_t seedCount, std::size_t transcriptCount) {
    const auto seeds = static_cast<double>(seedCount);
    const auto transcripts = static_cast<double>(transcriptCount);
    const double shared = parts.residual / (seeds * transcripts);
    // The variance is the two mean squares less the residual one. A part that came out as nothing is not among them.
    const double ofSeeds = parts.seed > 0 ? parts.seed / seeds + shared : 0;
    const double ofTranscripts = parts.transcript > 0 ? parts.transcript / transcripts + shared : 0;
    const double variance = parts.seed / seeds + parts.transcript / transcripts + shared;
    const double ofResidual = variance - ofSeeds - ofTranscripts;
    double spread = ofTranscripts * ofTranscripts / (transcripts - 1);
    if (seedCount > 1) {
        spread += (ofSeeds * ofSeeds + ofResidual * ofResidual / (transcripts - 1)) / (seeds - 1);
    }
    return {std::sqrt(variance), spread > 0 ? std::max(1.0, variance * variance / spread) : 1};
}

/// Where all scores are equal, the variance says nothing. This is the largest share of transcripts that could score
/// otherwise and still all be missed one time in forty.
double shareThatCouldDiffer(std::size_t transcripts) {
    return 1 - std::pow(0.025, 1 / static_cast<double>(transcripts));
}

constexpr double noVariance = 1e-10;

/// Whether an interval would clear a threshold at this distance four times in five.
bool wouldDecide(const Estimate& estimate, double distance, std::size_t seeds, std::size_t transcripts) {
    constexpr double fourInFive = 0.84;
    const StandardError error = standardErrorOf(estimate.variance, seeds, transcripts);
    if (standardErrorOf(estimate.variance, estimate.seeds, estimate.transcripts).size < noVariance) {
        return shareThatCouldDiffer(transcripts) < distance;
    }
    return (studentsT(error.degreesOfFreedom) + fourInFive) * error.size < distance;
}

/// The least count above `present` that is enough, to within a tenth; or 0 if `most` is not.
template <typename IsEnough>
std::size_t leastEnough(std::size_t present, std::size_t most, const IsEnough& isEnough) {
    for (std::size_t count = present + 1; count <= most; count += 1 + count / 10) {
        if (isEnough(count)) {
            return count;
        }
    }
    return 0;
}

} // namespace

ScoreTable plusTimes(ScoreTable a, double weight, const ScoreTable& b) {
    for (std::size_t seed = 0; seed < a.size(); ++seed) {
        for (std::size_t transcript = 0; transcript < a[seed].size(); ++transcript) {
            a[seed][transcript] += weight * b.at(seed).at(transcript);
        }
    }
    return a;
}

double studentsT(double degreesOfFreedom) {
    // With t = sqrt(df) tan(angle), the density is a power of the cosine. Simpson's rule integrates that, and Newton's
    // method finds the angle.
    constexpr int slices = 64;
    const double scale = 2 / std::beta(degreesOfFreedom / 2, 0.5);
    const auto density = [&](double angle) { return scale * std::pow(std::cos(angle), degreesOfFreedom - 1); };
    double angle = std::atan(1.9 / std::sqrt(degreesOfFreedom));
    for (int round = 0; round < 6; ++round) {
        double sum = density(0) + density(angle);
        for (int slice = 1; slice < slices; ++slice) {
            sum += (slice % 2 == 1 ? 4 : 2) * density(angle * slice / slices);
        }
        angle += (0.95 - sum * angle / (3 * slices)) / density(angle);
    }
    return std::sqrt(degreesOfFreedom) * std::tan(angle);
}

Estimate estimateOf(const ScoreTable& scores, Bounds range) {
    Estimate estimate{.seeds = scores.size(), .transcripts = scores.front().size()};
    for (const std::vector<double>& ofSeed : scores) {
        for (const double score : ofSeed) {
            estimate.value += score;
        }
    }
    const double mean = estimate.value /= static_cast<double>(estimate.seeds * estimate.transcripts);
    if (estimate.transcripts < leastTranscriptsForInterval || !std::isfinite(mean)) {
        return estimate;
    }
    estimate.variance = variancePartsOf(scores, mean);
    const StandardError error = standardErrorOf(estimate.variance, estimate.seeds, estimate.transcripts);
    if (error.size < noVariance && std::isfinite(range.high)) {
        const double share = shareThatCouldDiffer(estimate.transcripts);
        estimate.interval = {std::lerp(mean, range.low, share), std::lerp(mean, range.high, share)};
        return estimate;
    }
    const double reach = studentsT(error.degreesOfFreedom) * error.size;
    estimate.interval = {std::max(range.low, mean - reach), std::min(range.high, mean + reach)};
    return estimate;
}

std::string caveatOf(const Estimate& estimate) {
    if (estimate.transcripts == 0) {
        return "There is no interval, since the scores of single transcripts were not stored.";
    }
    if (estimate.transcripts < leastTranscriptsForInterval) {
        return concat("There is no interval, since that needs ", leastTranscriptsForInterval,
                      " transcripts and this has ", estimate.transcripts, ".");
    }
    if (!estimate.interval) {
        return "There is no interval, since the figure is not finite.";
    }
    return estimate.seeds == 1 ? "With one replicate, the interval leaves out the seed." : "";
}

std::string whatWouldDecide(const Estimate& estimate, double threshold) {
    constexpr std::size_t mostSeeds = 100;
    constexpr std::size_t mostTranscripts = 100'000;
    const std::size_t seeds = estimate.seeds;
    const std::size_t transcripts = estimate.transcripts;
    if (!estimate.interval) {
        return transcripts > 0 && transcripts < leastTranscriptsForInterval
                   ? concat("Deciding it takes at least ", leastTranscriptsForInterval - transcripts,
                            " more transcripts.")
                   : "";
    }
    const auto decides = [&](std::size_t withSeeds, std::size_t withTranscripts) {
        return wouldDecide(estimate, std::abs(estimate.value - threshold), withSeeds, withTranscripts);
    };
    std::vector<std::string> ways;
    if (const std::size_t enough = leastEnough(seeds, mostSeeds, [&](auto more) { return decides(more, transcripts); });
        enough > 0 && seeds > 1) {
        ways.push_back(concat(enough - seeds, " more seeds"));
    }
    if (const std::size_t enough =
            leastEnough(transcripts, mostTranscripts, [&](auto more) { return decides(seeds, more); });
        enough > 0) {
        ways.push_back(concat(enough - transcripts, " more transcripts"));
    }
    const auto inStep = [&](std::size_t withSeeds) { return withSeeds * transcripts / seeds; };
    if (const std::size_t enough =
            leastEnough(seeds, mostSeeds, [&](auto more) { return decides(more, inStep(more)); });
        ways.empty() && enough > 0 && seeds > 1) {
        ways.push_back(
            concat(enough - seeds, " more seeds together with ", inStep(enough) - transcripts, " more transcripts"));
    }
    if (ways.empty()) {
        return "It is so close that no practical number of seeds or transcripts would likely decide it.";
    }
    return concat("About ", join(ways, ", or "), " would likely decide it.");
}

} // namespace statelens
