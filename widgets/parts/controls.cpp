#include "widgets/parts/controls.h"

#include <QHeaderView>
#include <QMessageBox>

#include <array>

namespace statelens {

QLabel* makeLabel(const QString& text, const QString& name) {
    auto* label = new QLabel;
    label->setObjectName(name);
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setWordWrap(!name.isEmpty());
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    return label;
}

QLabel* makeHeading(const QString& text, double scale) {
    QLabel* label = makeLabel(text);
    QFont font = label->font();
    font.setBold(true);
    font.setPointSizeF(font.pointSizeF() * scale);
    label->setFont(font);
    return label;
}

QLabel* makeHint(const QString& text, const QString& name) {
    QLabel* label = makeLabel(text, name);
    label->setWordWrap(true);
    QPalette palette = label->palette();
    palette.setColor(QPalette::WindowText, colours::faint(palette.color(QPalette::WindowText), 165));
    label->setPalette(palette);
    return label;
}

QPushButton* makeButton(const QString& text, const QString& name) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    return button;
}

QComboBox* makeCombo(const QString& name) {
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(16);
    box->setMaxVisibleItems(24);
    return box;
}

QTreeWidget* makeTable(const QStringList& headers, int stretched, const QString& name) {
    auto* table = new QTreeWidget;
    table->setObjectName(name);
    table->setHeaderLabels(headers);
    table->setRootIsDecorated(false);
    table->setUniformRowHeights(true);
    table->header()->setStretchLastSection(false);
    table->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    table->header()->setSectionResizeMode(stretched, QHeaderView::Stretch);
    return table;
}

QHBoxLayout* rowOf(std::initializer_list<QWidget*> widgets) {
    auto* row = new QHBoxLayout;
    for (QWidget* widget : widgets) {
        if (widget == nullptr) {
            row->addStretch();
        } else {
            row->addWidget(widget);
        }
    }
    return row;
}

QString plainTip(const QString& text) {
    constexpr int longest = 2000;
    return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.left(longest).toHtmlEscaped() + "</p>";
}

bool confirm(QWidget* parent, const QString& question, const QString& action) {
    QMessageBox box(QMessageBox::Question, "StateLens", question, QMessageBox::Cancel, parent);
    box.setTextFormat(Qt::PlainText);
    const QAbstractButton* yes = box.addButton(action, QMessageBox::DestructiveRole);
    box.exec();
    return box.clickedButton() == yes;
}

std::vector<Choice> choicesOf(const std::vector<std::string>& names) {
    std::vector<Choice> choices;
    std::ranges::transform(names, std::back_inserter(choices), [](const auto& name) { return Choice{name, name}; });
    return choices;
}

void setChoices(QComboBox* box, const std::vector<Choice>& choices, const std::string& currentId) {
    const QSignalBlocker quiet(box);
    bool isSame = box->count() == std::ssize(choices);
    for (int index = 0; isSame && index < box->count(); ++index) {
        isSame = box->itemData(index) == qs(choices[index].id) && box->itemText(index) == qs(choices[index].label);
    }
    if (!isSame) {
        box->clear();
        for (const Choice& choice : choices) {
            box->addItem(qs(choice.label), qs(choice.id));
        }
    }
    if (const int wanted = std::max(0, box->findData(qs(currentId))); wanted != box->currentIndex()) {
        box->setCurrentIndex(wanted);
    }
}

std::string chosenId(const QComboBox* box) {
    return box->currentData().toString().toStdString();
}

QColor colours::faint(QColor colour, int alpha) {
    colour.setAlpha(alpha);
    return colour;
}

QColor colours::ofSeries(std::size_t index) {
    constexpr std::array<QRgb, 7> palette{0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x666666};
    return {palette.at(index % palette.size())};
}

} // namespace statelens
