#include "widgets/session/importer.h"

#include "corpus/splits.h"
#include "example/example.h"
#include "widgets/session/preferences.h"
#include "widgets/session/session.h"
#include "workspace/data_sets.h"
#include "worlds/world.h"

#include <QStandardPaths>

namespace statelens {

void Importer::showNewCorpus(const std::string& id) {
    session_.selection().selectCorpus(id);
    emit session_.pageWanted(Page::Transcripts);
}

void Importer::importPaths(const QStringList& paths) {
    for (const QString& path : paths) {
        session_.store().disk().ask([source = path.toStdString()](const Task&) { return isWorldPath(source); },
                                    [this, path](bool isWorld) {
                                        if (isWorld) {
                                            openWorld(path);
                                        } else {
                                            importPath(path, {}, true);
                                        }
                                    });
    }
}

void Importer::importPath(const QString& path, const ReadOptions& options, bool asksIfDoubtful) {
    const auto outcome = std::make_shared<ImportOutcome>();
    session_.store().create(
        [path, options, asksIfDoubtful, outcome, known = preferences::columnMappings()](const Workspace& workspace,
                                                                                        const Task& task) {
            std::optional<Corpus> corpus = readOrAsk({path, options}, asksIfDoubtful, known, *outcome, task);
            return corpus ? workspace.adoptCorpus(std::move(*corpus), path.toStdString(), task).id : "";
        },
        [this, path, options, outcome](const std::string& id) {
            if (outcome->question) {
                emit session_.readingWanted(*outcome->question);
            } else if (!outcome->problems.empty()) {
                emit session_.badRecordsFound(path, options, outcome->problems);
            } else {
                showNewCorpus(id);
            }
        });
}

void Importer::chooseReading(const QString& path) {
    session_.store().disk().ask([source = path.toStdString()](const Task&) { return previewTable(source); },
                                [this, path](const std::optional<TablePreview>& preview) {
                                    emit session_.readingWanted({.path = path, .preview = preview});
                                });
}

void Importer::addCorpus(std::string name, std::function<Corpus(const Task&)> make) {
    session_.store().create(
        [name = std::move(name), make = std::move(make)](const Workspace& workspace, const Task& task) {
            return workspace.addCorpus(make(task), name, {}).id;
        },
        [this](const std::string& id) { showNewCorpus(id); });
}

void Importer::generateSample() {
    constexpr std::size_t sampleTranscripts = 2000;
    addCorpus("Generated Alchemy", [seed = 1'000'000 + session_.catalogue().corpora.size()](const Task&) {
        return Corpus{"generated", generateTranscripts(worldNamed("alchemy"), sampleTranscripts, seed)};
    });
}

void Importer::openExample() {
    const QString folder = QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/statelens/example";
    session_.store().disk().ask(
        [example = Workspace(folder.toStdString())](const Task& task) {
            unpackExample(example, task);
            return example.folder();
        },
        [this](const std::filesystem::path& unpacked) {
            if (unpacked == session_.workspace().folder()) {
                emit session_.resultWanted(Page::Results);
            } else {
                emit session_.workspaceWanted(QString::fromStdString(unpacked));
            }
        });
}

void Importer::openTextWorldSample() {
    addCorpus("TextWorld sample", sampleTextWorld);
}

void Importer::makeTextWorld(const RecordingOptions& options, bool installs) {
    const auto made = std::make_shared<std::string>();
    auto* waiting = new QObject(this);
    connect(&session_.jobs(), &JobBoard::ended, waiting, [this, made, waiting](const JobStatus& job) {
        if (job.id == textWorldJobId) {
            waiting->deleteLater();
            if (!made->empty()) {
                session_.store().change([](const Workspace&) {}, [this, made] { showNewCorpus(*made); });
            }
        }
    });
    session_.jobs().submit(textWorldJob(session_.workspace(), options, installs, made));
}

void Importer::splitCorpus(std::uint64_t seed) {
    if (const CorpusEntry* entry = session_.catalogue().corpus(session_.selection().corpusId());
        entry != nullptr && session_.selection().corpus()) {
        addCorpus(concat(entry->name, ", split ", seed),
                  [whole = session_.selection().corpus(), format = entry->format, seed](const Task&) {
                      Corpus corpus{format, whole->transcripts};
                      if (!drawSplits(corpus, seed, true)) {
                          throw Error("the corpus has too few different transcripts to split");
                      }
                      return corpus;
                  });
    }
}

void Importer::trainOnLayer(const std::string& layer, std::shared_ptr<const LayerStates> states) {
    // A run resumes only on the data that it began with, so it gets a copy that later edits leave alone.
    session_.store().create(
        [corpus = session_.selection().corpus(), states = std::move(states), layer,
         name = session_.catalogue().corpus(session_.selection().corpusId())->name](const Workspace& workspace,
                                                                                    const Task&) {
            return workspace.addCorpus(withLayer(*corpus, layer, *states), concat(name, " with ", layer), {}).id;
        },
        [this, layer](const std::string& id) {
            RunPlan plan{.trainCorpus = id, .settings = defaultSettings("multitask", tinyModel)};
            plan.settings.layer = layer;
            emit session_.planWanted(plan);
        });
}

void Importer::openWorld(const QString& path) {
    session_.store().disk().ask([source = path.toStdString()](const Task&) { return readWorldFiles(source); },
                                [this](const WorldFiles& files) { emit session_.worldWanted(files); });
}

void Importer::openOwnWorld() {
    const std::shared_ptr<const World> world =
        session_.selection().transcript() ? session_.selection().transcript()->own.world : nullptr;
    if (!world) {
        emit session_.problem("The selected transcripts belong to no world of your own. Open a domain.pddl first.");
        return;
    }
    session_.store().disk().ask(
        [workspace = session_.workspace(), world](const Task&) { return workspace.filesOf(*world); },
        [this](const WorldFiles& files) { emit session_.worldWanted(files); });
}

void Importer::generateIn(const WorldFiles& files, std::size_t count, std::uint64_t seed,
                          const TranscriptShape& shape) {
    session_.store().create(
        [=](const Workspace& workspace, const Task& task) {
            const std::shared_ptr<const World> world = makeWorld(files);
            const Corpus corpus = generateCorpus(*world, count, seed, shape, task);
            workspace.keepWorld(*world, files);
            return workspace.addCorpus(corpus, "Generated " + world->name(), {}).id;
        },
        [this](const std::string& id) { showNewCorpus(id); });
}

void Importer::importInto(const WorldFiles& files, const QString& path) {
    session_.store().disk().ask(
        [workspace = session_.workspace(), files](const Task&) {
            ReadOptions options;
            options.world = makeWorld(files);
            workspace.keepWorld(*options.world, files);
            return options;
        },
        [this, path](const ReadOptions& options) { importPath(path, options, true); });
}

void Importer::generateBoxes() {
    constexpr std::size_t transcripts = 1000;
    addCorpus("Generated Boxes", [seed = 1'000'000 + session_.catalogue().corpora.size()](const Task& task) {
        return generateCorpus(worldNamed("boxes"), transcripts, seed, {}, task);
    });
}

void Importer::removeCorpus(const std::string& id) {
    session_.store().change([id](const Workspace& workspace) { workspace.removeCorpus(id); });
}

} // namespace statelens
