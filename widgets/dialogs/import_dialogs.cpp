#include "widgets/dialogs/dialog_frame.h"
#include "widgets/dialogs/dialogs.h"

#include <QPlainTextEdit>
#include <QSpinBox>

namespace statelens {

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
        ReadOptions skipping = options;
        skipping.skipBadRecords = true;
        session.importer().importPath(path, skipping, false);
    });
    QPushButton* otherwise = makeButton("Read it another way…", "readOtherwise");
    dialog->buttons->addButton(otherwise, QDialogButtonBox::RejectRole);
    QObject::connect(otherwise, &QPushButton::clicked, &session,
                     [&session, path] { session.importer().chooseReading(path); });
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
    QObject::connect(dialog, &QDialog::accepted, &session,
                     [&session, seed] { session.importer().splitCorpus(seed->value()); });
    dialog->open();
}

} // namespace statelens
