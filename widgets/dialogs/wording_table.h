#pragma once

#include "support/json.h"

#include <QTableWidget>

namespace statelens {

/// A wording.json as a table, with a row for each action, predicate and object.
class WordingTable : public QTableWidget {
    Q_OBJECT

public:
    WordingTable();

    /// It must have every entry, as completeWording() gives it.
    void setWording(Json wording);
    std::string wordingText() const { return wording_.dump(2) + "\n"; }

signals:
    void edited();

private:
    void take(const QTableWidgetItem* item);

    Json wording_;
    std::vector<std::pair<std::string, std::string>> entries_; ///< each row's part and name
};

} // namespace statelens
