#include "widgets/shell/picker.h"

#include <QCoreApplication>
#include <QHeaderView>
#include <QKeyEvent>

namespace statelens {

Picker::Picker(QWidget* parent, const QString& title, const QString& prompt)
    : QDialog(parent), words_(makeField("pickerWords", prompt)), list_(new RowsView("picked", title)) {
    setWindowTitle(title);
    setAttribute(Qt::WA_DeleteOnClose);
    list_->setPlaceholder("Nothing holds these words.");
    list_->setSortingEnabled(false);
    list_->setSelectionMode(QAbstractItemView::SingleSelection);
    list_->setFocusPolicy(Qt::NoFocus);
    setLayout(rowOf({columnOf({words_, list_}, 1)}));
    resize(680, 420);
    connect(words_, &QLineEdit::textChanged, this, [this](const QString& words) {
        found_.clear();
        narrow();
        list_->markRow(0);
        emit wordsChanged(words);
    });
    connect(list_, &QAbstractItemView::clicked, this, [this] { act(list_->currentRow()); });
}

void Picker::setEntries(std::vector<PickerEntry> entries) {
    entries_ = std::move(entries);
    narrow();
}

void Picker::setFound(std::vector<PickerEntry> found) {
    found_ = std::move(found);
    narrow();
}

void Picker::narrow() {
    const QStringList words = words_->text().split(' ', Qt::SkipEmptyParts);
    shown_.clear();
    for (const PickerEntry& entry : entries_) {
        const QString text = qs(entry.title + " " + entry.kind);
        if (std::ranges::all_of(words, [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); })) {
            shown_.push_back(entry);
        }
    }
    shown_.insert(shown_.end(), found_.begin(), found_.end());
    Rows rows{{"Name", "Kind"}, {}, 0};
    for (const PickerEntry& entry : shown_) {
        rows.rows.push_back({entry.title, entry.kind});
    }
    const int current = std::max(0, list_->currentRow());
    list_->setRows(std::move(rows));
    list_->header()->hide();
    list_->markRow(current);
}

void Picker::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        act(list_->currentRow());
    } else if (key == Qt::Key_Up || key == Qt::Key_Down) {
        const int wanted = list_->currentRow() + (key == Qt::Key_Up ? -1 : 1);
        list_->markRow(std::max(0, std::min(wanted, static_cast<int>(shown_.size()) - 1)));
    } else {
        QDialog::keyPressEvent(event);
    }
}

void Picker::act(int row) {
    if (row >= 0) {
        // What it does may open a dialog of its own, so this one is out of the way first.
        QMetaObject::invokeMethod(parentWidget(), shown_.at(row).act, Qt::QueuedConnection);
        accept();
    }
}

} // namespace statelens
