#include "widgets/pages/transcripts_page.h"

#include "widgets/dialogs/dialogs.h"
#include "widgets/parts/context_view.h"
#include "widgets/parts/open_dialog.h"
#include "widgets/states/state_picture.h"
#include "widgets/transcripts/audit_panel.h"
#include "widgets/transcripts/model_input_panel.h"

namespace statelens {

TranscriptsPage::TranscriptsPage(Session& session)
    : session_(session), summary_(makeLabel({}, "corpusSummary")), layers_(makeCombo("layers")),
      split_(makeButton("Split…", "splitCorpus")), remove_(makeButton("Remove", "removeCorpus")),
      grid_(new StateGrid(session, "transcriptGrid")) {
    QPushButton* open = makeButton("Open…", "openMore");
    QPushButton* prompt = makePrimaryButton("Prompt a model…", "promptModel");
    layers_->setMinimumContentsLength(8);
    QHBoxLayout* top = rowOf({summary_, makeLabel("Layer"), layers_, open, split_, remove_, prompt});
    top->setStretch(0, 1);
    QWidget* pictures = new StatePicture(session, grid_->states(), "transcriptRooms");
    QSplitter* below = makeSplitter(
        "transcriptPictures", Qt::Horizontal,
        {{makeCard(makeHeading("The text so far"), new ContextView(session, "stepText")), 1}, {pictures, 1}});
    QSplitter* steps = makeSplitter(
        "transcriptSteps", Qt::Vertical,
        {{columnOf({grid_, makeHint("Each cell is the state after its step. Δ marks a change.")}, 0), 3}, {below, 2}});
    auto* audit = new AuditPanel(session);
    QTabWidget* tabs = makeTabs(
        "transcriptTabs", {{steps, "Steps"}, {audit, "Audit"}, {new ModelInputPanel(session, layers_), "Model input"}});
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(top);
    layout->addWidget(tabs, 1);

    connect(audit, &AuditPanel::caseOpened, tabs, [tabs] { tabs->setCurrentIndex(0); });
    connect(split_, &QPushButton::clicked, this, [this] { showSplitting(this, session_); });
    connect(open, &QPushButton::clicked, this, [this] { askForTranscripts(this, session_); });
    connect(prompt, &QPushButton::clicked, &session.launcher(), &Launcher::offerPrompting);
    connect(remove_, &QPushButton::clicked, this, &TranscriptsPage::removeCorpus);
    connect(layers_, &QComboBox::currentIndexChanged, this, &TranscriptsPage::showTranscript);
    connect(&session.selection(), &SelectionModel::corpusChanged, this, &TranscriptsPage::showCorpus);
    connect(&session.selection(), &SelectionModel::changed, this, &TranscriptsPage::showTranscript);
    showCorpus();
}

void TranscriptsPage::showCorpus() {
    counting_.cancel();
    const CorpusEntry* entry = session_.catalogue().corpus(session_.selection().corpusId());
    remove_->setEnabled(entry != nullptr && !entry->fingerprint.empty());
    split_->setEnabled(session_.selection().corpus() != nullptr);
    summary_->setText(entry == nullptr ? "Open transcripts, or drop them here." : "");
    if (entry == nullptr || !session_.selection().corpus()) {
        return;
    }
    counting_.ask(
        [corpus = session_.selection().corpus(), entry = *entry](const Task&) {
            return std::tuple(stepCount(*corpus), layersOf(*corpus), resolveLayer(*corpus, automaticLayer),
                              entry.hasSourceChanged());
        },
        [this, entry = *entry](const auto& found) {
            const auto& [steps, layers, mainLayer, hasSourceChanged] = found;
            std::string text = concat(session_.selection().corpus()->transcripts.size(), " transcripts, ", steps,
                                      " steps · format: ", entry.format);
            for (std::size_t index = 0; index < std::min<std::size_t>(entry.warnings.size(), 2); ++index) {
                text += "\nWarning: " + describe(entry.warnings[index]);
            }
            summary_->setText(qs(hasSourceChanged
                                     ? concat(text, "\n", entry.source.string(),
                                              " has changed since this copy was made. Open it again for a new copy.")
                                     : text));
            setChoices(layers_, choicesOf(layers), mainLayer);
            showTranscript();
        });
}

void TranscriptsPage::showTranscript() {
    if (std::pair wanted(session_.selection().transcript(), chosenId(layers_)); wanted != shown_) {
        shown_ = std::move(wanted);
        grid_->showTranscript(shown_.second);
    }
}

void TranscriptsPage::removeCorpus() {
    const CorpusEntry* entry = session_.catalogue().corpus(session_.selection().corpusId());
    const std::string id = entry->id;
    if (confirm(this, "Remove the workspace's copy of " + qs(entry->name) + "? Its source file stays.", "Remove")) {
        session_.importer().removeCorpus(id);
    }
}

} // namespace statelens
