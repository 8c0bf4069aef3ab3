#include "widgets/pages/empty_page.h"

#include "widgets/parts/open_dialog.h"

namespace statelens {

EmptyPage::EmptyPage(Session& session) : session_(session), heading_(makeHeading({}, 1.3)) {
    QPushButton* open = makeButton("Open transcripts…", "emptyOpen");
    QPushButton* generate = makeButton("Generate Alchemy", "emptyGenerate");
    QPushButton* train = makeButton("Train a model…", "emptyTrain");
    QPushButton* prompt = makeButton("Prompt a model…", "emptyPrompt");
    QPushButton* answers = makeButton("Import answers…", "emptyAnswers");
    QPushButton* tour = makeButton("Take the Quick tour", "emptyTour");
    forCorpus_ = columnOf({rowOf({nullptr, open, generate, nullptr})}, -1);
    forRun_ = columnOf({rowOf({nullptr, prompt, train, answers, tour, nullptr})}, -1);
    auto* layout = new QVBoxLayout(this);
    layout->addStretch(2);
    layout->addWidget(heading_, 0, Qt::AlignHCenter);
    layout->addSpacing(12);
    layout->addWidget(forCorpus_);
    layout->addWidget(forRun_);
    layout->addStretch(3);
    connect(open, &QPushButton::clicked, this, [this] { askForTranscripts(this, session_); });
    connect(generate, &QPushButton::clicked, &session, &Session::generateSample);
    connect(prompt, &QPushButton::clicked, &session, &Session::offerPrompting);
    connect(answers, &QPushButton::clicked, this, [this] { askForAnswers(this, session_); });
    connect(tour, &QPushButton::clicked, &session, &Session::startTour);
    connect(train, &QPushButton::clicked, this, [this] {
        emit session_.planWanted(
            {.trainCorpus = session_.selection().corpus, .settings = defaultSettings("multitask", tinyModel)});
    });
}

bool EmptyPage::standIn(Page page) {
    const bool needsRun = page == Page::States || page == Page::Generations;
    const bool needsCorpus = needsRun || page == Page::Transcripts || page == Page::Compare;
    const bool lacksCorpus = needsCorpus && session_.selection().corpus.empty();
    const bool lacksRun = needsRun && session_.transcript() && session_.usableRuns().empty();
    const bool hasWeightsOnHost = std::ranges::any_of(session_.catalogue().runs, &RunEntry::weightsOnHost);
    if (!session_.isOpen()) {
        heading_->clear();
    } else if (lacksCorpus) {
        heading_->setText("There are no transcripts yet");
    } else if (hasWeightsOnHost) {
        heading_->setText("The models are on their host. Fetch their weights under Results or Experiments");
    } else {
        heading_->setText("No run answers about transcripts of this kind yet");
    }
    forCorpus_->setVisible(lacksCorpus && session_.isOpen());
    forRun_->setVisible(lacksRun);
    return lacksCorpus || lacksRun;
}

} // namespace statelens
