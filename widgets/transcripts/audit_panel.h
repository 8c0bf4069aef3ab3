#pragma once

#include "evaluation/audit.h"
#include "widgets/parts/controls.h"
#include "widgets/session/session.h"

#include <QCheckBox>

namespace statelens {

/// What is odd about the selected corpus. A case opens its step.
class AuditPanel : public QWidget {
    Q_OBJECT

public:
    explicit AuditPanel(Session& session);

signals:
    void caseOpened();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();
    void display(const Audit& audit);

    Session& session_;
    QComboBox* models_;
    QCheckBox* whole_;
    QLabel* status_;
    QTreeWidget* report_;
    std::tuple<std::weak_ptr<const Corpus>, std::string, bool> shown_;
    Requests auditing_;
};

} // namespace statelens
