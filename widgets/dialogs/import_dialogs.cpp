#include "widgets/dialogs/dialog_frame.h"
#include "widgets/dialogs/dialogs.h"

#include <QFormLayout>
#include <QPlainTextEdit>
#include <QSpinBox>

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

/// Empty if the mapping can be read.
QString faultOf(const std::map<std::string, std::string>& columns) {
    const auto has = [&](const char* role) { return columns.at(role).empty() ? 0 : 1; };
    if (has("text") == 0) {
        return "Choose the column that holds each step's text.";
    }
    return (has("entity") + has("attribute") + has("value")) % 3 == 0
               ? ""
               : "A fact needs an entity, an attribute and a value.";
}

} // namespace

void showColumnMapping(QWidget* parent, Session& session, const QString& path, const TablePreview& preview) {
    auto* dialog = new DialogFrame(parent, "Columns of the table", "Import");
    std::vector<Choice> choices = choicesOf(preview.header);
    std::erase_if(choices, [](const Choice& choice) { return choice.id.empty(); });
    choices.insert(choices.begin(), {"", "(none)"});
    auto* grid = new QGridLayout;
    QLabel* fault = makeLabel({}, "mappingProblem");
    const auto options = std::make_shared<ReadOptions>();
    const auto check = [=] {
        fault->setText(faultOf(options->columns));
        dialog->actionButton->setEnabled(fault->text().isEmpty());
    };
    for (const std::string& role : columnRoles()) {
        QComboBox* box = makeCombo(qs(role) + "Column");
        setChoices(box, choices, preview.columns.contains(role) ? preview.columns.at(role) : "");
        const int place = static_cast<int>(options->columns.size());
        options->columns[role] = chosenId(box);
        grid->addWidget(makeLabel(qs(role)), place / 3, place % 3 * 2, Qt::AlignRight);
        grid->addWidget(box, place / 3, place % 3 * 2 + 1);
        QObject::connect(box, &QComboBox::currentIndexChanged, dialog, [=] {
            options->columns[role] = chosenId(box);
            check();
        });
    }
    check();
    dialog->content->addWidget(makeHint("Say which column of " + path +
                                        " plays each part. A row is a step, or one fact of a step. "
                                        "Without a transcript column, all rows make one transcript."));
    dialog->content->addLayout(grid);
    dialog->content->addWidget(tableOf(preview), 1);
    dialog->content->addWidget(fault);
    QObject::connect(dialog, &QDialog::accepted, &session,
                     [&session, path, options] { session.importPath(path, *options); });
    dialog->resize(860, 520);
    dialog->open();
}

void showBadRecords(QWidget* parent, Session& session, const QString& path, const ReadOptions& options,
                    const std::vector<std::string>& problems) {
    auto* dialog = new DialogFrame(parent, "Records that cannot be read", "Skip them and import the rest");
    auto* list = new QPlainTextEdit(qs(join(problems, "\n")));
    list->setObjectName("badRecords");
    list->setReadOnly(true);
    dialog->content->addWidget(
        makeHint("Nothing has been imported. Mend the file and open it again, or leave these out."));
    dialog->content->addWidget(list, 1);
    QObject::connect(dialog, &QDialog::accepted, &session, [&session, path, options] {
        session.importPath(path, {options.columns, true});
    });
    dialog->resize(820, 380);
    dialog->open();
}

void showSplitting(QWidget* parent, Session& session) {
    auto* dialog = new DialogFrame(parent, "Split the corpus", "Make a split copy");
    auto* seed = new QSpinBox;
    seed->setRange(0, INT_MAX);
    dialog->content->addWidget(makeHint("The copy has 80% of the transcripts in train, 10% in dev and 10% in test. The "
                                        "transcripts of one game or story stay together."));
    dialog->content->addLayout(rowOf({makeLabel("Seed"), seed, nullptr}));
    QObject::connect(dialog, &QDialog::accepted, &session, [&session, seed] { session.splitCorpus(seed->value()); });
    dialog->open();
}

} // namespace statelens
