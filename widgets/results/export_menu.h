#pragma once

#include "widgets/session/session.h"

#include <QMenu>

namespace statelens {

/// The ways to take the selected study out of StateLens.
class ExportMenu : public QMenu {
public:
    ExportMenu(Session& session, QWidget* parent);

private:
    void offerTable(const QString& title, const std::string& format, const QString& ending);
    void exportAll();

    Session& session_;
    Requests writing_{Requests::AtEnd::FinishesWaiting};
};

} // namespace statelens
