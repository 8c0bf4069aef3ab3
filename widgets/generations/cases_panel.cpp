#include "widgets/generations/cases_panel.h"

#include "widgets/parts/context_view.h"
#include "widgets/parts/survey_bar.h"
#include "widgets/session/surveys.h"

#include "widgets/generations/coherence_by_state.h"
#include <set>

namespace statelens {
namespace {

void addOutcome(TableRow& row, const SurveyedContext* context) {
    const auto isRight = context != nullptr ? context->isStateRight() : std::nullopt;
    const auto isCoherent = context != nullptr ? context->isCoherent() : std::nullopt;
    row.push_back(
        !isRight ? TableCell()
        : *isRight
            ? TableCell("✓")
            : TableCell(concat("✗ ", std::ranges::count(context->entities, false, &EntityOutcome::isRight), " wrong"),
                        Tone::Bad));
    row.push_back(!isCoherent ? TableCell()
                              : TableCell(concat(std::ranges::count(context->samples, Verdict::Coherent,
                                                                    &SurveyedSample::verdict),
                                                 " of ", context->samples.size()),
                                          *isCoherent ? Tone::Plain : Tone::Bad));
}

Rows rowsOf(const SampleCases& found, const Corpus& corpus, const std::vector<ShownRun>& runs) {
    Rows rows{{"Transcript", "Step"}};
    for (const ShownRun& shown : runs) {
        rows.headers << qs(shown.letter + ": state") << qs(shown.letter + ": coherent");
    }
    rows.stretched = static_cast<int>(rows.headers.size());
    rows.headers << qs("A matching sample of " + runs.back().letter);
    for (const SampleCase& one : found.cases) {
        const Example& example = one.context->example;
        TableRow& row = rows.rows.emplace_back(TableRow{corpus.transcripts[example.transcript].id, example.step});
        if (runs.size() > 1) {
            addOutcome(row, one.other);
        }
        addOutcome(row, one.context);
        row.emplace_back(one.samples.empty() ? "" : one.context->samples[one.samples.front()].text);
    }
    return rows;
}

std::vector<Choice> withAny(const std::string& label, const std::vector<std::string>& names) {
    std::vector<Choice> choices = choicesOf(names);
    choices.insert(choices.begin(), {"", label});
    return choices;
}

} // namespace

CasesPanel::CasesPanel(Session& session)
    : Panel(session), changes_(titled(makeCombo("caseChange"), "What B has changed")),
      faults_(titled(makeCombo("caseFault"), "Kind of error")), entities_(titled(makeCombo("caseEntity"), "Entity")),
      status_(makeLabel({}, "casesStatus")), cases_(new RowsView("cases", "Contexts")),
      columns_(new SampleColumns("caseSamples", false)) {
    changes_->addItems(
        {"Whatever A did", "B fixed the sentence", "B broke the sentence", "B fixed the state", "B broke the state"});
    changes_->setToolTip(
        "A sentence counts as fixed where A has at most one coherent sample in five, and B at least four.");
    cases_->setPlaceholder("No context to show. This needs a survey, and a filter that leaves some.");
    auto* top = new QHBoxLayout;
    top->addWidget(columnOf({rowOf({changes_, faults_, entities_}), status_}, 1), 1);
    top->addLayout(makeQuadrants());
    QSplitter* detail =
        makeSplitter("caseDetail", Qt::Horizontal, {{new ContextView(session, "caseText"), 1}, {columns_, 2}});
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(new SurveyBar(session, "surveyCases"));
    layout->addWidget(new CoherenceByState(session, "casesCoherence"));
    layout->addLayout(top);
    layout->addWidget(makeSplitter("wholeSplit", Qt::Vertical, {{cases_, 1}, {detail, 1}}), 1);

    for (const QComboBox* box : {changes_, faults_, entities_}) {
        connect(box, &QComboBox::currentIndexChanged, this, &CasesPanel::filter);
    }
    connect(cases_, &RowsView::rowChosen, this,
            [this](int row) { session_.selection().selectExample(Example(examples_.at(row)), chosenId(entities_)); });
    connect(cases_, &RowsView::rowOpened, this, &CasesPanel::caseOpened);
    follow(&session.surveys(), &Surveys::changed);
}

QLayout* CasesPanel::makeQuadrants() {
    auto* grid = new QGridLayout;
    grid->setSpacing(3);
    for (const int place : {1, 2}) {
        grid->addWidget(makeLabel(place == 1 ? "Coherent" : "Not coherent"), 0, place, Qt::AlignCenter);
        grid->addWidget(makeLabel(place == 1 ? "State right" : "State wrong"), place, 0, Qt::AlignRight);
    }
    for (const Quadrant quadrant : {Quadrant{true, true}, {true, false}, {false, true}, {false, false}}) {
        QPushButton* button = quadrants_[quadrant] = makeButton(
            {}, QString(quadrant.isStateRight ? "right" : "wrong") + (quadrant.isCoherent ? "Coherent" : "Incoherent"));
        button->setAccessibleName(
            QString("Samples with the state %1 that are %2")
                .arg(quadrant.isStateRight ? "right" : "wrong", quadrant.isCoherent ? "coherent" : "not coherent"));
        button->setCheckable(true);
        button->setMinimumWidth(120);
        button->setToolTip(quadrant.isCoherent     ? ""
                           : quadrant.isStateRight ? "It knew the state, and ignored it"
                                                   : "It lost track of the state");
        grid->addWidget(button, quadrant.isStateRight ? 1 : 2, quadrant.isCoherent ? 1 : 2);
        connect(button, &QPushButton::clicked, this, [this, button](bool isOn) {
            for (const auto& entry : quadrants_) {
                entry.second->setChecked(isOn && entry.second == button);
            }
            filter();
        });
    }
    return grid;
}

void CasesPanel::refresh() {
    std::vector<ShownRun> runs = session_.selection().shownRuns();
    runs.erase(runs.begin() + std::min<std::ptrdiff_t>(2, std::ssize(runs)), runs.end());
    std::vector<std::shared_ptr<const Survey>> surveys;
    std::ranges::transform(runs, std::back_inserter(surveys),
                           [&](const ShownRun& shown) { return session_.surveys().of(shown.run); });
    if (runs != runs_ || surveys != surveys_) {
        runs_ = std::move(runs);
        surveys_ = std::move(surveys);
        shownCase_.reset();
        changes_->setEnabled(runs_.size() > 1);
        setChoices(faults_,
                   withAny("Any kind of error", runs_.empty()
                                                    ? std::vector<std::string>()
                                                    : faultNames(worldOf(*session_.selection().transcript()))),
                   chosenId(faults_));
        listing_.cancel();
        listing_.ask(
            [survey = surveys_.empty() || !surveys_.back() ? std::make_shared<const Survey>()
                                                           : surveys_.back()](const Task&) {
                std::set<std::string> entities;
                for (const SurveyedContext& context : survey->contexts) {
                    std::ranges::transform(context.entities, std::inserter(entities, entities.end()),
                                           &EntityOutcome::entity);
                }
                return std::vector(entities.begin(), entities.end());
            },
            [this](const std::vector<std::string>& entities) {
                setChoices(entities_, withAny("Any entity", entities), chosenId(entities_));
                filter();
            });
        filtering_.cancel();
        display({}, {});
    }
    showSelectedCase();
}

void CasesPanel::filter() {
    filtering_.cancel();
    if (surveys_.empty() || !surveys_.back()) {
        return;
    }
    CaseFilter wanted{runs_.size() > 1 ? static_cast<Change>(changes_->currentIndex()) : Change::Any, chosenId(faults_),
                      chosenId(entities_)};
    for (const auto& [quadrant, button] : quadrants_) {
        wanted.quadrant = button->isChecked() ? quadrant : wanted.quadrant;
    }
    filtering_.ask(
        [wanted, runs = runs_, surveys = surveys_, corpus = session_.selection().corpus()](const Task&) {
            SampleCases found = findCases(worldOf(*corpus), *surveys.back(),
                                          surveys.size() > 1 ? surveys.front().get() : nullptr, wanted);
            Rows rows = rowsOf(found, *corpus, runs);
            return std::pair(std::move(found), std::move(rows));
        },
        [this](std::pair<SampleCases, Rows> result) { display(result.first, std::move(result.second)); });
}

void CasesPanel::display(const SampleCases& found, Rows rows) {
    std::size_t samples = 0;
    examples_.clear();
    for (const SampleCase& one : found.cases) {
        examples_.push_back(one.context->example);
        samples += one.samples.size();
    }
    const auto countOf = [&](const Quadrant& quadrant) {
        return found.quadrants.contains(quadrant) ? found.quadrants.at(quadrant) : 0;
    };
    for (const auto& [quadrant, button] : quadrants_) {
        // The shares are within a row, since the table's point is how the two rows differ.
        const std::size_t count = countOf(quadrant);
        const std::size_t inRow = count + countOf({quadrant.isStateRight, !quadrant.isCoherent});
        button->setText(
            inRow == 0
                ? "–"
                : qs(concat(count, " (", formatPercent(static_cast<double>(count) / static_cast<double>(inRow)), ")")));
    }
    status_->setText(rows.headers.isEmpty() ? ""
                                            : qs(concat(samples, " samples of ", runs_.back().letter, " in ",
                                                        found.cases.size(), " contexts.")));
    cases_->setRows(std::move(rows));
    cases_->markRow(-1);
}

void CasesPanel::showSelectedCase() {
    if (std::exchange(shownCase_, session_.selection().example()) == session_.selection().example()) {
        return;
    }
    columns_->setCount(runs_.size());
    for (std::size_t index = 0; index < runs_.size(); ++index) {
        SampleColumn& column = (*columns_)[index];
        column.begin(runs_[index].title(), runs_[index].series);
        const SurveyedContext* context = surveys_[index] ? surveys_[index]->find(shownCase_.value()) : nullptr;
        if (context == nullptr) {
            continue;
        }
        std::vector<std::string> wrong;
        for (const EntityOutcome& outcome : context->entities) {
            if (!outcome.isRight) {
                wrong.push_back(outcome.entity);
            }
        }
        if (!wrong.empty()) {
            column.addRemark("Wrong about " + join(wrong, ", "));
        }
        for (const auto& [text, verdict, reason, fault] : context->samples) {
            column.add({{text, verdict ? std::optional(Judgement{*verdict, reason}) : std::nullopt}});
        }
    }
}

} // namespace statelens
