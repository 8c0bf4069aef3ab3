#include "widgets/pages/empty_page.h"

#include "widgets/pages/pages.h"
#include "widgets/parts/open_dialog.h"

namespace statelens {

EmptyPage::EmptyPage(Session& session)
    : session_(session), heading_(makeHeading({}, TypeSize::Figure)), explanation_(makeHint()) {
    QPushButton* open = makePrimaryButton("Open transcripts…", "emptyOpen");
    QPushButton* generate = makeButton("Generate Alchemy", "emptyGenerate");
    QPushButton* train = makeButton("Train a model…", "emptyTrain");
    QPushButton* prompt = makePrimaryButton("Prompt a model…", "emptyPrompt");
    QPushButton* answers = makeButton("Import answers…", "emptyAnswers");
    QPushButton* tour = makeButton("Take the Quick tour", "emptyTour");
    forCorpus_ = columnOf({rowOf({nullptr, open, generate, nullptr})}, -1);
    forRun_ = columnOf({rowOf({nullptr, prompt, train, answers, tour, nullptr})}, -1);
    auto* layout = new QVBoxLayout(this);
    layout->addStretch(2);
    layout->addWidget(heading_, 0, Qt::AlignHCenter);
    explanation_->setAlignment(Qt::AlignCenter);
    layout->addWidget(explanation_);
    layout->addSpacing(design::space(Space::Large));
    layout->addWidget(forCorpus_);
    layout->addWidget(forRun_);
    layout->addStretch(3);
    connect(open, &QPushButton::clicked, this, [this] { askForTranscripts(this, session_); });
    connect(generate, &QPushButton::clicked, &session.importer(), &Importer::generateSample);
    connect(prompt, &QPushButton::clicked, &session.launcher(), &Launcher::offerPrompting);
    connect(answers, &QPushButton::clicked, this, [this] { askForAnswers(this, session_); });
    connect(tour, &QPushButton::clicked, &session.launcher(), &Launcher::startTour);
    connect(train, &QPushButton::clicked, &session.launcher(), &Launcher::offerTraining);
}

bool EmptyPage::standIn(Page page) {
    const bool needsRun = page == Page::States || page == Page::Generations || page == Page::Inside;
    const bool needsCorpus = needsRun || page == Page::Transcripts || page == Page::Compare;
    const bool lacksCorpus = needsCorpus && session_.selection().corpusId().empty();
    const bool lacksRun = needsRun && session_.selection().transcript() && session_.selection().usableRuns().empty();
    const bool hasWeightsOnHost = std::ranges::any_of(session_.catalogue().runs, &RunEntry::weightsOnHost);
    if (!session_.store().isOpen()) {
        heading_->clear();
    } else if (lacksCorpus) {
        heading_->setText("There are no transcripts yet");
    } else if (hasWeightsOnHost) {
        heading_->setText("The models are still on their host");
    } else {
        heading_->setText("No run answers about transcripts of this kind yet");
    }
    const bool awaitsWeights = !lacksCorpus && hasWeightsOnHost;
    explanation_->setText(awaitsWeights ? "Fetch their weights under Results or Experiments." : purposeOf(page));
    forCorpus_->setVisible(lacksCorpus && session_.store().isOpen());
    forRun_->setVisible(lacksRun);
    return lacksCorpus || lacksRun;
}

} // namespace statelens
