#pragma once

#include "widgets/session/session.h"

#include <QTextBrowser>

namespace statelens {

/// The text up to a step, with entities' mentions as links and the selected entity's highlighted.
class ContextView : public QTextBrowser {
public:
    ContextView(Session& session, const QString& name);

    /// Shows this transcript to its end, in place of the selected one. Null goes back to that.
    void substitute(std::shared_ptr<const Transcript> transcript);

    QSize sizeHint() const override { return {400, 110}; }

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();
    void addStep(QTextCursor& cursor, const Transcript& transcript, std::size_t step, bool isLast);

    Session& session_;
    std::shared_ptr<const Transcript> substitute_;
    std::tuple<std::shared_ptr<const Transcript>, std::size_t, std::string> shown_;
    std::vector<std::string> entities_;
};

} // namespace statelens
