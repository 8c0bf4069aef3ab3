#include "widgets/dialogs/dialog_frame.h"
#include "widgets/dialogs/dialogs.h"

#include "widgets/session/preferences.h"
#include <QGridLayout>
#include <QListWidget>

namespace statelens {
namespace {

QTreeWidget* tableOf(const TablePreview& preview) {
    QStringList header;
    std::ranges::transform(preview.header, std::back_inserter(header), qs);
    QTreeWidget* table = makeTable(header, static_cast<int>(header.size()) - 1, "tablePreview");
    for (const auto& row : preview.rows) {
        QStringList cells;
        std::ranges::transform(row, std::back_inserter(cells),
                               [](const std::string& cell) { return qs(cell).simplified().left(60); });
        new QTreeWidgetItem(table, cells);
    }
    return table;
}

/// Asks for a file's format, its encoding, and the roles of its columns or keys.
class ReadingDialog : public DialogFrame {
public:
    ReadingDialog(QWidget* parent, const ReadingQuestion& question)
        : DialogFrame(parent, "How to read the file", "Import"), tried_(question.options), format_(makeCombo("readAs")),
          encoding_(makeCombo("encoding")), fault_(makeLabel({}, "mappingProblem")) {
        std::vector<Choice> formats = choicesOf(formatNames());
        formats.insert(formats.begin(), {"", "(by its content)"});
        setChoices(format_, formats, tried_.format);
        encoding_->addItems({"UTF-8", "windows-1252", "utf-16", "windows-1251", "macintosh", "shift_jis", "gb18030"});
        encoding_->setEditable(true);
        encoding_->setCurrentText(tried_.encoding.empty() ? "UTF-8" : qs(tried_.encoding));

        constexpr int longestReason = 600;
        QString reason = question.reason.empty() ? question.path : qs(question.reason).left(longestReason);
        if (question.preview && !question.preview->guesses.empty()) {
            reason = "Some columns below are guessed from their names. Check them, and import. The next file with this "
                     "header is read the same way.";
        }
        content->addWidget(makeHint(reason, "readingReason"));
        content->addLayout(rowOf({makeLabel("Format"), format_, makeLabel("Encoding"), encoding_, nullptr}));
        if (question.preview) {
            addMapping(*question.preview);
        }
        content->addWidget(fault_);
        connect(format_, &QComboBox::currentIndexChanged, this, [this] { check(); });
        check();
        resize(860, question.preview ? 560 : 0);
    }

    ReadOptions options() const {
        ReadOptions chosen = tried_;
        chosen.format = chosenId(format_);
        const QString encoding = encoding_->currentText().trimmed();
        chosen.encoding = encoding == "UTF-8" ? "" : encoding.toStdString();
        for (const auto& [role, box] : roles_) {
            chosen.columns[role] = chosenId(box);
        }
        if (stateColumns_ != nullptr) {
            std::vector<std::string> names;
            for (int row = 0; row < stateColumns_->count(); ++row) {
                if (stateColumns_->item(row)->checkState() == Qt::Checked) {
                    names.push_back(stateColumns_->item(row)->text().toStdString());
                }
            }
            chosen.columns[statesRole] = join(names, "+");
        }
        return chosen;
    }

private:
    void addMapping(const TablePreview& preview) {
        std::vector<Choice> choices = choicesOf(preview.header);
        std::erase_if(choices, [](const Choice& choice) { return choice.id.empty(); });
        const auto nameFor = [&](const std::string& role) {
            const auto& names = preview.guesses.contains(role) ? preview.guesses : preview.columns;
            return names.contains(role) ? names.at(role) : "";
        };
        stateColumns_ = titled(new QListWidget, "Columns that hold states");
        stateColumns_->setObjectName("stateColumns");
        stateColumns_->setFlow(QListView::LeftToRight);
        stateColumns_->setWrapping(true);
        stateColumns_->setMaximumHeight(4 * fontMetrics().height());
        for (const Choice& choice : choices) {
            const bool isState = contains('+' + nameFor(statesRole) + '+', '+' + choice.id + '+');
            (new QListWidgetItem(qs(choice.id), stateColumns_))->setCheckState(isState ? Qt::Checked : Qt::Unchecked);
        }
        connect(stateColumns_, &QListWidget::itemChanged, this, [this] { check(); });

        choices.insert(choices.begin(), {"", "(none)"});
        auto* grid = new QGridLayout;
        for (const std::string& role : columnRoles()) {
            const int place = static_cast<int>(roles_.size());
            QComboBox* box = roles_[role] = titled(makeCombo(qs(role) + "Column"), "The column for " + qs(role));
            setChoices(box, choices, nameFor(role));
            grid->addWidget(makeLabel(qs(role)), place / 3, place % 3 * 2, Qt::AlignRight);
            grid->addWidget(box, place / 3, place % 3 * 2 + 1);
            connect(box, &QComboBox::currentIndexChanged, this, [this] { check(); });
        }
        const int lastRow = grid->rowCount();
        grid->addWidget(makeLabel(qs(statesRole)), lastRow, 0, Qt::AlignRight);
        grid->addWidget(stateColumns_, lastRow, 1, 1, 5);
        content->addWidget(makeHint("Say which column or key plays each part. A row is a step, or one fact of a step. "
                                    "Without a transcript column, all rows make one transcript. Tick the states "
                                    "where each entity has a column of its own, or a key holds them."));
        content->addLayout(grid);
        content->addWidget(tableOf(preview), 1);
    }

    /// Empty if the mapping can be read, or the format needs none.
    QString mappingFault() const {
        const ReadOptions chosen = options();
        if (roles_.empty() || !(chosen.format.empty() || chosen.format == "table" || chosen.format == "records")) {
            return "";
        }
        const auto has = [&](const std::string& role) { return !chosen.columns.at(role).empty(); };
        if (!has("text")) {
            return "Choose the column that holds each step's text.";
        }
        const bool hasPart = has("attribute") || has("value") || (has("entity") && !has(statesRole));
        return hasPart && !(has("entity") && has("attribute") && has("value"))
                   ? "A fact needs an entity, an attribute and a value."
                   : "";
    }

    void check() {
        fault_->setText(mappingFault());
        actionButton->setEnabled(fault_->text().isEmpty());
    }

    ReadOptions tried_;
    QComboBox* format_;
    QComboBox* encoding_;
    QLabel* fault_;
    std::map<std::string, QComboBox*> roles_;
    QListWidget* stateColumns_ = nullptr;
};

} // namespace

void showReadingChoices(QWidget* parent, Session& session, const ReadingQuestion& question) {
    auto* dialog = new ReadingDialog(parent, question);
    // Whoever has seen the doubts, or the columns, is not asked about them again.
    const bool asksIfDoubtful = !question.isDoubt && !question.preview;
    QObject::connect(dialog, &QDialog::accepted, &session, [&session, dialog, question, asksIfDoubtful] {
        if (question.preview) {
            preferences::noteColumnMapping(question.preview->header, dialog->options().columns);
        }
        session.importer().importPath(question.path, dialog->options(), asksIfDoubtful);
    });
    dialog->open();
}

} // namespace statelens
