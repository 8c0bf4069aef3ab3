#include "evaluation/differences.h"

namespace statelens {

Estimate estimateOfDifference(const ScoreTable& differences, const Metric& metric) {
    return estimateOf(differences, metric.isLoss() ? anyNumber : rangeOfShareDifferences);
}

std::string describeDifference(const Estimate& difference, const std::string& metric) {
    return concat(formatSigned({metric}, difference.value), " (",
                  difference.interval ? concat(formatSigned({metric}, difference.interval->low), " to ",
                                               formatSigned({metric}, difference.interval->high))
                                      : "no interval",
                  ")");
}

std::string adviceOn(const Estimate& difference) {
    const bool isUndecided = !difference.interval || difference.interval->contains(0);
    return std::string(trim(concat(caveatOf(difference), " ", isUndecided ? whatWouldDecide(difference, 0) : "")));
}

} // namespace statelens
