#include "widgets/parts/banner.h"

#include "widgets/parts/controls.h"

#include <QPainter>

namespace statelens {

Banner::Banner() : text_(makeLabel({}, "problems")) {
    setObjectName("banner");

    QPushButton* dismiss = makeButton("Dismiss", "dismiss");
    QHBoxLayout* row = rowOf({text_, dismiss});
    row->setStretch(0, 1);
    setLayout(row);
    connect(dismiss, &QPushButton::clicked, this, [this] {
        messages_.clear();
        hide();
    });
    hide();
}

void Banner::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), colours::faint(colours::wrong));
    painter.fillRect(0, height() - 1, width(), 1, colours::wrong);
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
