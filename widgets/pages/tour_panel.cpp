#include "widgets/pages/tour_panel.h"

#include <QAction>
#include <QFileDialog>

namespace statelens {

TourPanel::TourPanel(Session& session)
    : session_(session), seed_(new QSpinBox), start_(makeButton("Quick tour", "startTour")),
      stop_(makeButton("Stop", "stopTour")), status_(makeLabel({}, "tourStatus")), figureRow_(new QHBoxLayout),
      note_(makeHint()), stages_(makeTable({"Stage", "Status"}, 0, "stages")), monitor_(new RunMonitor(session)) {
    seed_->setRange(0, INT_MAX);
    seed_->setValue(static_cast<int>(session.selection().tourSeed));
    QHBoxLayout* top = rowOf({start_, stop_, makeLabel("Seed"), seed_, status_});
    top->setStretch(4, 1);
    stages_->setMaximumWidth(300);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(top);
    layout->addLayout(figureRow_, 5);
    layout->addWidget(note_);
    layout->addLayout(rowOf({stages_, monitor_}), 3);

    connect(seed_, &QSpinBox::valueChanged, &session, &Session::selectTour);
    connect(start_, &QPushButton::clicked, this, [this] {
        pickedStage_.clear();
        session_.startTour(session_.selection().tourSeed);
    });
    connect(stop_, &QPushButton::clicked, this,
            [this] { session_.jobs().stop(Workspace::quickTourId(session_.selection().tourSeed)); });
    connect(stages_, &QTreeWidget::itemClicked, this, [this](const QTreeWidgetItem* row) {
        pickedStage_ = row->text(1) == "running" ? "" : row->text(0).toStdString();
        showProgress();
    });
    connect(&session, &Session::selectionChanged, this, &TourPanel::showFigures);
    connect(&session.jobs(), &JobBoard::changed, this, &TourPanel::showProgress);
    showFigures();
}

const TourEntry* TourPanel::tour() const {
    return session_.catalogue().tour(session_.selection().tourSeed);
}

void TourPanel::addPlot() {
    auto* plot = plots_.emplace_back(new FigurePlot);
    figureRow_->addWidget(plot);
    connect(plot, &FigurePlot::stageClicked, this, &TourPanel::inspectStage);
    auto* save = new QAction("Save as PDF or PNG…", plot);
    plot->addAction(save);
    plot->setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(save, &QAction::triggered, this, [this, plot] {
        const QString file =
            QFileDialog::getSaveFileName(this, "Save the figure", "figure.pdf", "Figures (*.pdf *.png)");
        if (!file.isEmpty() && !plot->save(file)) {
            emit session_.problem(file + ": cannot be written");
        }
    });
}

void TourPanel::showFigures() {
    if (const auto seed = session_.selection().tourSeed; seed != seed_->value()) {
        const QSignalBlocker quiet(seed_);
        seed_->setValue(static_cast<int>(seed));
    }
    const std::vector<Figure> figures = tour() != nullptr ? tour()->results.figures : std::vector<Figure>();
    while (plots_.size() < figures.size()) {
        addPlot();
    }
    for (std::size_t index = 0; index < plots_.size(); ++index) {
        plots_[index]->setVisible(index < figures.size());
        if (index < figures.size()) {
            plots_[index]->display(figures[index]);
        }
    }
    note_->setText(tour() != nullptr ? qs(tour()->results.note) : "");
    showProgress();
}

void TourPanel::showProgress() {
    const JobStatus* job = session_.jobs().find(Workspace::quickTourId(session_.selection().tourSeed));
    const bool isActive = job != nullptr && job->isActive();
    const bool isFinished = tour() != nullptr && tour()->isFinished();
    start_->setEnabled(!isActive && !isFinished);
    start_->setText(tour() != nullptr && !isActive && !isFinished ? "Resume the tour" : "Quick tour");
    stop_->setEnabled(isActive);
    if (isActive || (job != nullptr && job->state == JobState::Failed)) {
        status_->setText(describeJob(*job));
    } else if (tour() == nullptr) {
        status_->setText("No tour has run with this seed.");
    } else {
        status_->setText(isFinished ? "Finished. Click a point to inspect its run, or choose another seed to replicate."
                                    : QString("Stopped after %1 of %2 stages.")
                                          .arg(tour()->stagesDone())
                                          .arg(tour()->results.stages.size()));
    }

    const std::vector<StageState> stages = tour() != nullptr ? tour()->results.stages : std::vector<StageState>();
    if (stages_->topLevelItemCount() != std::ssize(stages)) {
        stages_->clear();
    }
    int followed = -1;
    for (int index = 0; index < std::ssize(stages); ++index) {
        const StageState& stage = stages[index];
        auto* row = index < stages_->topLevelItemCount() ? stages_->topLevelItem(index) : new QTreeWidgetItem(stages_);
        row->setText(0, qs(stage.name));
        row->setText(1, stage.status ? qs(std::string(nameOf(*stage.status))) : "");
        followed = (pickedStage_.empty() ? stage.status.has_value() : stage.name == pickedStage_) ? index : followed;
    }
    if (stages_->currentItem() != stages_->topLevelItem(followed)) {
        stages_->setCurrentItem(stages_->topLevelItem(followed));
    }
    monitor_->follow(followed < 0 ? nullptr : session_.catalogue().run(tour()->stageRuns.at(followed)));
}

void TourPanel::inspectStage(const std::string& stage) {
    const auto& stages = tour()->results.stages;
    session_.inspectRun(tour()->stageRuns.at(std::ranges::find(stages, stage, &StageState::name) - stages.begin()));
}

} // namespace statelens
