#include "widgets/pages/pages.h"

#include "widgets/generations/cases_panel.h"
#include "widgets/generations/samples_panel.h"
#include "widgets/generations/splice_panel.h"
#include "widgets/generations/what_if_panel.h"
#include "widgets/pages/compare_page.h"
#include "widgets/pages/start_page.h"
#include "widgets/pages/transcripts_page.h"
#include "widgets/results/metrics_panel.h"
#include "widgets/results/run_comparison_panel.h"
#include "widgets/results/study_panel.h"
#include "widgets/states/errors_panel.h"
#include "widgets/states/imputation_panel.h"
#include "widgets/states/state_grid_panel.h"
#include "widgets/training/queue_panel.h"
#include "widgets/training/runs_panel.h"
#include "widgets/training/study_form.h"
#include "widgets/training/training_form.h"

namespace statelens {
namespace {

template <typename Sender, typename Signal>
QTabWidget* openingFirstTab(QTabWidget* tabs, const Sender* sender, Signal signal) {
    QObject::connect(sender, signal, tabs, [tabs] { tabs->setCurrentIndex(0); });
    return tabs;
}

QWidget* makeStatesPage(Session& session) {
    auto* errors = new ErrorsPanel(session);
    return openingFirstTab(makeTabs("statesTabs", {{new StateGridPanel(session), "Steps"},
                                                   {errors, "Errors"},
                                                   {new ImputationPanel(session), "Imputation"}}),
                           errors, &ErrorsPanel::errorOpened);
}

QWidget* makeGenerationsPage(Session& session) {
    auto* cases = new CasesPanel(session);
    return openingFirstTab(makeTabs("generationsTabs", {{new SamplesPanel(session), "Samples"},
                                                        {cases, "The whole split"},
                                                        {new WhatIfPanel(session), "What if"},
                                                        {new SplicePanel(session), "Splice"}}),
                           cases, &CasesPanel::caseOpened);
}

QWidget* makeExperimentsPage(Session& session) {
    QSplitter* runs =
        makeSplitter("runForm", Qt::Horizontal, {{new TrainingForm(session), 1}, {new RunsPanel(session), 2}});
    return openingFirstTab(
        makeTabs("experiments",
                 {{runs, "Runs"}, {new StudyForm(session), "Studies"}, {new QueuePanel(session), "Queue"}}),
        &session, &Session::planWanted);
}

} // namespace

QStringList pageNames() {
    return {"Start", "Transcripts", "States", "Compare", "Generations", "Experiments", "Results"};
}

QWidget* makePage(Page page, Session& session) {
    switch (page) {
    case Page::Start:
        return new StartPage(session);
    case Page::Transcripts:
        return new TranscriptsPage(session);
    case Page::States:
        return makeStatesPage(session);
    case Page::Compare:
        return new ComparePage(session);
    case Page::Generations:
        return makeGenerationsPage(session);
    case Page::Experiments:
        return makeExperimentsPage(session);
    case Page::Results:
        break;
    }
    return makeTabs("results", {{new StudyPanel(session), "Studies"},
                                {new MetricsPanel(session), "Metrics of a run"},
                                {new RunComparisonPanel(session), "Two runs"}});
}

} // namespace statelens
