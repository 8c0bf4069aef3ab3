#include "widgets/shell/search.h"

#include "widgets/manual/manual_pages.h"
#include "widgets/shell/picker.h"

#include <QMenuBar>

namespace statelens {
namespace {

struct TextHit {
    std::string transcript;
    std::size_t step = 0;
    std::string excerpt;
};

constexpr std::size_t mostTextHits = 50;

/// It stops at one hit more than are shown, which tells that there are more.
std::vector<TextHit> findText(const Corpus& corpus, const QString& words, const Task& task) {
    constexpr qsizetype lettersBefore = 30;
    std::vector<TextHit> hits;
    for (const Transcript& transcript : corpus.transcripts) {
        throwIfStopped(task.stop);
        for (std::size_t step = 0; step < transcript.steps.size(); ++step) {
            const QString text = qs(transcript.steps[step].text);
            if (const qsizetype at = text.indexOf(words, 0, Qt::CaseInsensitive); at >= 0) {
                const QString excerpt = at > lettersBefore ? "…" + text.mid(at - lettersBefore, 160) : text.left(160);
                hits.push_back({transcript.id, step, excerpt.toStdString()});
            }
            if (hits.size() > mostTextHits) {
                return hits;
            }
        }
    }
    return hits;
}

void addCommands(std::vector<PickerEntry>& entries, const QMenuBar& bar) {
    for (const QMenu* menu : bar.findChildren<QMenu*>()) {
        for (QAction* action : menu->actions()) {
            if (action->isEnabled() && !action->isSeparator() && action->menu() == nullptr) {
                const QString kind =
                    menu->menuAction()->iconText() + "  " + action->shortcut().toString(QKeySequence::NativeText);
                entries.push_back(
                    {action->iconText().toStdString(), kind.toStdString(), [action] { action->trigger(); }});
            }
        }
    }
}

void addWorkspace(std::vector<PickerEntry>& entries, Session& session) {
    for (const StudyEntry& study : session.catalogue().studies) {
        entries.push_back({study.report.plan.name, "Study", [&session, name = study.report.plan.name] {
                               session.selection().selectStudy(name);
                               emit session.resultWanted(Page::Results);
                           }});
    }
    for (const CorpusEntry& corpus : session.catalogue().corpora) {
        entries.push_back({corpus.name, "Corpus", [&session, id = corpus.id] {
                               session.selection().selectCorpus(id);
                               emit session.pageWanted(Page::Transcripts);
                           }});
    }
    for (const RunEntry& run : session.catalogue().runs) {
        entries.push_back({run.name, "Run", [&session, id = run.id] {
                               session.selection().selectRun(id);
                               emit session.resultWanted(Page::Experiments);
                           }});
    }
}

std::vector<PickerEntry> entriesOfHits(const std::vector<TextHit>& hits, Session& session, const QString& words,
                                       QMainWindow& window) {
    std::vector<PickerEntry> entries;
    for (const TextHit& hit : std::span(hits).first(std::min(hits.size(), mostTextHits))) {
        entries.push_back({hit.excerpt, concat(hit.transcript, ", step ", hit.step), [&session, hit] {
                               session.selection().selectPlace("", hit.transcript, hit.step, "");
                               emit session.pageWanted(Page::Transcripts);
                           }});
    }
    if (hits.size() > mostTextHits) {
        entries.push_back({"There are more. List every transcript with these words", "", [&session, &window, words] {
                               emit session.pageWanted(Page::Transcripts);
                               window.findChild<QLineEdit*>("search")->setText(words);
                           }});
    }
    return entries;
}

} // namespace

void showSearch(QMainWindow& window, Session& session) {
    auto* picker = new Picker(&window, "Search", "A command, a run, a topic of the manual, or words of a transcript");
    std::vector<PickerEntry> entries;
    addCommands(entries, *window.menuBar());
    addWorkspace(entries, session);
    for (const ManualHeading& heading : manualHeadings()) {
        entries.push_back({heading.title.toStdString(), "Manual",
                           [&session, link = heading.link] { emit session.manualWanted(link); }});
    }
    picker->setEntries(std::move(entries));

    auto* searching = new Requests;
    searching->setParent(picker);
    QObject::connect(
        picker, &Picker::wordsChanged, picker, [&window, &session, picker, searching](const QString& typed) {
            searching->cancel();
            const QString words = typed.trimmed();
            if (const auto corpus = session.selection().corpus(); corpus && words.size() > 1) {
                searching->ask([corpus, words](const Task& task) { return findText(*corpus, words, task); },
                               [&window, &session, picker, words](const std::vector<TextHit>& hits) {
                                   picker->setFound(entriesOfHits(hits, session, words, window));
                               });
            }
        });
    picker->open();
}

} // namespace statelens
