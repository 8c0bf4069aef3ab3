#pragma once

#include "widgets/inside/finding_card.h"
#include "widgets/inside/inside_subject.h"
#include "widgets/parts/rows_view.h"
#include "widgets/session/session.h"

#include <QProgressBar>

namespace statelens {

/// One tool of Inside: its controls, Start and Stop, and what it has found. A finding that the run has kept is shown at
/// once, a quick one is computed without asking, and a slow one waits for Start.
class ToolPanel : public QWidget {
    Q_OBJECT

public:
    void point(const InsideSubject& subject);
    /// Whatever the controls say.
    void openKept(const std::string& key);

signals:
    void findingKept();

protected:
    ToolPanel(Session& session, const QString& name, const QString& action);

    /// For the constructor of a tool. `beside` stands at the right of the map or under it, and may be null.
    void layOut(std::initializer_list<QWidget*> controls, QWidget* beside, Qt::Orientation orientation = Qt::Vertical);
    /// To be called when a control has changed.
    void ask();

    /// Its cell is the subject's, if it has one.
    virtual Inquiry inquiry() const = 0;
    /// What Start would do, in a sentence or two. It is empty if the inquiry is quick.
    virtual QString offer() const = 0;
    virtual void subjectChanged() {}

    const InsideSubject& subject() const { return subject_.value(); }
    bool hasSubject() const { return subject_.has_value(); }
    RowsView* details() const { return details_; }

    Session& session_;

private:
    void start();
    void display(const Finding& finding);
    void setBusy(bool isBusy);

    std::optional<InsideSubject> subject_;
    FindingCard* card_;
    RowsView* details_;
    QPushButton* start_;
    QPushButton* stop_;
    QProgressBar* progress_;
    QLabel* status_;
    Requests work_;
};

} // namespace statelens
