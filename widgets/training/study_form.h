#pragma once

#include "studies/study_estimate.h"
#include "studies/study_request.h"
#include "widgets/parts/panel.h"
#include "widgets/parts/rows_view.h"
#include "widgets/parts/warnings_view.h"
#include "widgets/training/launch_fields.h"
#include "widgets/training/plan_graph.h"
#include "widgets/training/study_builder.h"

namespace statelens {

/// Chooses a preset or a spec file, or builds or copies a study. It shows the plan and the command as it is filled in,
/// and starts the study wherever it is to run.
class StudyForm : public Panel {
public:
    explicit StudyForm(Session& session);

private:
    struct Preview {
        StudyPlan plan;
        std::vector<StageStatus> statuses;
        std::vector<StageEstimate> estimates;
        std::string commands;
        std::string servers; ///< where text would go
    };

    QWidget* makeFields();
    void refresh() override;
    void chooseSource();
    void editCopy(const std::string& name);
    /// Those that are kept with the workspace. The place to run in is not, since the workspace may be handed on.
    QList<QWidget*> rememberedFields() const;
    /// Fills in the request's data.
    void chooseData(StudyRequest& wanted) const;
    /// Throws an Error for what cannot be read.
    StudyRequest request() const;
    Launch launch() const;
    void plan(bool withTrial);
    void display(const Preview& preview);
    void complain(const QString& problem);

    QComboBox* presets_;
    StudyBuilder* builder_;
    QComboBox* corpora_;
    QComboBox* devCorpora_;
    QComboBox* scales_;
    QComboBox* models_;
    QSpinBox* replicates_;
    QSpinBox* loraRank_;
    QComboBox* keep_;
    QLineEdit* name_;
    QComboBox* studyDevice_;
    LaunchFields* launchFields_ = nullptr;
    QLabel* problem_;
    QPushButton* start_;
    QLabel* cost_;
    WarningsView* warnings_ = new WarningsView("planWarnings", 3);
    RowsView* stages_;
    QPlainTextEdit* commands_;
    PlanGraph* graph_ = new PlanGraph;
    QPlainTextEdit* copiedSpec_ = makeCodeView("copiedSpec");
    std::optional<StudyPlan> copied_;
    bool isRestored_ = false;
    std::string specFile_;
    std::string planned_; ///< the command line that the plan on show is for
    Requests planning_;
};

} // namespace statelens
