#include "widgets/session/session.h"

#include "widgets/session/follower.h"
#include "widgets/session/own_layers.h"
#include "widgets/session/surveys.h"

namespace statelens {

Session::Session(const std::filesystem::path& folder, double tourScale)
    : store_(folder), memory_(store_), selection_(store_, memory_.state()), importer_(*this),
      launcher_(*this, tourScale), surveys_(new Surveys(*this)), ownLayers_(new OwnLayers(*this)) {
    constexpr int tickMilliseconds = 300;
    new Follower(*this);
    connect(&store_, &WorkspaceStore::problem, this, &Session::problem);
    connect(&timer_, &QTimer::timeout, this, [this] {
        jobs_.refresh();
        if (!store_.disk().isBusy()) {
            save();
        }
        store_.watch();
        emit tick();
    });
    timer_.start(tickMilliseconds);
    store_.reread();
}

void Session::inspectRun(const std::string& id, Page page, const std::string& transcript, std::size_t step,
                         std::string corpus) {
    const RunEntry* entry = catalogue().run(id);
    if (entry != nullptr && !entry->modelSaved && entry->weightsOnHost > 0) {
        launcher_.fetchWeights(id, [=, this] { inspectRun(id, page, transcript, step, corpus); });
        return;
    }
    if (entry != nullptr && corpus.empty()) {
        corpus = entry->devCorpus;
    }
    inspectRuns({id}, page, transcript, step, corpus, std::string(selection_.entity()));
}

void Session::inspectRuns(const std::vector<std::string>& ids, Page page, const std::string& transcript,
                          std::size_t step, const std::string& corpus, const std::string& entity) {
    selection_.selectRun(ids.back());
    selection_.showRuns(ids);
    selection_.selectPlace(corpus, transcript, step, entity);
    emit resultWanted(page);
}

void Session::save() {
    // Until the workspace is open, and once it is closing, the stored jobs are those that are to be resumed.
    if (store_.isOpen() && !isClosed_) {
        windowState().activeJobs = jobs_.activeIds();
    }
    memory_.save();
}

void Session::close() {
    jobs_.refresh();
    save();
    isClosed_ = true;
    jobs_.close();
}

} // namespace statelens
