#include "widgets/states/prompt_view.h"

namespace statelens {

PromptView::PromptView(Session& session)
    : Panel(session), choices_(makeCombo("promptChoice")),
      text_(titled(makeCodeView("exactPrompt"), "The exact prompt")) {
    text_->setPlaceholderText("None of the shown runs is prompted.");
    setLayout(rowOf({columnOf({choices_, text_}, 1)}));
    layout()->setContentsMargins(0, 0, 0, 0);
    follow(choices_, &QComboBox::currentIndexChanged);
    connect(&asking_, &Requests::failed, text_, &QPlainTextEdit::setPlainText);
}

void PromptView::refresh() {
    const Subject before = std::exchange(subject_, session_.selection().subject());
    std::vector<const RunEntry*> prompted;
    std::vector<Choice> choices;
    for (const ShownRun& shown : subject_.runs) {
        if (methodNamed(shown.run.settings.method).kind == MethodKind::Prompted) {
            prompted.push_back(&shown.run);
            choices.push_back({"state:" + shown.run.id, shown.title() + ", for the state"});
            choices.push_back({"sentence:" + shown.run.id, shown.title() + ", for the next sentence"});
        }
    }
    setChoices(choices_, choices, chosenId(choices_));
    choices_->setVisible(!choices.empty());
    if (std::exchange(chosen_, chosenId(choices_)) == chosenId(choices_) && subject_ == before) {
        return;
    }
    asking_.cancel();
    text_->clear();
    if (prompted.empty()) {
        return;
    }
    const auto index = static_cast<std::size_t>(choices_->currentIndex());
    text_->setPlainText("Making the prompt…");
    asking_.ask([models = session_.models(), run = *prompted.at(index / 2), subject = subject_](
                    const Task& task) { return models->prompts(run, *subject.transcript, subject.step, task); },
                [this, index](const std::vector<ShownPrompt>& prompts) {
                    const ShownPrompt& prompt = prompts.at(index % 2);
                    text_->setPlainText(qs(prompt.text));
                    text_->setToolTip(plainTip(qs(describe(prompt))));
                    // Its end is what changes from step to step.
                    text_->moveCursor(QTextCursor::End);
                });
}

} // namespace statelens
