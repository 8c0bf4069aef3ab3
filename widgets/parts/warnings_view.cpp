#include "widgets/parts/warnings_view.h"

#include "widgets/parts/controls.h"
#include <span>

namespace statelens {

WarningsView::WarningsView(const QString& name, std::size_t mostShown) : mostShown_(mostShown) {
    setObjectName(name);
    setTextFormat(Qt::PlainText);
    setWordWrap(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    setLook(this, "note");
    hide();
}

void WarningsView::display(const Warnings& warnings) {
    std::vector<std::string> lines;
    for (const Warning& warning : std::span(warnings).first(std::min(mostShown_, warnings.size()))) {
        lines.push_back("⚠ " + describe(warning));
    }
    if (warnings.size() > mostShown_) {
        lines.push_back("⚠ Also: " + labelsOf({warnings.begin() + std::ssize(lines), warnings.end()}));
    }
    setText(qs(join(lines, "\n")));
    setToolTip(plainTip(qs(describe(warnings, "\n"))));
    setVisible(!warnings.empty());
}

} // namespace statelens
