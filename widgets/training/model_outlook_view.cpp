#include "widgets/training/model_outlook_view.h"

#include "training/model_outlook.h"
#include "widgets/parts/controls.h"

#include <QVBoxLayout>

namespace statelens {

ModelOutlookView::ModelOutlookView() : summary_(makeHint()), problem_(makeProblemLabel("modelProblem")) {
    summary_->setObjectName("modelOutlook");
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addWidget(summary_);
    layout->addWidget(problem_);
    problem_->hide();
    // Typing a number changes the settings with every key.
    pause_.setSingleShot(true);
    pause_.setInterval(200);
    connect(&pause_, &QTimer::timeout, this, &ModelOutlookView::ask);
    connect(&requests_, &Requests::failed, this, [this](const QString& message) {
        summary_->clear();
        problem_->setText(message);
        problem_->show();
    });
}

void ModelOutlookView::describeRun(const TrainingSettings& settings, bool runsHere) {
    if (settings == settings_ && runsHere == runsHere_) {
        return;
    }
    requests_.cancel();
    if (!settings_ || settings_->model != settings.model) {
        summary_->setText("Looking at the model…");
        problem_->hide();
    }
    settings_ = settings;
    runsHere_ = runsHere;
    pause_.start();
}

void ModelOutlookView::showEvent(QShowEvent* /*event*/) {
    pause_.start();
}

void ModelOutlookView::ask() {
    if (!settings_ || !isVisible()) {
        return;
    }
    TrainingSettings settings = *settings_;
    if (!runsHere_) {
        settings.device = "cpu";
    }
    requests_.ask([settings](const Task& task) { return outlookOf(settings, task); },
                  [this](const ModelOutlook& outlook) {
                      summary_->setText(qs(describe(outlook, runsHere_)));
                      problem_->setText(qs(describe(outlook.warnings, " ")));
                      problem_->setVisible(runsHere_ && !outlook.warnings.empty());
                  });
}

} // namespace statelens
