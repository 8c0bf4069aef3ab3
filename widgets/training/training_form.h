#pragma once

#include "widgets/parts/controls.h"
#include "widgets/parts/warnings_view.h"
#include "widgets/session/session.h"
#include "widgets/training/launch_fields.h"
#include "widgets/training/settings_editor.h"

#include "widgets/training/model_outlook_view.h"
#include <QLineEdit>

namespace statelens {

/// Describes a new run and starts it.
class TrainingForm : public QWidget {
public:
    explicit TrainingForm(Session& session);

private:
    void layOut();
    void showChoices();
    void chooseModel(int index);
    void applyDefaults();
    void keepDraft();
    void fillIn(const RunPlan& wanted);
    void showCommand();
    RunPlan plan() const;
    /// Throws a UsageError, as plan() does.
    Launch launch() const;
    /// Without its run folder. Its paths are empty until a corpus is chosen.
    TrainingRequest request() const;
    void chooseMethod();
    void editPrompt();
    void describeServer();
    void start();

    Session& session_;
    RunPlan chosen_; ///< its settings hold only the method, the model, the device and the LoRA rank
    std::string recipe_;
    QComboBox* method_;
    QLabel* summary_;
    QComboBox* model_;
    QComboBox* train_;
    QComboBox* dev_;
    QComboBox* device_;
    QComboBox* recipes_;
    QLineEdit* name_;
    QLabel* problem_;
    QPlainTextEdit* command_;
    SettingsEditor* editor_ = nullptr;
    LaunchFields* launchFields_ = nullptr;
    WarningsView* warnings_ = new WarningsView("formWarnings", 1);
    ModelOutlookView* outlook_ = new ModelOutlookView;
    QFormLayout* common_ = nullptr;
    QPushButton* editPrompt_ = makeButton("See and edit the prompt…", "editPrompt");
    QLabel* destination_ = makeLabel({}, "serverNotice");
    QPushButton* start_ = makePrimaryButton("Start training", "startTraining");
    Requests checking_;
    Requests counting_;
};

} // namespace statelens
