#include "widgets/parts/run_chooser.h"

namespace statelens {

std::vector<Choice> shownRunChoices(const std::vector<ShownRun>& runs) {
    std::vector<Choice> choices;
    std::ranges::transform(runs, std::back_inserter(choices), [](const ShownRun& shown) {
        return Choice{shown.run.id, shown.title()};
    });
    return choices;
}

RunChooser::RunChooser(Session& session) : Panel(session), list_(new QListWidget) {
    list_->setObjectName("shownRuns");
    list_->setAccessibleName("Runs to show");
    list_->setIconSize({10, 10});
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->setWordWrap(true);
    list_->setResizeMode(QListView::Adjust);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addWidget(makeLabel("Runs side by side"));
    layout->addWidget(list_);
    connect(list_, &QListWidget::itemChanged, this, [this](const QListWidgetItem* item) {
        const std::string id = item->data(Qt::UserRole).toString().toStdString();
        std::vector<std::string> ids;
        std::ranges::transform(session_.shownRuns(), std::back_inserter(ids),
                               [](const ShownRun& shown) { return shown.run.id; });
        item->checkState() == Qt::Checked ? ids.push_back(id) : void(std::erase(ids, id));
        session_.showRuns(ids);
    });
}

void RunChooser::refresh() {
    const QSignalBlocker quiet(list_);
    const std::vector<const RunEntry*> runs = session_.usableRuns();
    const std::vector<ShownRun> shown = session_.shownRuns();
    while (list_->count() > std::ssize(runs)) {
        delete list_->takeItem(list_->count() - 1);
    }
    for (int index = 0; index < std::ssize(runs); ++index) {
        const RunEntry& run = *runs[index];
        QListWidgetItem* item = index < list_->count() ? list_->item(index) : new QListWidgetItem(list_);
        const auto found = std::ranges::find(shown, run.id, [](const ShownRun& one) { return one.run.id; });
        const bool isShown = found != shown.end();
        if (const QString text = qs(isShown ? run.name + " (" + found->letter + ")" : run.name);
            text != item->text() || item->data(Qt::UserRole) != qs(run.id) ||
            isShown != (item->checkState() == Qt::Checked)) {
            item->setText(text);
            item->setToolTip(plainTip(text));
            item->setData(Qt::UserRole, qs(run.id));
            item->setData(Qt::DecorationRole, isShown ? found->colour : QColor(Qt::transparent));
            item->setCheckState(isShown ? Qt::Checked : Qt::Unchecked);
        }
    }
}

} // namespace statelens
