#include "widgets/dialogs/wording_table.h"

#include "support/strings.h"
#include "widgets/parts/controls.h"

#include <QHeaderView>

namespace statelens {

WordingTable::WordingTable() : QTableWidget(0, 3) {
    setObjectName("wording");
    setAccessibleName("The wording");
    setHorizontalHeaderLabels({"Kind", "Name", "Words"});
    horizontalHeader()->setStretchLastSection(true);
    verticalHeader()->hide();
    setTabKeyNavigation(false);
    setEditTriggers(AllEditTriggers);
    connect(this, &QTableWidget::itemChanged, this, &WordingTable::take);
}

void WordingTable::setWording(Json wording) {
    const QSignalBlocker quiet(this);
    wording_ = std::move(wording);
    for (const auto& part : wording_.items()) {
        for (const auto& entry : part.value().items()) {
            entries_.emplace_back(part.key(), entry.key());
            const std::string words = entry.value().is_array()
                                          ? join(entry.value().get<std::vector<std::string>>(), " | ")
                                          : entry.value().get<std::string>();
            const int row = rowCount();
            insertRow(row);
            setItem(row, 0, new QTableWidgetItem(qs(part.key()).chopped(1)));
            setItem(row, 1, new QTableWidgetItem(qs(entry.key())));
            setItem(row, 2, new QTableWidgetItem(qs(words)));
            item(row, 0)->setFlags(Qt::ItemIsEnabled);
            item(row, 1)->setFlags(Qt::ItemIsEnabled);
        }
    }
    resizeColumnToContents(0);
    resizeColumnToContents(1);
}

void WordingTable::take(const QTableWidgetItem* item) {
    const auto& [part, name] = entries_.at(item->row());
    const std::string text = item->text().toStdString();
    Json forms = Json::array();
    for (const std::string_view form : split(text, "|")) {
        if (!trim(form).empty()) {
            forms.push_back(trim(form));
        }
    }
    wording_[part][name] = part == "objects" ? Json(text) : forms;
    emit edited();
}

} // namespace statelens
