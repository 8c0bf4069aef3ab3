#pragma once

#include "runners/launch.h"
#include "runners/model_cache.h"
#include "widgets/session/job_board.h"
#include "widgets/session/reading_question.h"
#include "widgets/session/requests.h"

#include <QColor>
#include <QDeadlineTimer>
#include <QStringList>
#include <QTimer>

namespace statelens {

enum class Page { Start, Transcripts, States, Compare, Generations, Experiments, Results };

class OwnLayers;
class Surveys;

/// One of the runs that stand side by side. Two are equal if they would give the same answers.
struct ShownRun {
    RunEntry run;
    std::string letter;
    QColor colour;

    std::string title() const { return letter + ": " + run.name; }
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

/// Makes a study and reads its data, on a background thread.
using StudySource = std::function<std::pair<StudySpec, StudyData>(const Task&)>;

/// An open workspace: what it holds, what is selected and what is running. Pages know one another only through it.
class Session : public QObject {
    Q_OBJECT

public:
    /// `tourScale` is as in QuickTourOptions.
    Session(const std::filesystem::path& folder, double tourScale);

    const Workspace& workspace() const { return workspace_; }
    const Catalogue& catalogue() const { return catalogue_; }
    const std::vector<DeviceInfo>& devices() const { return devices_; }
    JobBoard& jobs() { return jobs_; }
    Surveys& surveys() { return *surveys_; }
    OwnLayers& ownLayers() { return *ownLayers_; }
    const std::shared_ptr<ModelCache>& models() const { return models_; }
    /// False until the workspace has been read once.
    bool isOpen() const { return hasResumed_; }
    /// The page, the geometry and the draft are the window's to set; they are saved with the rest.
    WindowState& windowState() { return state_; }

    const Selection& selection() const { return state_.selection; }
    /// The selected corpus and transcript; null until they have been read.
    const std::shared_ptr<const Corpus>& corpus() const { return corpus_; }
    const std::shared_ptr<const Transcript>& transcript() const { return transcript_; }
    std::optional<Example> example() const;
    /// Those with a model of the selected corpus's domain.
    std::vector<const RunEntry*> usableRuns() const;
    /// The usable ones among those chosen; failing that, one that is.
    std::vector<ShownRun> shownRuns();
    QColor colourOf(const std::string& runId);
    Subject subject() { return {transcript_, selection().step, shownRuns()}; }
    const RunEntry* run() const { return catalogue_.run(selection().run); }

    const StudyEntry* study() const { return catalogue_.study(selection().study); }

    void selectCorpus(const std::string& id);
    void selectTranscript(const std::string& id);
    void selectCell(std::size_t step, const std::string& entity);
    void selectSplit(const std::string& split);
    /// In the selected corpus.
    void selectExample(const Example& example, const std::string& entity);
    void selectRun(const std::string& id);
    void showRuns(std::vector<std::string> ids);
    void selectStudy(const std::string& name);
    /// Shows the run at a context of a corpus; by default of its dev data. Weights that are on a host come first.
    void inspectRun(const std::string& id, Page page = Page::States, const std::string& transcript = {},
                    std::size_t step = 0, std::string corpus = {});

    /// The same for several runs side by side, and an entity, which may be empty.
    void inspectRuns(const std::vector<std::string>& ids, Page page, const std::string& transcript, std::size_t step,
                     const std::string& corpus, const std::string& entity);

    void importPaths(const QStringList& paths);
    /// These two read a world's files, and show them through worldWanted().
    void openWorld(const QString& path);
    void openOwnWorld();
    /// These two keep a copy of the world.
    void generateIn(const WorldFiles& files, std::size_t count, std::uint64_t seed, const TranscriptShape& shape);
    void importInto(const WorldFiles& files, const QString& path);
    void generateBoxes();
    /// Asks through readingWanted() or badRecordsFound() where reading fails. With `asksIfDoubtful` it also asks where
    /// reading had to guess.
    void importPath(const QString& path, const ReadOptions& options, bool asksIfDoubtful);
    /// Asks how to read the file even if its content tells.
    void chooseReading(const QString& path);
    /// Unpacks the user's copy if there is none, and asks for it through workspaceWanted().
    void openExample();
    void generateSample();
    void openTextWorldSample();
    void makeTextWorld(const RecordingOptions& options, bool installs);
    /// Adds a copy of the selected corpus, with splits.
    void splitCorpus(std::uint64_t seed);
    /// Adds a copy of the selected corpus with the account as a layer, and offers a run on that.
    void trainOnLayer(const std::string& layer, std::shared_ptr<const LayerStates> account);
    void removeCorpus(const std::string& id);
    /// A run that trains nothing is shown as soon as it is made.
    void startRun(const RunPlan& plan, const Launch& launch = {});
    /// Offers a prompted run on the selected corpus.
    void offerPrompting();
    /// Makes a run of answers about the selected corpus.
    void importAnswers(const QString& path);
    void agreeToServers(std::vector<AwaitedAgreement> agreed);
    void renameRun(const std::string& id, const std::string& name);
    void removeRun(const std::string& id);
    void removeStudy(const std::string& name);
    void startStudy(StudySource source, const Launch& launch);
    /// Starts a run or a study, by its id, or resumes it where it was last started. What has failed is tried again.
    void startWork(const std::string& id, const std::optional<Launch>& chosen = {});
    void startTour();
    /// Wherever the run or the study is being worked on.
    void stopWork(const std::string& id);
    /// Brings a run's weights from its host. `then` is called once the catalogue shows them.
    void fetchWeights(const std::string& runId, std::function<void()> then = {});
    /// The ids of the active jobs that a detached worker could take over.
    std::vector<std::string> resumableJobs() const;

    /// Saves the window's state with the jobs to resume next time, and asks them to stop.
    void close();

signals:
    void catalogueChanged();
    void devicesChanged();
    void corpusChanged();
    void selectionChanged();
    void pageWanted(statelens::Page page);
    /// As pageWanted(), at the page's first tab.
    void resultWanted(statelens::Page page);
    /// For the training form to be filled in.
    void planWanted(const statelens::RunPlan& plan);
    void worldWanted(const statelens::WorldFiles& files);
    void workspaceWanted(const QString& folder);
    void problem(const QString& message);
    void readingWanted(const statelens::ReadingQuestion& question);
    void badRecordsFound(const QString& path, const statelens::ReadOptions& options,
                         const std::vector<std::string>& problems);
    /// Several times a second, for whoever follows a file.
    void tick();

private:
    /// Changes the workspace in the background. `done` gets the result once the catalogue shows the change.
    void change(std::function<std::string(const Workspace&, const Task&)> work,
                std::function<void(const std::string&)> done);
    void scan(bool force);
    void adopt(Catalogue catalogue);
    void loadCorpus();
    void addCorpus(std::string name, std::function<Corpus(const Task&)> make);
    void showNewCorpus(const std::string& id);
    void showNewRun(const std::string& id, const std::string& pageAtStart);
    void resumeJobs();
    void queueHere(const std::string& id, const std::string& device);
    void noteEnd(const JobStatus& job);
    std::string titleOf(const std::string& id) const;
    std::string laneOf(const std::string& device) const;
    void save();

    Workspace workspace_;
    double tourScale_;
    WindowState state_;
    std::optional<WindowState> saved_; ///< absent where saving would replace a file that could not be read
    std::string saveFailure_;          ///< the last one, so that it is told once
    bool hasResumed_ = false;
    bool isClosed_ = false;
    Catalogue catalogue_;
    std::uint64_t stamp_ = 0;
    std::vector<DeviceInfo> devices_;
    std::shared_ptr<const Corpus> corpus_;
    std::shared_ptr<const Transcript> transcript_;
    std::string loadedCorpus_;
    std::shared_ptr<ModelCache> models_ = std::make_shared<ModelCache>();
    Surveys* surveys_ = nullptr;
    OwnLayers* ownLayers_ = nullptr;
    QDeadlineTimer nextScan_;
    std::map<std::string, std::function<void()>> afterJobs_; ///< by the id of the job that is to finish
    QTimer timer_;
    JobBoard jobs_;
    Requests disk_;
    Requests reading_;
};

} // namespace statelens
