#include "widgets/pages/start_page.h"

#include "widgets/parts/open_dialog.h"

namespace statelens {

StartPage::StartPage(Session& session) : offers_(new QGridLayout) {
    QPushButton* tour = makeButton("Quick tour", "quickTour");
    QPushButton* open = makeButton("Open transcripts…", "openTranscripts");
    QPushButton* generate = makeButton("Generate Alchemy", "generateSample");
    offers_->setSpacing(18);
    offers_->setColumnStretch(1, 1);
    addOffer(tour, "Trains small models on generated data and plots what they know: a probe against its upper bound, "
                   "and coherence with and without state supervision. It needs no download, and about ten minutes.");
    addOffer(open, "A native JSON Lines file, or a SCONE Alchemy file. You can also drop files and folders anywhere "
                   "on this window.");
    addOffer(generate, "Simulated transcripts with their states, to browse and to train on.");
    connect(tour, &QPushButton::clicked, this, [&session] { session.startTour(session.selection().tourSeed); });
    connect(open, &QPushButton::clicked, this, [this, &session] { askForTranscripts(this, session); });
    connect(generate, &QPushButton::clicked, &session, &Session::generateSample);

    auto* content = new QWidget;
    content->setMaximumWidth(760);
    content->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    auto* column = new QVBoxLayout(content);
    column->addStretch(1);
    column->addWidget(makeHeading("StateLens", 2.4));
    column->addWidget(makeLabel("Does a language model keep track of the world that a text describes?"));
    column->addSpacing(30);
    column->addLayout(offers_);
    column->addSpacing(30);
    column->addWidget(makeHint("Everything is kept as you work, in " + qs(session.workspace().folder().string())));
    column->addStretch(2);
    QHBoxLayout* centred = rowOf({nullptr, content, nullptr});
    centred->setStretch(1, 1);
    setLayout(centred);
}

void StartPage::addOffer(QPushButton* button, const QString& explanation) {
    const int row = offers_->rowCount();
    button->setMinimumSize(190, 48);
    offers_->addWidget(button, row, 0);
    offers_->addWidget(makeHint(explanation), row, 1);
}

} // namespace statelens
