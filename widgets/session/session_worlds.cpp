// The part of Session that opens worlds, and makes or reads their transcripts.

#include "widgets/session/session.h"

namespace statelens {

void Session::openWorld(const QString& path) {
    disk_.ask([source = path.toStdString()](const Task&) { return readWorldFiles(source); },
              [this](const WorldFiles& files) { emit worldWanted(files); });
}

void Session::openOwnWorld() {
    const std::shared_ptr<const World> world = transcript_ ? transcript_->own.world : nullptr;
    if (!world) {
        emit problem("The selected transcripts belong to no world of your own. Open a domain.pddl first.");
        return;
    }
    disk_.ask([workspace = workspace_, world](const Task&) { return workspace.filesOf(*world); },
              [this](const WorldFiles& files) { emit worldWanted(files); });
}

void Session::generateIn(const WorldFiles& files, std::size_t count, std::uint64_t seed, const TranscriptShape& shape) {
    change(
        [=](const Workspace& workspace, const Task& task) {
            const std::shared_ptr<const World> world = makeWorld(files);
            const Corpus corpus = generateCorpus(*world, count, seed, shape, task);
            workspace.keepWorld(*world, files);
            return workspace.addCorpus(corpus, "Generated " + world->name(), {}).id;
        },
        [this](const std::string& id) { showNewCorpus(id); });
}

void Session::importInto(const WorldFiles& files, const QString& path) {
    disk_.ask(
        [workspace = workspace_, files](const Task&) {
            ReadOptions options;
            options.world = makeWorld(files);
            workspace.keepWorld(*options.world, files);
            return options;
        },
        [this, path](const ReadOptions& options) { importPath(path, options, true); });
}

void Session::generateBoxes() {
    constexpr std::size_t transcripts = 1000;
    addCorpus("Generated Boxes", [seed = 1'000'000 + catalogue_.corpora.size()](const Task& task) {
        return generateCorpus(worldNamed("boxes"), transcripts, seed, {}, task);
    });
}

} // namespace statelens
