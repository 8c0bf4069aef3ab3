#pragma once

#include "widgets/parts/panel.h"

#include <QListWidget>

namespace statelens {

/// The runs that stand side by side, as A, B and so on in the order in which they were added, and the way to add one.
class RunChips : public Panel {
public:
    explicit RunChips(Session& session);

private:
    void refresh() override;
    void resizeEvent(QResizeEvent* event) override;
    QWidget* makeChip(const ShownRun& shown, bool isAlone);
    void shortenNames();
    void offerRuns();
    void setShown(const std::string& id, bool isShown);

    QHBoxLayout* chips_;
    QPushButton* add_;
    std::vector<std::pair<std::string, std::string>> shown_; ///< each run's id and name
    std::vector<std::pair<QLabel*, QString>> names_;         ///< with their whole text
};

} // namespace statelens
