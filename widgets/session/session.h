#pragma once

#include "runners/model_cache.h"
#include "widgets/session/importer.h"
#include "widgets/session/job_board.h"
#include "widgets/session/launcher.h"
#include "widgets/session/selection_model.h"
#include "widgets/session/window_memory.h"

#include <QTimer>

namespace statelens {

enum class Page { Start, Transcripts, States, Compare, Generations, Inside, Experiments, Results };

class OwnLayers;
class Surveys;

/// An open workspace. It owns one object for each job, and carries the signals by which pages ask for one another.
class Session : public QObject {
    Q_OBJECT

public:
    /// `tourScale` is as in QuickTourOptions.
    Session(const std::filesystem::path& folder, double tourScale);

    WorkspaceStore& store() { return store_; }
    const Workspace& workspace() const { return store_.workspace(); }
    const Catalogue& catalogue() const { return store_.catalogue(); }
    /// The page, the geometry, the layout and the draft are the window's to set.
    WindowState& windowState() { return memory_.state(); }
    SelectionModel& selection() { return selection_; }
    JobBoard& jobs() { return jobs_; }
    Importer& importer() { return importer_; }
    Launcher& launcher() { return launcher_; }
    Surveys& surveys() { return *surveys_; }
    OwnLayers& ownLayers() { return *ownLayers_; }
    const std::shared_ptr<ModelCache>& models() const { return models_; }
    /// Always in fp32, since the effect of one activation can be smaller than the rounding of bf16.
    const std::shared_ptr<ModelCache>& exactModels() const { return exactModels_; }

    /// Shows the run at a context of a corpus; by default of its dev data. Weights that are on a host come first.
    void inspectRun(const std::string& id, Page page = Page::States, const std::string& transcript = {},
                    std::size_t step = 0, std::string corpus = {});
    /// The same for several runs side by side, and an entity, which may be empty.
    void inspectRuns(const std::vector<std::string>& ids, Page page, const std::string& transcript, std::size_t step,
                     const std::string& corpus, const std::string& entity);

    /// Saves the window's state with the jobs to resume next time, and asks them to stop.
    void close();

signals:
    void pageWanted(statelens::Page page);
    /// As pageWanted(), at the page's first tab.
    void resultWanted(statelens::Page page);
    /// These two ask for a form to be filled in. Without a name, the study is a new one.
    void planWanted(const statelens::RunPlan& plan);
    void studyWanted(const std::string& copied);
    /// Inside, for the selected cell. Without a run's id it keeps the run that it has.
    void insideWanted(const std::string& run);
    void worldWanted(const statelens::WorldFiles& files);
    void workspaceWanted(const QString& folder);
    /// The next or the previous one, as they are listed.
    void neighbourTranscriptWanted(int by);
    /// A page of the manual, such as "glossary.md".
    void manualWanted(const QString& page);
    void readingWanted(const statelens::ReadingQuestion& question);
    void badRecordsFound(const QString& path, const statelens::ReadOptions& options,
                         const std::vector<std::string>& problems);
    void problem(const QString& message);
    /// Several times a second, for whoever follows a file.
    void tick();

private:
    void save();

    WorkspaceStore store_;
    WindowMemory memory_;
    SelectionModel selection_;
    JobBoard jobs_;
    Importer importer_;
    Launcher launcher_;
    std::shared_ptr<ModelCache> models_ = std::make_shared<ModelCache>();
    std::shared_ptr<ModelCache> exactModels_ = std::make_shared<ModelCache>("fp32");
    Surveys* surveys_;
    OwnLayers* ownLayers_;
    bool isClosed_ = false;
    QTimer timer_;
};

} // namespace statelens
