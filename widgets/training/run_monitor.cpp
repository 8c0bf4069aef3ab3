#include "widgets/training/run_monitor.h"

namespace statelens {

RunMonitor::RunMonitor(Session& session) : plot_(new LossPlot), progress_(new QProgressBar) {
    progress_->setObjectName("runProgress");
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addWidget(plot_, 1);
    layout->addWidget(progress_);
    connect(&session, &Session::tick, this, &RunMonitor::poll);
    connect(&reading_, &Requests::failed, this, [this](const QString& message) { emit noticesChanged({message}); });
    display();
}

void RunMonitor::follow(const RunEntry* run) {
    const auto log = run != nullptr ? run->folder.events() : std::filesystem::path();
    const bool isRunning = run != nullptr && run->hasStatus(RunStatus::Running);
    if (log == log_ && isRunning == isRunning_) {
        return;
    }
    isRunning_ = isRunning;
    if (std::exchange(log_, log) != log) {
        reading_.cancel();
        history_ = RunHistory(log_);
    }
    display();
    poll();
}

void RunMonitor::poll() {
    if (log_.empty() || reading_.isBusy() || !isVisible()) {
        return;
    }
    reading_.ask(
        [known = history_](const Task&) {
            RunHistory history = known;
            return history.update() ? std::optional(std::move(history)) : std::nullopt;
        },
        [this](std::optional<RunHistory> history) {
            if (history) {
                history_ = std::move(*history);
                display();
            }
        });
}

void RunMonitor::display() {
    plot_->display(history_);
    const auto left = history_.secondsLeft();
    progress_->setRange(0, static_cast<int>(std::clamp<std::int64_t>(history_.totalSteps(), 1, INT_MAX)));
    progress_->setValue(static_cast<int>(history_.step()));
    progress_->setFormat(history_.totalSteps() == 0
                             ? QString()
                             : qs(concat("Step ", history_.step(), " of ", history_.totalSteps(),
                                         isRunning_ && left ? " · " + formatDuration(*left) + " left" : "")));
    QStringList notices;
    for (const std::string& notice : history_.notices()) {
        notices.append(qs(notice));
    }
    emit noticesChanged(notices);
}

} // namespace statelens
