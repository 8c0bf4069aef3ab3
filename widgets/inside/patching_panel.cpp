#include "widgets/inside/patching_panel.h"

#include "interpret/sweep.h"
#include "widgets/inside/pair_dialog.h"
#include "widgets/parts/open_dialog.h"

namespace statelens {

PatchingPanel::PatchingPanel(Session& session)
    : ToolPanel(session, "patching", "Patch"), scope_(makeCombo("patchingScope")), site_(makeCombo("patchingSite")),
      count_(titled(makeSpinBox("patchingCount", 2, 100'000, static_cast<int>(Inquiry().mostPairs)), "The most pairs")),
      pairs_(new PairList(session)), beside_(new QStackedWidget) {
    scope_->addItems({"This cell's", "The whole split's"});
    setChoices(site_,
               {{"residual", "Residual stream"}, {"attention", "Attention"}, {"mlp", "MLPs"}, {"head", "Single heads"}},
               "");
    scope_->setMinimumContentsLength(14);
    site_->setMinimumContentsLength(13);
    count_->setPrefix("up to ");
    count_->setKeyboardTracking(false);
    count_->hide();
    QPushButton* type = makeLinkButton("Type a pair…", "typePair");
    QPushButton* load = makeLinkButton("Load pairs…", "loadPairs");
    beside_->addWidget(pairs_);
    beside_->addWidget(makeCard(makeHeading("The pairs"), details()));
    layOut({makeLabel("Patch"), site_, makeLabel("Pairs"), scope_, count_, type, load}, beside_, Qt::Horizontal);

    connect(scope_, &QComboBox::currentIndexChanged, this, &PatchingPanel::showScope);
    connect(site_, &QComboBox::currentIndexChanged, this, &PatchingPanel::ask);
    connect(count_, &QSpinBox::valueChanged, this, &PatchingPanel::ask);
    connect(pairs_, &PairList::pairChosen, this, &PatchingPanel::ask);
    connect(type, &QPushButton::clicked, this, &PatchingPanel::typePair);
    connect(load, &QPushButton::clicked, this, &PatchingPanel::loadPairs);
    connect(&reading_, &Requests::failed, &session, &Session::problem);
    connect(&session, &Session::insideWanted, this, [this] { scope_->setCurrentIndex(static_cast<int>(Scope::Cell)); });
}

Inquiry PatchingPanel::inquiry() const {
    Inquiry asked{.tool = Tool::Patching, .site = siteNamed(chosenId(site_))};
    switch (scope()) {
    case Scope::Cell:
        asked.cell = subject().cell;
        asked.pair = pairs_->chosen();
        break;
    case Scope::Split:
        asked.mostPairs = static_cast<std::size_t>(count_->value());
        break;
    case Scope::Own:
        asked.givenPairs = ownPairs_;
        break;
    }
    return asked;
}

QString PatchingPanel::offer() const {
    if (scope() == Scope::Split) {
        return "Patch makes one minimal pair from each transcript, and aligns their positions by role. The pairs that "
               "the "
               "model does not tell apart are counted and left out.";
    }
    return scope() == Scope::Own && ownPairs_.size() > 1 ? qs(concat("Patch sweeps your ", ownPairs_.size(), " pairs."))
                                                         : "";
}

void PatchingPanel::subjectChanged() {
    if (scope() == Scope::Cell) {
        pairs_->point(subject());
    }
}

void PatchingPanel::showScope() {
    count_->setVisible(scope() == Scope::Split);
    beside_->setCurrentIndex(scope() == Scope::Cell ? 0 : 1);
    if (hasSubject()) {
        subjectChanged();
        ask();
    }
}

void PatchingPanel::typePair() {
    const Example& example = subject().cell.example;
    const Transcript& transcript = subject().corpus->transcripts.at(example.transcript);
    const std::string context = worldOf(transcript).contextText(transcript, example.step);
    askForPair(this, ownPairs_.empty() ? PairTexts{context, context} : ownPairs_.front(),
               [this](PairTexts texts) { takePairs({std::move(texts)}); });
}

void PatchingPanel::loadPairs() {
    askForFile(this, R"(Pairs: lines of {"clean", "corrupted", "answer", "foil"})", {}, [this](const QString& path) {
        reading_.ask([file = path.toStdString()](const Task&) { return readPairs(file); },
                     [this](std::vector<PairTexts> pairs) { takePairs(std::move(pairs)); });
    });
}

void PatchingPanel::takePairs(std::vector<PairTexts> pairs) {
    ownPairs_ = std::move(pairs);
    const int own = static_cast<int>(Scope::Own);
    {
        const QSignalBlocker quiet(scope_);
        if (scope_->count() == own) {
            scope_->addItem("Your own");
        }
        scope_->setCurrentIndex(own);
    }
    showScope();
}

} // namespace statelens
