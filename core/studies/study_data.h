#pragma once

#include "formats/formats.h"
#include "studies/study_plan.h"

namespace statelens {

/// What presets and plans need to know of a study's transcripts.
struct DataFacts {
    std::int64_t examples = 0;  ///< in the training split
    std::int64_t annotated = 0; ///< of those, in the main layer
    std::vector<std::string> layers;
    std::string mainLayer;
    bool canJudge = false;
    bool listsStates = false;
    bool canRecombine = false;
    bool countsOperations = false;  ///< its entity accuracy has a part for each number of operations
    bool hasNontrivialCases = true; ///< in the data that is reported on
};

struct StudyData {
    Corpus train;
    Corpus dev;
    Corpus test; ///< what is reported on: the dev split where there is no test split
    std::string reportedSplit;
    Warnings warnings; ///< from reading and splitting
    /// The training data that the study would have without its test file, where it would then draw a test split.
    std::optional<Corpus> trainBesideDrawnTest;

    DataFacts facts() const;
};

/// Takes the splits that the files have. What is lacking is drawn by transcript: dev from the training data, and test
/// too unless there is dev data of its own.
StudyData loadStudyData(const StudySpec& spec, const ReadOptions& reading, const Task& task);
StudyData splitStudyData(const Corpus& corpus, std::optional<Corpus> dev, std::optional<Corpus> test);

/// Counts the dev and the reported transcripts that are also trained on.
Warnings leaksIn(const Corpus& train, const Corpus& dev, const Corpus& reported);

/// Whole groups of transcripts, in a fixed random order, until they have this many contexts. 0 is all.
Corpus limitedTo(const Corpus& corpus, std::int64_t examples);

} // namespace statelens
