#include "widgets/training/queue_panel.h"

namespace statelens {

QueuePanel::QueuePanel(Session& session)
    : session_(session), jobs_(makeTable({"Job", "Device", "Status"}, 2, "queue")) {
    QPushButton* earlier = makeButton("Earlier", "moveEarlier");
    QPushButton* later = makeButton("Later", "moveLater");
    QPushButton* stop = makeButton("Stop", "stopJob");
    QPushButton* pause = makeButton("Pause the queue", "pauseQueue");
    pause->setCheckable(true);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(rowOf({earlier, later, stop, nullptr, pause}));
    layout->addWidget(jobs_, 1);
    layout->addWidget(makeHint("Each device takes one job at a time. Pausing saves a checkpoint and puts the running "
                               "job back, so another can go first."));

    connect(earlier, &QPushButton::clicked, this, [this] { session_.jobs().move(selectedId(), -1); });
    connect(later, &QPushButton::clicked, this, [this] { session_.jobs().move(selectedId(), 1); });
    connect(stop, &QPushButton::clicked, this, [this] { session_.jobs().stop(selectedId()); });
    connect(pause, &QPushButton::toggled, this, [this, pause](bool paused) {
        pause->setText(paused ? "Resume the queue" : "Pause the queue");
        session_.jobs().setPaused(paused);
    });
    connect(&session.jobs(), &JobBoard::changed, this, &QueuePanel::refresh);
}

std::string QueuePanel::selectedId() const {
    return jobs_->currentItem() != nullptr ? jobs_->currentItem()->data(0, Qt::UserRole).toString().toStdString() : "";
}

void QueuePanel::refresh() {
    const std::string selected = selectedId();
    const auto& statuses = session_.jobs().statuses();
    if (jobs_->topLevelItemCount() > std::ssize(statuses)) {
        jobs_->clear();
    }
    for (int index = 0; index < std::ssize(statuses); ++index) {
        const JobStatus& job = statuses[index];
        auto* row = index < jobs_->topLevelItemCount() ? jobs_->topLevelItem(index) : new QTreeWidgetItem(jobs_);
        row->setData(0, Qt::UserRole, qs(job.id));
        row->setText(0, qs(job.title));
        row->setText(1, job.isResumable ? qs(job.lane) : "");
        row->setText(2, describeJob(job).simplified());
        if (job.id == selected && row != jobs_->currentItem()) {
            jobs_->setCurrentItem(row);
        }
    }
}

} // namespace statelens
