#include "widgets/training/run_monitor.h"

#include "support/lists.h"

namespace statelens {

RunMonitor::RunMonitor(Session& session)
    : session_(session), plot_(new LossPlot), terms_(titled(makeCombo("lossTerm"), "Term of the loss")),
      nothing_(makeHint()), progress_(titled(new QProgressBar, "The run's progress")) {
    progress_->setObjectName("runProgress");
    nothing_->setAlignment(Qt::AlignCenter);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addWidget(terms_, 0, Qt::AlignLeft);
    layout->addWidget(plot_, 1);
    layout->addWidget(nothing_, 1);
    layout->addWidget(progress_);
    connect(&session, &Session::tick, this, &RunMonitor::poll);
    connect(terms_, &QComboBox::currentIndexChanged, this, &RunMonitor::display);
    connect(&reading_, &Requests::failed, this, [this](const QString& message) { emit noticesChanged({message}); });
    display();
}

void RunMonitor::follow(const std::vector<const RunEntry*>& runs) {
    std::vector<Followed> wanted;
    std::vector<LossCurves> curves;
    for (const RunEntry* run : runs) {
        const bool hasNamesake =
            std::ranges::count(runs, shortNameOf(*run), [](const RunEntry* other) { return shortNameOf(*other); }) > 1;
        const Followed one{run->folder.events(), hasNamesake ? run->name : shortNameOf(*run),
                           run->record ? run->record->bestStep : 0, run->hasStatus(RunStatus::Running)};
        const std::size_t known = std::ranges::find(followed_, one.log, &Followed::log) - followed_.begin();
        curves.push_back({one.name, session_.selection().seriesOf(run->id),
                          known < curves_.size() ? curves_[known].history : RunHistory(one.log), one.keptStep});
        wanted.push_back(one);
    }
    if (std::exchange(followed_, wanted) != wanted) {
        reading_.cancel();
        curves_ = std::move(curves);
        display();
        poll();
    }
}

void RunMonitor::poll() {
    if (curves_.empty() || reading_.isBusy() || !isVisible()) {
        return;
    }
    reading_.ask(
        [known = curves_](const Task&) {
            std::vector<LossCurves> curves = known;
            bool hasNews = false;
            for (LossCurves& run : curves) {
                hasNews = run.history.update() || hasNews;
            }
            return hasNews ? std::optional(std::move(curves)) : std::nullopt;
        },
        [this](std::optional<std::vector<LossCurves>> curves) {
            if (curves) {
                curves_ = std::move(*curves);
                display();
            }
        });
}

void RunMonitor::display() {
    std::vector<std::string> terms;
    for (const LossCurves& run : curves_) {
        for (const auto& [term, points] : run.history.trainCurves()) {
            appendOnce(terms, term);
        }
    }
    // Several runs are compared in one term at a time, and most runs have the text's.
    std::stable_partition(terms.begin(), terms.end(), [](const std::string& term) { return term == "text"; });
    std::vector<Choice> choices;
    for (const std::string& term : terms) {
        const auto having = std::ranges::count_if(
            curves_, [&](const LossCurves& run) { return run.history.trainCurves().contains(term); });
        choices.push_back({term, concat("The ", term, " loss, in ", having, " of ", curves_.size(), " runs")});
    }
    terms_->setMinimumContentsLength(28);
    setChoices(terms_, curves_.size() > 1 ? choices : std::vector<Choice>(), chosenId(terms_));
    terms_->setVisible(terms_->count() > 0);
    plot_->setVisible(!terms.empty());
    nothing_->setVisible(terms.empty());
    nothing_->setText(curves_.empty() ? "Select runs to see their loss curves together." : "No loss has been logged.");
    plot_->display(curves_, chosenId(terms_));
    showProgress();
}

void RunMonitor::showProgress() {
    const RunHistory history = curves_.empty() ? RunHistory({}) : curves_.front().history;
    const bool isRunning = !followed_.empty() && followed_.front().isRunning;
    const auto left = history.secondsLeft();
    progress_->setVisible(isRunning && history.totalSteps() > 0);
    progress_->setRange(0, static_cast<int>(std::clamp<std::int64_t>(history.totalSteps(), 1, INT_MAX)));
    progress_->setValue(static_cast<int>(history.step()));
    progress_->setFormat(qs(concat("Step ", history.step(), " of ", history.totalSteps(),
                                   left ? " · " + formatDuration(*left) + " left" : "")));
    QStringList notices;
    std::ranges::transform(history.notices(), std::back_inserter(notices), qs);
    emit noticesChanged(notices);
}

} // namespace statelens
