#pragma once

#include "evaluation/metric.h"
#include "training/train.h"
#include "worlds/world.h"

namespace statelens {

struct AuditOptions {
    std::string model = tinyModel; ///< whose tokenizer and length decide what is too long
    std::string layer = automaticLayer;
    /// The checks that read every word take a seeded sample of about this many steps; 0 is all.
    std::size_t mostSteps = 25'000;
};

struct AuditCase {
    std::string transcript;
    std::size_t step = 0;
    std::string detail;
};

/// One check: how many of those checked have the fault, with the first few.
struct AuditFinding {
    std::string name; ///< as in JSON
    std::string what; ///< such as "contexts are too long for tiny"
    std::size_t count = 0;
    std::size_t checked = 0;
    std::vector<AuditCase> cases;

    void add(AuditCase found, std::size_t faults = 1);
};

struct Baseline {
    std::string metric;
    std::string method;
    double value = 0;
    std::size_t n = 0;
};

struct Audit {
    std::size_t transcripts = 0;
    std::size_t steps = 0;
    std::size_t contexts = 0;
    std::size_t pairs = 0;
    std::map<std::string, std::size_t> splits;
    std::map<std::string, std::size_t> annotatedSteps; ///< by layer
    std::string layer;                                 ///< of the checks and baselines
    std::size_t sampledTranscripts = 0;
    std::vector<AuditFinding>
        findings; ///< of the checks that apply; the first is about transcripts shared between splits
    std::string baselineSplit;
    std::vector<Baseline> baselines;
};

/// A corpus that mixes domains gets only its sizes and the first check.
Audit auditCorpus(const Corpus& corpus, const AuditOptions& options, const ModelLocator& locateTokenizer,
                  const Task& task);

Json toJson(const Audit& audit);
/// "3 of 245 transcripts also stand in another split"
std::string describe(const AuditFinding& finding);

} // namespace statelens
