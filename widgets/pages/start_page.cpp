#include "widgets/pages/start_page.h"

#include "widgets/dialogs/dialogs.h"
#include "widgets/parts/open_dialog.h"
#include "widgets/session/preferences.h"

#include <QPainter>
#include <QSvgRenderer>

namespace statelens {
namespace {

class StartPicture : public QWidget {
public:
    StartPicture() {
        setFixedSize(560, 250);
        setAccessibleName("A timeline in which a model forgets that Ann has taken the key");
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        QSvgRenderer(design::filledIn("start.svg").toUtf8()).render(&painter, rect());
    }
};

QWidget* makeOffer(const QString& title, const QString& explanation, QPushButton* button, const QString& icon) {
    button->setIcon(design::icon(icon));
    QLabel* words = makeHint(explanation);
    words->setAlignment(Qt::AlignTop);
    return makeCard(makeHeading(title), columnOf({words, rowOf({button, nullptr})}, 0));
}

} // namespace

StartPage::StartPage(Session& session) : session_(session) {
    QHBoxLayout* top = rowOf({makeInvitation(), new StartPicture});
    top->setSpacing(2 * design::space(Space::Large));
    QWidget* content = columnOf({top, makeOffers(), makeOtherData(), makeWorkspaces()}, -1);
    content->layout()->setSpacing(2 * design::space(Space::Medium));
    content->setMaximumWidth(1040);
    QHBoxLayout* centred = rowOf({nullptr, content, nullptr});
    centred->setStretch(1, 1);
    auto* column = new QVBoxLayout(this);
    column->addStretch(2);
    column->addLayout(centred);
    column->addStretch(3);
}

QWidget* StartPage::makeInvitation() {
    QLabel* question =
        makeHeading("Does a language model keep track of the world that a text describes?", TypeSize::Figure);
    question->setWordWrap(true);
    QPushButton* example = makePrimaryButton("Open the example", "openExample");
    example->setMinimumSize(190, 38);
    QPushButton* manual = makeLinkButton("Read the first ten minutes", "openManual");
    manual->setIcon(design::icon("manual", Role::Accent));
    connect(example, &QPushButton::clicked, &session_.importer(), &Importer::openExample);
    connect(manual, &QPushButton::clicked, this, [this] { emit session_.manualWanted("first-steps.md"); });
    return columnOf(
        {makeHeading("StateLens", TypeSize::Title), question,
         makeHint("The example has finished studies, with small models that answer on every page. It opens at "
                  "once, as a workspace of your own."),
         rowOf({example, manual, nullptr})},
        -1);
}

QLayout* StartPage::makeOffers() {
    QPushButton* open = makeButton("Open transcripts…", "openTranscripts");
    QPushButton* world = makeButton("Open a world…", "openWorld");
    QPushButton* tour = makeButton("Quick tour", "quickTour");
    connect(open, &QPushButton::clicked, this, [this] { askForTranscripts(this, session_); });
    connect(world, &QPushButton::clicked, this, [this] { askForWorld(this, session_); });
    connect(tour, &QPushButton::clicked, &session_.launcher(), &Launcher::startTour);
    return rowOf(
        {makeOffer(
             "Your own data",
             "A table, a workbook, a text, a chat or a game's log. You can also drop files anywhere on this window.",
             open, "open"),
         makeOffer("Your own world",
                   "Rules written as a PDDL domain give you a generator of transcripts, and a judge of sentences.",
                   world, "world"),
         makeOffer("Watch a study run",
                   "Small models train on generated data and fill two figures. It takes a quarter of an hour or less.",
                   tour, "play")});
}

QLayout* StartPage::makeOtherData() {
    QPushButton* catalogue = makeLinkButton("Public data sets…", "showDataSets");
    QPushButton* generate = makeLinkButton("Generate Alchemy", "generateSample");
    QPushButton* sample = makeLinkButton("TextWorld sample", "openTextWorldSample");
    QPushButton* games = makeLinkButton("Make TextWorld games…", "makeGames");
    connect(catalogue, &QPushButton::clicked, this, [this] { showDataSets(this, session_); });
    connect(generate, &QPushButton::clicked, &session_.importer(), &Importer::generateSample);
    connect(sample, &QPushButton::clicked, &session_.importer(), &Importer::openTextWorldSample);
    connect(games, &QPushButton::clicked, this, [this] { showTextWorldMaker(this, session_); });
    return rowOf({makeLabel("Other data:"), catalogue, generate, sample, games, nullptr});
}

QWidget* StartPage::makeWorkspaces() {
    const QString here = qs(session_.workspace().folder().string());
    QWidget* workspaces = columnOf({makeHint("Everything is kept as you work, in " + here)}, -1);
    QStringList others = preferences::recentWorkspaces();
    others.removeAll(here);
    for (const QString& folder : others.mid(0, 3)) {
        QPushButton* recent = makeLinkButton(
            "Open " + fontMetrics().elidedText(folder, Qt::ElideMiddle, 500).replace('&', "&&"), "recentWorkspace");
        workspaces->layout()->addWidget(recent);
        workspaces->layout()->setAlignment(recent, Qt::AlignLeft);
        connect(recent, &QPushButton::clicked, this, [this, folder] { emit session_.workspaceWanted(folder); });
    }
    return workspaces;
}

} // namespace statelens
