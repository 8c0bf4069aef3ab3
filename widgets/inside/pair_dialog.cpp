#include "widgets/inside/pair_dialog.h"

#include "widgets/dialogs/dialog_frame.h"

namespace statelens {
namespace {

QPlainTextEdit* makePairText(const QString& name, const std::string& text) {
    auto* editor = new QPlainTextEdit(qs(text));
    editor->setObjectName(name);
    editor->setTabChangesFocus(true);
    editor->setMinimumWidth(520);
    editor->setMaximumHeight(110);
    return editor;
}

} // namespace

void askForPair(QWidget* parent, const PairTexts& last, std::function<void(PairTexts)> take) {
    auto* dialog = new DialogFrame(parent, "A pair of your own", "Patch");
    QPlainTextEdit* clean = makePairText("cleanText", last.clean);
    QPlainTextEdit* corrupted = makePairText("corruptedText", last.corrupted);
    QLineEdit* answer = makeField("pairAnswer", "What follows the clean text");
    QLineEdit* foil = makeField("pairFoil", "What follows the corrupted text");
    answer->setText(qs(last.answer));
    foil->setText(qs(last.foil));
    auto* form = new QFormLayout;
    addRows(*form, {{"Clean text", clean}, {"Corrupted text", corrupted}, {"Answer", answer}, {"Foil", foil}});
    dialog->content->addLayout(form);
    dialog->content->addWidget(
        makeHint("The model reads these as they are, without a prompt. The two texts need as many "
                 "tokens. In most decoder-only models an answer begins with a space."));
    QObject::connect(dialog, &QDialog::accepted, parent, [=, take = std::move(take)] {
        take({clean->toPlainText().toStdString(), corrupted->toPlainText().toStdString(), answer->text().toStdString(),
              foil->text().toStdString()});
    });
    dialog->open();
}

} // namespace statelens
