#include "widgets/generations/splice_panel.h"

#include "widgets/parts/choices.h"
#include "widgets/parts/context_view.h"
#include "widgets/states/state_grid_model.h"

namespace statelens {

SplicePanel::SplicePanel(Session& session)
    : Panel(session), runs_(titled(makeCombo("spliceRun"), "Run")), entities_(makeCombo("spliceEntity")),
      donors_(new RowsView("donors", "Donors")), sentences_(new RowsView("spliced", "Continuations")),
      status_(makeLabel({}, "spliceStatus")), donorText_(new ContextView(session, "donorText")) {
    runs_->setMinimumContentsLength(28);
    donors_->setPlaceholder("No other context gives this entity another state.");
    sentences_->setPlaceholder("Choose a donor. Its vectors for the highlighted words replace the context's own.");
    auto* text = new ContextView(session, "spliceText");
    text->markSwappedWords();
    donorText_->markSwappedWords();
    donorText_->setAccessibleName("The donor's text");
    QSplitter* contexts = makeSplitter("spliceTexts", Qt::Horizontal,
                                       {{makeCard(makeHeading("The context"), text), 1},
                                        {makeCard(makeHeading("Donors"), donors_), 1},
                                        {makeCard(makeHeading("The donor's text"), donorText_), 1}});
    QWidget* results = columnOf({status_, sentences_,
                                 makeHint("Gains are in log-probability. The control swaps random spans of the same "
                                          "lengths instead, and is the mean of " +
                                          QString::number(spliceControls) + ".")},
                                1);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(rowOf({runs_, makeLabel("Entity"), entities_, nullptr}));
    layout->addWidget(makeSplitter("splice", Qt::Vertical, {{contexts, 3}, {results, 4}}), 1);

    follow(runs_, &QComboBox::currentIndexChanged);
    connect(entities_, &QComboBox::currentIndexChanged, this,
            [this] { session_.selection().selectCell(subject_.step, chosenId(entities_)); });
    connect(donors_, &RowsView::rowChosen, this, [this](int row) { splice(donorExamples_.at(row)); });
    connect(&inference_, &Requests::failed, status_, &QLabel::setText);
}

void SplicePanel::refresh() {
    const Subject before = std::exchange(subject_, session_.selection().subject());
    setChoices(runs_, shownRunChoices(subject_.runs), chosenId(runs_));
    const State* state = subject_.runs.empty() ? nullptr
                                               : subject_.transcript->steps[subject_.step].state(
                                                     subject_.runs.at(runs_->currentIndex()).run.settings.layer);
    setChoices(entities_, choicesOf(entitiesOf(state != nullptr ? *state : State())), session_.selection().entity());
    const std::string wanted = chosenId(runs_) + '\n' + chosenId(entities_);
    if (std::exchange(asked_, wanted) != wanted || subject_ != before) {
        inference_.cancel();
        donors_->setRows({});
        sentences_->setRows({});
        status_->setText(entities_->count() == 0 ? "Choose an annotated step, whose entities can be spliced." : "");
        donorText_->substitute(ContextView::Excerpt());
        if (entities_->count() > 0) {
            findDonors();
        }
    }
}

void SplicePanel::findDonors() {
    inference_.ask(
        [corpus = session_.selection().corpus(), own = session_.selection().example().value(),
         entity = chosenId(entities_),
         layer = subject_.runs.at(runs_->currentIndex()).run.settings.layer](const Task& task) {
            const std::vector<Example> donors = statelens::findDonors(*corpus, own, entity, layer, task);
            Rows rows{{"Donor", "Step", qs(entity)}, {}, 2};
            for (const auto& [transcript, step] : donors) {
                const Transcript& donor = corpus->transcripts[transcript];
                rows.rows.push_back(
                    {donor.id, step, describeFacts(factsAbout(*donor.steps[step].state(layer), entity))});
            }
            return std::pair(donors, std::move(rows));
        },
        [this](std::pair<std::vector<Example>, Rows> found) {
            donorExamples_ = std::move(found.first);
            donors_->setRows(std::move(found.second));
        });
}

void SplicePanel::splice(const Example& donor) {
    inference_.cancel();
    sentences_->setRows({});
    status_->setText("Splicing…");
    const std::shared_ptr<const Corpus> all = session_.selection().corpus();
    donorText_->substitute(ContextView::Excerpt{{all, &all->transcripts[donor.transcript]}, donor.step});
    session_.selection().selectCell(subject_.step, chosenId(entities_));
    inference_.ask(
        [donor, subject = subject_, corpus = session_.selection().corpus(), entity = chosenId(entities_),
         models = session_.models(), run = subject_.runs.at(runs_->currentIndex()).run](const Task& task) {
            return models->with(run, task, [&](const Predictor& predictor) {
                return spliceEntity(predictor, {*subject.transcript, subject.step},
                                    {corpus->transcripts[donor.transcript], donor.step}, entity, task);
            });
        },
        [this](const Splice& splice) { display(splice); });
}

void SplicePanel::display(const Splice& splice) {
    const auto gain = [](double value) { return TableCell((value > 0 ? "+" : "") + formatFixed(value, 2), value); };
    Rows rows{{"Continuation", "With the donor's state it is", "log p", "Gain", "Control's gain"}, {}, 0};
    for (const SplicedSentence& one : splice.sentences) {
        const TableCell change = !one.fitsContext || !one.fitsSplice ? TableCell()
                                 : *one.fitsContext == *one.fitsSplice
                                     ? TableCell(*one.fitsSplice ? "still valid" : "still invalid")
                                 : *one.fitsSplice ? TableCell("newly valid", Tone::Good)
                                                   : TableCell("no longer valid", Tone::Bad);
        rows.rows.push_back({one.text,
                             change,
                             {formatFixed(one.original, 2), one.original},
                             gain(one.spliced - one.original),
                             gain(one.control - one.original)});
    }
    sentences_->setRows(std::move(rows));
    status_->setText(
        qs(concat("The vectors of “", splice.removed, "” gave way to the donor's of “", splice.inserted, "”."))
            .left(400));
}

} // namespace statelens
