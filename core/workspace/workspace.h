#pragma once

#include "corpus/corpus.h"
#include "training/train.h"
#include "workspace/annotation_log.h"
#include "workspace/study_shelf.h"
#include "workspace/window_state.h"

namespace statelens {

/// A folder of corpora, runs and studies. With StudyShelf, it is the only code that knows how it is laid out:
///
///     corpora/ID/corpus.json, transcripts.jsonl
///     annotations/ID.jsonl
///     worlds/FINGERPRINT/
///     plans/NAME.json
///     names/HASH.json
///     runs/NAME/
///     workers/HASH/lock, stop, log
///     window.json
///
/// It holds nothing but the path, so threads can share or copy it. Folders are made when first written to.
class Workspace {
public:
    explicit Workspace(const std::filesystem::path& folder);

    const std::filesystem::path& folder() const { return folder_; }
    StudyShelf studies() const { return StudyShelf(folder_); }
    RunFolder runFolder(const std::string& name) const;
    std::string stageRunId(const std::string& key) const { return idOf(studies().store().run(key)); }

    /// The id under which the catalogue lists the data that a study reports on.
    static std::string testCorpusId(const StudyPlan& plan) { return "data." + plan.data.test; }

    /// Where a process that works on a run or a study, given by its id, holds its lock.
    std::filesystem::path workerFolder(const std::string& id) const;
    bool hasWorker(const std::string& id) const;

    /// A damaged entry is left out and explained among the problems.
    Catalogue catalogue() const;
    /// Differs whenever a file that catalogue() reads was written or a worker came or went, and is much cheaper to get.
    std::uint64_t changeStamp() const;

    /// Keeps a copy of a world's folder. Its transcripts carry its rules and words, but not its problems.
    void keepWorld(const World& world, const WorldFiles& files) const;
    /// That copy, or else what the world itself has. It must be one from files.
    WorldFiles filesOf(const World& world) const;

    /// Keeps a native copy, so that the source may move. Transcripts that are here already give their entry.
    /// A folder with several domains becomes a corpus for each, and the first is returned.
    CorpusEntry importCorpus(const std::filesystem::path& source, const Task& task,
                             const ReadOptions& options = {}) const;
    /// The same for what has been read from the source already.
    CorpusEntry adoptCorpus(Corpus corpus, const std::filesystem::path& source, const Task& task) const;
    CorpusEntry addCorpus(const Corpus& corpus, const std::string& name, const std::filesystem::path& source) const;
    /// Refuses a corpus that an unfinished run needs.
    void removeCorpus(const std::string& id) const;

    /// They outlast the corpus, and come back if it is imported again.
    AnnotationLog annotations(const std::string& corpusId) const;

    /// Checks and stores the plan, naming it if it has no name, and gives the run's id.
    std::string planRun(RunPlan plan) const;
    bool hasPlan(const std::string& runId) const;
    /// The request that starts or resumes a run.
    TrainingRequest trainingRequest(const std::string& runId) const;
    /// Its folder and id stay, so that runs which start from it still find it. An empty name restores its own.
    void renameRun(const std::string& id, const std::string& name) const;
    /// Refuses a run that is training, or that an unfinished run starts from.
    void removeRun(const std::string& id) const;
    /// With the stages and data that no other study has. Refuses a study that is being worked on.
    void removeStudy(const std::string& name) const;

    /// Where the metrics of a run's present weights on a corpus are kept: by its own matching, or by the loose one.
    static std::filesystem::path evaluationFile(const RunFolder& run, const RunRecord& record,
                                                const std::string& corpusId, bool isLoose = false);

    /// Likewise its survey of a split. The run must have a model.
    static std::filesystem::path surveyFile(const RunEntry& run, const std::string& corpusId, const std::string& split);

    WindowState readWindowState() const;
    void writeWindowState(const WindowState& state) const;

private:
    std::filesystem::path corpusFolder(const std::string& id) const;
    std::filesystem::path planFile(const std::string& name) const;
    std::filesystem::path labelFile(const std::string& runId) const;

    bool hasRun(const std::string& name) const;
    std::string idOf(const RunFolder& run) const;
    void listCorpora(Catalogue& catalogue) const;
    void listRuns(Catalogue& catalogue) const;
    void listStudies(Catalogue& catalogue) const;

    std::filesystem::path folder_;
};

} // namespace statelens
