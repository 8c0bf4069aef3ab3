#pragma once

#include "corpus/corpus.h"
#include "evaluation/differences.h"
#include "support/text_table.h"

namespace statelens {

/// One figure of two runs, each on just the contexts that both have answered.
struct PairedFigure {
    std::string name; ///< of the metric, of the attribute, or the number of changes
    Metric a;
    Metric b;
    Estimate difference; ///< b − a, paired by transcript
};

/// A place at which one run is right and the other wrong.
struct RunDisagreement {
    Example example;
    std::string entity; ///< empty if it is about a metric of sentences
    std::string metric;
    std::string gold; ///< these three are in words
    std::string a;
    std::string b;
    bool isARight = false;
};

struct RunComparison {
    std::vector<PairedFigure> metrics;
    std::vector<PairedFigure> byAttribute; ///< the share of gold entities whose values of the attribute are right
    std::vector<PairedFigure> byChanges;   ///< entity accuracy, by how often the entity has changed so far
    std::vector<RunDisagreement> disagreements;
    Warnings warnings; ///< each run's own, and those of the comparison
};

/// The evaluations are of the corpus or of parts of it. Throws an Error if they share no metric on any context.
RunComparison compareRuns(const Corpus& corpus, const Evaluation& a, const Evaluation& b, const Task& task);

/// `heading` names the first column.
TextTable tableOf(const std::vector<PairedFigure>& figures, const std::string& heading);
TextTable tableOf(const std::vector<RunDisagreement>& disagreements, const Corpus& corpus);
Json toJson(const RunComparison& comparison, const Corpus& corpus);

} // namespace statelens
