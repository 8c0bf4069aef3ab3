#pragma once

#include "widgets/session/workspace_store.h"

namespace statelens {

/// A run's name without its study's, and with its settings in few words.
std::string shortNameOf(const RunEntry& run);

/// One of the runs that stand side by side. Two are equal if they would give the same answers.
struct ShownRun {
    RunEntry run;
    std::string letter;
    std::size_t series = 0; ///< which of the series' colours is its own

    std::string title() const { return letter + ": " + shortNameOf(run); }
    const Abilities& abilities() const { return run.record->abilities; }
    bool operator==(const ShownRun& other) const {
        return run.id == other.run.id && run.awaitsAgreement == other.run.awaitsAgreement &&
               run.answersSaved == other.run.answersSaved;
    }
};

/// What the answers on a page are about.
struct Subject {
    std::shared_ptr<const Transcript> transcript;
    std::size_t step = 0;
    std::vector<ShownRun> runs;

    bool operator==(const Subject&) const = default;
};

/// What every page is looking at. It reads the selected corpus in the background.
class SelectionModel : public QObject {
    Q_OBJECT

public:
    SelectionModel(WorkspaceStore& store, WindowState& state);

    const std::string& corpusId() const { return selection_.corpus; }
    const std::string& transcriptId() const { return selection_.transcript; }
    const std::string& split() const { return selection_.split; }
    std::size_t step() const { return selection_.step; }
    const std::string& entity() const { return selection_.entity; }
    const std::string& runId() const { return selection_.run; }
    const std::string& studyName() const { return selection_.study; }
    const std::vector<std::string>& shownRunIds() const { return selection_.shownRuns; }

    /// These two are null until the corpus has been read.
    const std::shared_ptr<const Corpus>& corpus() const { return corpus_; }
    const std::shared_ptr<const Transcript>& transcript() const { return transcript_; }
    std::optional<Example> example() const;
    const RunEntry* run() const { return store_.catalogue().run(selection_.run); }
    const StudyEntry* study() const { return store_.catalogue().study(selection_.study); }

    /// Those that can answer about the selected corpus's domain.
    std::vector<const RunEntry*> usableRuns() const;
    /// The usable ones among those chosen; failing that, one that is.
    std::vector<ShownRun> shownRuns();
    /// A run keeps the colour that it got when it was first shown.
    std::size_t seriesOf(const std::string& runId);
    Subject subject() { return {transcript_, selection_.step, shownRuns()}; }

    void selectCorpus(const std::string& id);
    void selectSplit(const std::string& split);
    void selectTranscript(const std::string& id);
    void selectCell(std::size_t step, const std::string& entity);
    /// In the selected corpus.
    void selectExample(const Example& example, const std::string& entity);
    /// An empty or unknown corpus, or an empty transcript, leaves the present one.
    void selectPlace(const std::string& corpus, const std::string& transcript, std::size_t step,
                     const std::string& entity);
    void selectRun(const std::string& id);
    void showRuns(std::vector<std::string> ids);
    void selectStudy(const std::string& name);

signals:
    void changed();
    void corpusChanged();

private:
    void replaceWhatIsGone();
    void loadCorpus();

    WorkspaceStore& store_;
    Selection& selection_;
    std::map<std::string, std::size_t>& runColours_;
    std::shared_ptr<const Corpus> corpus_;
    std::shared_ptr<const Transcript> transcript_;
    std::string loadedCorpus_;
    Requests reading_;
};

} // namespace statelens
