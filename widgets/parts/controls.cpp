#include "widgets/parts/controls.h"
#include "widgets/parts/copying.h"

#include <QFileDialog>
#include <QHeaderView>
#include <QMessageBox>
#include <QStyle>
#include <QTabBar>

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

void setLook(QWidget* widget, const char* look) {
    widget->setProperty("look", look);
    // A style sheet notices another property only when it is applied again.
    if (widget->testAttribute(Qt::WA_WState_Polished)) {
        widget->style()->unpolish(widget);
        widget->style()->polish(widget);
    }
}

QLabel* makeHeading(const QString& text, TypeSize size) {
    QLabel* label = makeLabel(text);
    label->setFont(design::font(size));
    return label;
}

QLabel* makeHint(const QString& text, const QString& name) {
    QLabel* label = makeLabel(text, name);
    label->setWordWrap(true);
    setLook(label, "hint");
    return label;
}

QLabel* makeProblemLabel(const QString& name) {
    QLabel* label = makeLabel({}, name);
    setLook(label, "problem");
    return label;
}

QPushButton* makeButton(const QString& text, const QString& name, const QKeySequence& keys) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    if (!keys.isEmpty()) {
        button->setShortcut(keys);
        button->setToolTip(keys.toString(QKeySequence::NativeText));
    }
    return button;
}

QPushButton* makePrimaryButton(const QString& text, const QString& name, const QKeySequence& keys) {
    QPushButton* button = makeButton(text, name, keys);
    setLook(button, "primary");
    return button;
}

QPushButton* makeLinkButton(const QString& text, const QString& name, const QKeySequence& keys) {
    QPushButton* button = makeButton(text, name, keys);
    setLook(button, "link");
    button->setCursor(Qt::PointingHandCursor);
    return button;
}

QPushButton* makeIconButton(const QString& icon, const QString& title, const QString& name, const QKeySequence& keys) {
    QPushButton* button = titled(makeLinkButton({}, name, keys), title);
    button->setIcon(design::icon(icon));
    button->setToolTip(plainTip(keys.isEmpty() ? title : title + " (" + keys.toString(QKeySequence::NativeText) + ")"));
    return button;
}

QLineEdit* makeField(const QString& name, const QString& placeholder) {
    auto* field = titled(new QLineEdit, placeholder);
    field->setObjectName(name);
    field->setPlaceholderText(placeholder);
    return field;
}

QCheckBox* makeCheckBox(const QString& text, const QString& name) {
    auto* box = new QCheckBox(text);
    box->setObjectName(name);
    return box;
}

QFrame* makeCard(QWidget* heading, QWidget* content, QWidget* corner) {
    auto* card = new QFrame;
    setLook(card, "card");
    auto* column = new QVBoxLayout(card);
    column->setSpacing(design::space(Space::Small));
    if (heading != nullptr) {
        // A long heading must not make the window wider.
        heading->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        QHBoxLayout* top = corner != nullptr ? rowOf({heading, corner}) : rowOf({heading});
        top->setStretch(0, 1);
        column->addLayout(top);
    }
    column->addWidget(content, 1);
    return card;
}

QWidget* makeEmptyState(const QString& heading, const QString& explanation, QLayout* actions) {
    auto* widget = new QWidget;
    auto* column = new QVBoxLayout(widget);
    column->addStretch(2);
    for (QLabel* label : {makeHeading(heading, TypeSize::Figure), makeHint(explanation)}) {
        label->setAlignment(Qt::AlignCenter);
        column->addWidget(label);
    }
    column->addSpacing(design::space(Space::Large));
    column->addLayout(actions);
    column->addStretch(3);
    return widget;
}

QScrollArea* makeScrollArea(QWidget* content) {
    auto* area = new QScrollArea;
    area->setWidget(content);
    area->setWidgetResizable(true);
    area->setFocusPolicy(Qt::NoFocus);
    return area;
}

QSpinBox* makeSpinBox(const QString& name, int least, int most, int value) {
    auto* box = new QSpinBox;
    box->setObjectName(name);
    box->setRange(least, most);
    box->setValue(value);
    return box;
}

QPlainTextEdit* makeCodeView(const QString& name) {
    auto* view = new QPlainTextEdit;
    view->setObjectName(name);
    view->setReadOnly(true);
    view->setTabChangesFocus(true);
    view->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    view->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    return view;
}

QSplitter* makeSplitter(const QString& name, Qt::Orientation orientation,
                        std::initializer_list<std::pair<QWidget*, int>> parts) {
    auto* splitter = new QSplitter(orientation);
    splitter->setObjectName(name);
    splitter->setChildrenCollapsible(false);
    QList<int> sizes;
    for (const auto& [widget, share] : parts) {
        splitter->addWidget(widget);
        sizes.append(1000 * share);
    }
    splitter->setSizes(sizes);
    return splitter;
}

QTabWidget* makeTabs(const QString& name, std::initializer_list<std::pair<QWidget*, const char*>> tabs) {
    auto* widget = new QTabWidget;
    widget->setObjectName(name);
    widget->setDocumentMode(true);
    widget->tabBar()->setExpanding(false);
    for (const auto& [page, title] : tabs) {
        widget->addTab(page, title);
    }
    return widget;
}

QWidget* columnOf(std::initializer_list<std::variant<QWidget*, QLayout*>> parts, int stretched) {
    auto* widget = new QWidget;
    auto* column = new QVBoxLayout(widget);
    column->setContentsMargins(0, 0, 0, 0);
    for (const auto& part : parts) {
        if (std::holds_alternative<QWidget*>(part)) {
            column->addWidget(std::get<QWidget*>(part));
        } else {
            column->addLayout(std::get<QLayout*>(part));
        }
    }
    column->setStretch(stretched, 1);
    return widget;
}

void askWhereToSave(QWidget* parent, const QString& suggestion, const QString& filter,
                    std::function<void(const std::string&)> save) {
    auto* dialog = new QFileDialog(parent, "Save as", {}, filter);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(suggestion.section('.', -1));
    dialog->selectFile(suggestion);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent,
                     [save = std::move(save)](const QString& file) { save(file.toStdString()); });
    dialog->open();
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
    table->setAccessibleName(headers.join(", "));
    table->setRootIsDecorated(false);
    table->setUniformRowHeights(true);
    table->header()->setStretchLastSection(false);
    table->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    table->header()->setSectionResizeMode(stretched, QHeaderView::Stretch);
    makeCopyable(table);
    return table;
}

QHBoxLayout* rowOf(std::initializer_list<QWidget*> widgets) {
    auto* row = new QHBoxLayout;
    const QLabel* label = nullptr;
    for (QWidget* widget : widgets) {
        if (widget == nullptr) {
            row->addStretch();
        } else {
            row->addWidget(widget);
        }
        const bool isField = qobject_cast<QComboBox*>(widget) != nullptr ||
                             qobject_cast<QAbstractSpinBox*>(widget) != nullptr ||
                             qobject_cast<QLineEdit*>(widget) != nullptr;
        if (label != nullptr && isField && widget->accessibleName().isEmpty()) {
            widget->setAccessibleName(label->text());
        }
        label = qobject_cast<QLabel*>(widget);
    }
    return row;
}

void addRows(QFormLayout& form, std::initializer_list<std::pair<const char*, QWidget*>> rows) {
    for (const auto& [label, field] : rows) {
        form.addRow(label, titled(field, label));
    }
}

QString plainTip(const QString& text) {
    constexpr int longest = 2000;
    return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.left(longest).toHtmlEscaped() + "</p>";
}

bool confirm(QWidget* parent, const QString& question, const QString& action) {
    QMessageBox box(QMessageBox::Question, "StateLens", question, QMessageBox::Cancel, parent);
    box.setTextFormat(Qt::PlainText);
    const QAbstractButton* yes = box.addButton(action, QMessageBox::DestructiveRole);
    box.setDefaultButton(QMessageBox::Cancel);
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
            box->setItemData(box->count() - 1,
                             plainTip(qs(choice.explanation.empty() ? choice.label : choice.explanation)),
                             Qt::ToolTipRole);
        }
    }
    setCurrentChoice(box, currentId);
}

void setCurrentChoice(QComboBox* box, const std::string& id) {
    const QSignalBlocker quiet(box);
    if (const int wanted = std::max(0, box->findData(qs(id))); wanted != box->currentIndex()) {
        box->setCurrentIndex(wanted);
    }
}

std::string chosenId(const QComboBox* box) {
    return box->currentData().toString().toStdString();
}

} // namespace statelens
