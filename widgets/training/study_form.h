#pragma once

#include "studies/study_estimate.h"
#include "widgets/parts/controls.h"
#include "widgets/session/session.h"

#include <QLineEdit>
#include <QPlainTextEdit>
#include <QSpinBox>

namespace statelens {

/// Chooses a preset or a spec file, shows its plan and cost, and starts it here, in the background or on Slurm.
class StudyForm : public QWidget {
public:
    explicit StudyForm(Session& session);

private:
    struct Preview {
        StudyPlan plan;
        std::vector<StageStatus> statuses;
        std::vector<StageEstimate> estimates;
        std::string scripts;
    };

    QWidget* makeFields();
    QWidget* makeSlurmFields();
    void showChoices();
    void chooseSource();
    StudySource source() const;
    Launch launch() const;
    void plan();
    void display(const Preview& preview);

    Session& session_;
    QComboBox* presets_;
    QComboBox* corpora_;
    QComboBox* devCorpora_;
    QComboBox* scales_;
    QComboBox* models_;
    QSpinBox* replicates_;
    QComboBox* keep_;
    QLineEdit* name_;
    QComboBox* runners_;
    std::map<std::string, QLineEdit*> slurmTexts_;
    std::map<std::string, QSpinBox*> slurmNumbers_;
    QLabel* cost_;
    QTreeWidget* stages_;
    QPlainTextEdit* scripts_;
    std::string specFile_;
    Requests planning_;
};

} // namespace statelens
