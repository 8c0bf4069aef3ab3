#include "widgets/states/imputation_panel.h"

namespace statelens {
namespace {

struct RoundTables {
    std::vector<ImputationRound> rounds;
    Rows summary{{"Round", "Imputed states", "Withheld states", "Fact F1 against those", "Exact"}};
    Rows examples{{"Transcript", "Step"}};
};

RoundTables readRounds(const RunFolder& run) {
    RoundTables tables;
    for (std::size_t number = 1; std::filesystem::exists(run.round(static_cast<std::int64_t>(number))); ++number) {
        const ImputationRound& round =
            tables.rounds.emplace_back(readRound(run.round(static_cast<std::int64_t>(number))));
        const auto share = [&](double value) {
            return round.measured > 0 ? TableCell(formatPercent(value), value) : TableCell();
        };
        tables.summary.rows.push_back(
            {number, round.states.size(), round.measured, share(round.factF1), share(round.exactShare)});
        tables.examples.headers.append(QString("Chosen in round %1").arg(number));
        for (std::size_t index = 0; index < tables.rounds.front().states.size(); ++index) {
            const ImputedState& state = round.states.at(index);
            TableRow& row = number == 1 ? tables.examples.rows.emplace_back(TableRow{state.transcript, state.step})
                                        : tables.examples.rows[index];
            row.emplace_back(state.candidates.at(state.chosen).text);
        }
    }
    return tables;
}

} // namespace

ImputationPanel::ImputationPanel(Session& session)
    : Panel(session), summary_(new RowsView("rounds", "Rounds")), examples_(new RowsView("imputed", "Imputed states")),
      candidates_(new RowsView("imputedCandidates", "Candidates")) {
    summary_->setPlaceholder("A latent run guesses the states of its unannotated examples, in rounds. Add such a run "
                             "above to see its guesses here.");
    candidates_->setPlaceholder("Choose an example for its candidates in each round.");
    setLayout(rowOf({makeSplitter("imputation", Qt::Vertical, {{summary_, 1}, {examples_, 2}, {candidates_, 2}})}));
    connect(examples_, &RowsView::rowChosen, this, &ImputationPanel::showCandidates);
    connect(&reading_, &Requests::failed, &session, &Session::problem);
}

void ImputationPanel::refresh() {
    const std::vector<ShownRun> runs = session_.selection().shownRuns();
    const auto latent = std::ranges::find_if(
        runs, [](const ShownRun& shown) { return methodNamed(shown.run.settings.method).imputesStates; });
    const auto wanted = latent == runs.end() ? std::nullopt : std::optional(*latent);
    if (std::exchange(shown_, wanted) == wanted && wanted) {
        return;
    }
    reading_.cancel();
    reading_.ask([wanted](const Task&) { return wanted ? readRounds(wanted->run.folder) : RoundTables(); },
                 [this](RoundTables tables) {
                     rounds_ = std::move(tables.rounds);
                     summary_->setRows(std::move(tables.summary));
                     examples_->setRows(std::move(tables.examples));
                     candidates_->setRows({});
                     examples_->setVisible(!rounds_.empty());
                     candidates_->setVisible(!rounds_.empty());
                 });
}

void ImputationPanel::showCandidates(std::size_t example) {
    Rows rows{{"Round", "Candidate", "log p(S | T)", "log p(T′ | S, T)", "Sum"}, {}, 1};
    const auto score = [](double value) { return TableCell(formatFixed(value, 2), value); };
    for (std::size_t round = 0; round < rounds_.size(); ++round) {
        const ImputedState& state = rounds_[round].states.at(example);
        for (const StateCandidateScore& one : state.candidates) {
            const bool isChosen = &one == &state.candidates.at(state.chosen);
            rows.rows.push_back({round + 1,
                                 {(isChosen ? "Chosen: " : "") + one.text, isChosen ? Tone::Good : Tone::Plain},
                                 score(one.stateLogProbability),
                                 score(one.nextLogProbability),
                                 score(one.stateLogProbability + one.nextLogProbability)});
        }
    }
    candidates_->setRows(std::move(rows));
}

} // namespace statelens
