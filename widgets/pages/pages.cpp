#include "widgets/pages/pages.h"

#include "widgets/generations/cases_panel.h"
#include "widgets/generations/samples_panel.h"
#include "widgets/generations/splice_panel.h"
#include "widgets/generations/what_if_panel.h"
#include "widgets/pages/compare_page.h"
#include "widgets/pages/inside_page.h"
#include "widgets/pages/start_page.h"
#include "widgets/pages/states_page.h"
#include "widgets/pages/transcripts_page.h"
#include "widgets/results/metrics_panel.h"
#include "widgets/results/run_comparison_panel.h"
#include "widgets/results/study_panel.h"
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
        makeSplitter("runForm", Qt::Horizontal, {{new TrainingForm(session), 3}, {new RunsPanel(session), 7}});
    QTabWidget* tabs = makeTabs(
        "experiments", {{runs, "Runs"}, {new StudyForm(session), "Studies"}, {new QueuePanel(session), "Queue"}});
    QObject::connect(&session, &Session::studyWanted, tabs, [tabs] { tabs->setCurrentIndex(1); });
    return openingFirstTab(tabs, &session, &Session::planWanted);
}

} // namespace

QStringList pageNames() {
    return {"Start", "Transcripts", "States", "Compare", "Generations", "Inside", "Experiments", "Results"};
}

QString purposeOf(Page page) {
    constexpr std::array purposes{
        "This page leads to the example and to your own data.",
        "This page shows the text and the annotated states of your data. You can also drop a file on the window.",
        "This page shows where a model loses track of an entity, step by step.",
        "This page holds annotations against each other, and lets you correct them.",
        "This page shows what a model writes next, and why the judge accepts or refuses it.",
        "This page shows where in its network a model holds a state, or loses it.",
        "This page starts runs and studies, and follows them.",
        "This page shows what your studies have found."};
    return purposes.at(static_cast<std::size_t>(page));
}

QTabWidget* tabsOf(QWidget& page) {
    auto* tabs = qobject_cast<QTabWidget*>(&page);
    return tabs != nullptr ? tabs : page.findChild<QTabWidget*>();
}

QWidget* makePage(Page page, Session& session) {
    switch (page) {
    case Page::Start:
        return new StartPage(session);
    case Page::Transcripts:
        return new TranscriptsPage(session);
    case Page::States:
        return new StatesPage(session);
    case Page::Compare:
        return new ComparePage(session);
    case Page::Generations:
        return makeGenerationsPage(session);
    case Page::Inside:
        return new InsidePage(session);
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
