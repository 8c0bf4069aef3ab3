#include "widgets/pages/start_page.h"

#include "widgets/dialogs/dialogs.h"
#include "widgets/parts/open_dialog.h"
#include "widgets/session/preferences.h"

namespace statelens {

StartPage::StartPage(Session& session) : offers_(new QGridLayout) {
    QPushButton* example = makeButton("Open the example", "openExample");
    QPushButton* tour = makeButton("Quick tour", "quickTour");
    QPushButton* open = makeButton("Open transcripts…", "openTranscripts");
    QPushButton* world = makeButton("Open a world…", "openWorld");
    QPushButton* generate = makeButton("Generate Alchemy", "generateSample");
    QPushButton* catalogue = makeButton("Public data sets…", "showDataSets");
    QPushButton* sample = makeButton("TextWorld sample", "openTextWorldSample");
    QPushButton* games = makeButton("Make TextWorld games…", "makeGames");
    offers_->setSpacing(14);
    offers_->setColumnStretch(1, 1);
    addOffer(example, "Finished studies on Alchemy and TextWorld, with small models that answer your questions. It "
                      "opens at once, as a workspace of your own.");
    addOffer(
        tour,
        "Trains small models on generated data and plots what they know: a probe against its upper bound, "
        "and coherence with and without state supervision. It needs no download, and a quarter of an hour or less.");
    addOffer(open, "Your own table, text, game log or native file, or a public data set as downloaded. You can also "
                   "drop files and folders anywhere on this window.");
    addOffer(world, "Your own rules as a PDDL domain, which give you a generator and a judge.");
    addOffer(catalogue, "SCONE, TRIP, Recipes, OpenPI and others: what each is, whose it is, and where to get it.");
    addOffer(generate, "Simulated transcripts with their states, to browse and to train on.");
    addOffer(sample, "Recorded Treasure Hunter games, with the full state and the player's beliefs.");
    addOffer(games, "New games from the real engine, as many as you need.");

    connect(example, &QPushButton::clicked, &session, &Session::openExample);
    connect(catalogue, &QPushButton::clicked, this, [this, &session] { showDataSets(this, session); });
    connect(sample, &QPushButton::clicked, &session, &Session::openTextWorldSample);
    connect(games, &QPushButton::clicked, this, [this, &session] { showTextWorldMaker(this, session); });
    connect(tour, &QPushButton::clicked, this, [&session] { session.startTour(); });
    connect(open, &QPushButton::clicked, this, [this, &session] { askForTranscripts(this, session); });
    connect(world, &QPushButton::clicked, this, [this, &session] { askForWorld(this, session); });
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
    QStringList others = preferences::recentWorkspaces();
    others.removeAll(qs(session.workspace().folder().string()));
    for (const QString& folder : others.mid(0, 3)) {
        QPushButton* recent = makeButton(
            "Open " + fontMetrics().elidedText(folder, Qt::ElideMiddle, 500).replace('&', "&&"), "recentWorkspace");
        column->addWidget(recent, 0, Qt::AlignLeft);
        connect(recent, &QPushButton::clicked, this, [&session, folder] { emit session.workspaceWanted(folder); });
    }
    column->addStretch(2);
    QHBoxLayout* centred = rowOf({nullptr, content, nullptr});
    centred->setStretch(1, 1);
    setLayout(centred);
}

void StartPage::addOffer(QPushButton* button, const QString& explanation) {
    const int row = offers_->rowCount();
    button->setMinimumSize(190, 38);
    offers_->addWidget(button, row, 0);
    offers_->addWidget(makeHint(explanation), row, 1);
}

} // namespace statelens
