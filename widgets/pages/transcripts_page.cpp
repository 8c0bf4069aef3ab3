#include "widgets/pages/transcripts_page.h"

#include "widgets/parts/open_dialog.h"
#include "widgets/states/bench_view.h"

namespace statelens {

TranscriptsPage::TranscriptsPage(Session& session)
    : session_(session), summary_(makeLabel({}, "corpusSummary")), layers_(makeCombo("layers")),
      remove_(makeButton("Remove", "removeCorpus")), grid_(new StateGrid(session, "transcriptGrid")),
      stepText_(makeLabel({}, "stepText")) {
    QPushButton* open = makeButton("Open…", "openMore");
    QHBoxLayout* top = rowOf({summary_, makeLabel("Layer"), layers_, open, remove_});
    top->setStretch(0, 1);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(top);
    layout->addWidget(grid_, 1);
    layout->addWidget(makeHint("Each cell is the state after its step. Amber marks a change."));
    layout->addWidget(stepText_);
    auto* bench = new BenchView(session, grid_->states());
    bench->setMaximumHeight(190);
    layout->addWidget(bench);

    connect(open, &QPushButton::clicked, this, [this] { askForTranscripts(this, session_); });
    connect(remove_, &QPushButton::clicked, this, &TranscriptsPage::removeCorpus);
    connect(layers_, &QComboBox::currentIndexChanged, this, &TranscriptsPage::showTranscript);
    connect(&session, &Session::corpusChanged, this, &TranscriptsPage::showCorpus);
    connect(&session, &Session::selectionChanged, this, &TranscriptsPage::showTranscript);
    showCorpus();
}

void TranscriptsPage::showCorpus() {
    counting_.cancel();
    const CorpusEntry* entry = session_.catalogue().corpus(session_.selection().corpus);
    remove_->setEnabled(entry != nullptr && !entry->fingerprint.empty());
    summary_->setText(entry == nullptr ? "Open transcripts, or drop them here." : "");
    if (entry == nullptr || !session_.corpus()) {
        return;
    }
    counting_.ask(
        [corpus = session_.corpus()](const Task&) { return std::pair(stepCount(*corpus), layersOf(*corpus)); },
        [this, entry = *entry](const std::pair<std::size_t, std::vector<std::string>>& found) {
            std::string text = concat(session_.corpus()->transcripts.size(), " transcripts, ", found.first,
                                      " steps · format: ", entry.format);
            for (std::size_t index = 0; index < std::min<std::size_t>(entry.warnings.size(), 3); ++index) {
                text += "\nWarning: " + entry.warnings[index];
            }
            summary_->setText(qs(text));
            std::vector<Choice> choices;
            for (const std::string& layer : found.second) {
                choices.push_back({layer, layer});
            }
            setChoices(layers_, choices, goldLayer);
            showTranscript();
        });
}

void TranscriptsPage::showTranscript() {
    const Transcript* transcript = session_.transcript();
    if (std::pair wanted(transcript, chosenId(layers_)); wanted != shown_) {
        shown_ = std::move(wanted);
        grid_->showTranscript(shown_.second);
    }
    constexpr int longestText = 1200;
    stepText_->setText(transcript != nullptr && session_.selection().step < transcript->steps.size()
                           ? qs(transcript->steps[session_.selection().step].text).left(longestText)
                           : QString());
}

void TranscriptsPage::removeCorpus() {
    const CorpusEntry* entry = session_.catalogue().corpus(session_.selection().corpus);
    const std::string id = entry->id;
    if (confirm(this, "Remove the workspace's copy of " + qs(entry->name) + "? Its source file stays.", "Remove")) {
        session_.removeCorpus(id);
    }
}

} // namespace statelens
