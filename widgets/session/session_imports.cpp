#include "corpus/splits.h"
#include "example/example.h"
#include "widgets/session/session.h"
#include "workspace/data_sets.h"
#include "worlds/world.h"
#include <QStandardPaths>

namespace statelens {
namespace {

struct ImportOutcome {
    std::optional<ReadingQuestion> question;
    std::vector<std::string> problems;
};

/// The warnings that another format or mapping would answer.
Warnings doubtsAbout(const Corpus& corpus) {
    Warnings doubts;
    for (const Warning& warning : corpus.warnings) {
        const bool isUnread = warning.kind == "unread_keys" || warning.kind == "unread_columns";
        if (warning.kind == "doubtful_format" || warning.kind == "guessed_columns" ||
            (isUnread && layersOf(corpus).empty())) {
            doubts.push_back(warning);
        }
    }
    return doubts;
}

/// Nothing where the user has to choose first, which the outcome then says.
std::optional<Corpus> readOrAsk(ReadingQuestion question, bool asksIfDoubtful, ImportOutcome& outcome,
                                const Task& task) {
    const std::filesystem::path source = question.path.toStdString();
    try {
        Corpus corpus = readCorpus(source, task, question.options);
        const Warnings doubts = asksIfDoubtful ? doubtsAbout(corpus) : Warnings();
        if (doubts.empty()) {
            return corpus;
        }
        question.reason = join(linesOf(doubts), "\n");
        question.isDoubt = true;
    } catch (const BadRecords& failure) {
        outcome.problems = failure.problems();
        return std::nullopt;
    } catch (const Error& failure) {
        if (std::error_code ignored; !std::filesystem::exists(source, ignored)) {
            throw;
        }
        question.reason = failure.what();
    }
    question.preview = previewTable(source, question.options);
    outcome.question = std::move(question);
    return std::nullopt;
}

} // namespace

void Session::showNewCorpus(const std::string& id) {
    selectCorpus(id);
    emit pageWanted(Page::Transcripts);
}

void Session::importPaths(const QStringList& paths) {
    for (const QString& path : paths) {
        disk_.ask([source = path.toStdString()](const Task&) { return isWorldPath(source); },
                  [this, path](bool isWorld) { isWorld ? openWorld(path) : importPath(path, {}, true); });
    }
}

void Session::importPath(const QString& path, const ReadOptions& options, bool asksIfDoubtful) {
    const auto outcome = std::make_shared<ImportOutcome>();
    change(
        [path, options, asksIfDoubtful, outcome](const Workspace& workspace, const Task& task) {
            std::optional<Corpus> corpus = readOrAsk({path, options}, asksIfDoubtful, *outcome, task);
            return corpus ? workspace.adoptCorpus(std::move(*corpus), path.toStdString(), task).id : "";
        },
        [this, path, options, outcome](const std::string& id) {
            if (outcome->question) {
                emit readingWanted(*outcome->question);
            } else if (!outcome->problems.empty()) {
                emit badRecordsFound(path, options, outcome->problems);
            } else {
                showNewCorpus(id);
            }
        });
}

void Session::chooseReading(const QString& path) {
    disk_.ask([source = path.toStdString()](const Task&) { return previewTable(source); },
              [this, path](const std::optional<TablePreview>& preview) {
                  emit readingWanted({.path = path, .preview = preview});
              });
}

void Session::addCorpus(std::string name, std::function<Corpus(const Task&)> make) {
    change([name = std::move(name), make = std::move(make)](
               const Workspace& workspace, const Task& task) { return workspace.addCorpus(make(task), name, {}).id; },
           [this](const std::string& id) { showNewCorpus(id); });
}

void Session::generateSample() {
    constexpr std::size_t sampleTranscripts = 2000;
    addCorpus("Generated Alchemy", [seed = 1'000'000 + catalogue_.corpora.size()](const Task&) {
        return Corpus{"generated", generateTranscripts(worldNamed("alchemy"), sampleTranscripts, seed)};
    });
}

void Session::openExample() {
    const QString folder = QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/statelens/example";
    disk_.ask(
        [example = Workspace(folder.toStdString())](const Task& task) {
            unpackExample(example, task);
            return example.folder();
        },
        [this](const std::filesystem::path& unpacked) {
            unpacked == workspace_.folder() ? emit resultWanted(Page::Results)
                                            : emit workspaceWanted(QString::fromStdString(unpacked));
        });
}

void Session::openTextWorldSample() {
    addCorpus("TextWorld sample", sampleTextWorld);
}

void Session::makeTextWorld(const RecordingOptions& options, bool installs) {
    const auto made = std::make_shared<std::string>();
    auto* waiting = new QObject(this);
    connect(&jobs_, &JobBoard::ended, waiting, [this, made, waiting](const JobStatus& job) {
        if (job.id == textWorldJobId) {
            waiting->deleteLater();
            if (!made->empty()) {
                change([made](const Workspace&, const Task&) { return *made; },
                       [this](const std::string& id) { showNewCorpus(id); });
            }
        }
    });
    jobs_.submit(textWorldJob(workspace_, options, installs, made));
}

void Session::splitCorpus(std::uint64_t seed) {
    if (const CorpusEntry* entry = catalogue_.corpus(selection().corpus); entry != nullptr && corpus_) {
        addCorpus(concat(entry->name, ", split ", seed), [whole = corpus_, format = entry->format, seed](const Task&) {
            Corpus corpus{format, whole->transcripts};
            if (!drawSplits(corpus, seed, true)) {
                throw Error("the corpus has too few different transcripts to split");
            }
            return corpus;
        });
    }
}

void Session::trainOnLayer(const std::string& layer, std::shared_ptr<const LayerStates> account) {
    // A run resumes only on the data that it began with, so it gets a copy that later edits leave alone.
    change(
        [corpus = corpus_, account = std::move(account), layer,
         name = catalogue_.corpus(selection().corpus)->name](const Workspace& workspace, const Task&) {
            return workspace.addCorpus(withLayer(*corpus, layer, *account), concat(name, " with ", layer), {}).id;
        },
        [this, layer](const std::string& id) {
            RunPlan plan{.trainCorpus = id, .settings = defaultSettings("multitask", tinyModel)};
            plan.settings.layer = layer;
            emit planWanted(plan);
        });
}

void Session::removeCorpus(const std::string& id) {
    change([id](const Workspace& workspace, const Task&) { return workspace.removeCorpus(id), id; },
           [](const std::string&) {});
}

} // namespace statelens
