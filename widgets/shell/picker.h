#pragma once

#include "widgets/parts/rows_view.h"

#include <QDialog>

namespace statelens {

struct PickerEntry {
    std::string title;
    std::string kind; ///< stands beside the title
    std::function<void()> act;
};

/// A list that narrows as the user types. Enter does what the chosen entry stands for. It deletes itself on closing.
class Picker : public QDialog {
    Q_OBJECT

public:
    Picker(QWidget* parent, const QString& title, const QString& prompt);

    /// An entry is shown while it holds every word that has been typed.
    void setEntries(std::vector<PickerEntry> entries);
    /// What a search for the present words has found. It follows the entries, until the words change.
    void setFound(std::vector<PickerEntry> found);

signals:
    void wordsChanged(const QString& words);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void narrow();
    void act(int row);

    QLineEdit* words_;
    RowsView* list_;
    std::vector<PickerEntry> entries_;
    std::vector<PickerEntry> found_;
    std::vector<PickerEntry> shown_;
};

} // namespace statelens
