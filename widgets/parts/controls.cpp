#include "widgets/parts/controls.h"
#include "widgets/parts/copying.h"

#include <QFileDialog>
#include <QHeaderView>
#include <QMessageBox>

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
    label->setForegroundRole(QPalette::PlaceholderText);
    return label;
}

QLabel* makeProblemLabel(const QString& name) {
    QLabel* label = makeLabel({}, name);
    label->setStyleSheet("QLabel { font-weight: bold; color: " + colours::wrong.name() + "; }");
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
        std::holds_alternative<QWidget*>(part) ? column->addWidget(std::get<QWidget*>(part))
                                               : column->addLayout(std::get<QLayout*>(part));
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
