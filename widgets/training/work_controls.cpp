#include "widgets/training/work_controls.h"

#include "widgets/parts/controls.h"

namespace statelens {

void resumeWork(Session& session, const std::string& id, const Elsewhere& elsewhere, QWidget* parent) {
    const std::string question =
        concat("This was started ", elsewhere.place,
               " from another machine or account. Connect there as yourself, and send it the data?");
    if (!elsewhere.isOfAnotherAccount || confirm(parent, qs(question), "Connect")) {
        session.launcher().startWork(id);
    }
}

QString describeElsewhere(const Elsewhere& elsewhere, const std::string& progress) {
    if (!elsewhere.doubt.empty()) {
        return qs(concat(elsewhere.doubt, elsewhere.doubt.ends_with('.') ? "" : ".", " Last known: ", progress));
    }
    QString text = qs(concat(elsewhere.isActive ? "" : "not running ", elsewhere.place, ": ", progress));
    text.front() = text.front().toUpper();
    return text;
}

} // namespace statelens
