#include "widgets/shell/banner.h"

#include "widgets/parts/controls.h"

namespace statelens {

Banner::Banner() : text_(makeLabel({}, "problems")) {
    setObjectName("banner");

    QPushButton* close = makeButton("Dismiss", "dismiss");
    QHBoxLayout* row = rowOf({text_, close});
    row->setStretch(0, 1);
    setLayout(row);
    setLook(this, "alert");
    connect(close, &QPushButton::clicked, this, &Banner::dismiss);
    hide();
}

void Banner::dismiss() {
    messages_.clear();
    hide();
}

void Banner::add(const QString& message) {
    constexpr int mostMessages = 4;
    constexpr int longestMessage = 600;
    const QString shown = message.left(longestMessage);
    messages_.removeAll(shown);
    messages_.append(shown);
    if (messages_.size() > mostMessages) {
        messages_.removeFirst();
    }
    text_->setText(messages_.join('\n'));
    show();
}

} // namespace statelens
