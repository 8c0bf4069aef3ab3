#include "widgets/session/selection_model.h"

#include "formats/formats.h"

#include <algorithm>

namespace statelens {

std::string shortNameOf(const RunEntry& run) {
    const std::string prefix = run.study + ": ";
    if (run.study.empty() || !run.name.starts_with(prefix)) {
        return run.name;
    }
    std::vector<std::string> parts;
    const std::string stage = run.name.substr(prefix.size());
    for (const std::string_view part : split(stage, ", ")) {
        const std::vector<std::string> words = wordsOf(part);
        const bool isCount = words.size() == 2 && (words[0] == "train-examples" || words[0] == "annotations");
        parts.push_back(isCount ? concat(words[1], " ", replaced(words[0], "train-", "")) : std::string(part));
    }
    return join(parts, " · ");
}

SelectionModel::SelectionModel(WorkspaceStore& store, WindowState& state)
    : store_(store), selection_(state.selection), runColours_(state.runColours) {
    connect(&reading_, &Requests::failed, &store, &WorkspaceStore::problem);
    connect(&store, &WorkspaceStore::catalogueReplaced, this, &SelectionModel::replaceWhatIsGone);
    connect(&store, &WorkspaceStore::opened, this, &SelectionModel::changed);
}

void SelectionModel::replaceWhatIsGone() {
    const Catalogue& catalogue = store_.catalogue();
    if (catalogue.corpus(selection_.corpus) == nullptr) {
        selection_.corpus = catalogue.corpora.empty() ? "" : catalogue.corpora.front().id;
    }
    if (run() == nullptr) {
        selection_.run = catalogue.runs.empty() ? "" : catalogue.runs.front().id;
    }
    if (study() == nullptr) {
        selection_.study = catalogue.studies.empty() ? "" : catalogue.studies.front().report.plan.name;
    }
    if (loadedCorpus_ != selection_.corpus) {
        loadCorpus();
    }
    emit changed();
}

void SelectionModel::selectCorpus(const std::string& id) {
    if (id != selection_.corpus || !corpus_) {
        selection_.corpus = id;
        selection_.split.clear();
        selection_.entity.clear();
        loadCorpus();
        emit changed();
    }
}

void SelectionModel::selectSplit(const std::string& split) {
    if (std::exchange(selection_.split, split) != split) {
        const auto first = std::ranges::find(corpus_->transcripts, split, &Transcript::split);
        const bool isWithin = split.empty() || first == corpus_->transcripts.end() || transcript_->split == split;
        selectTranscript(isWithin ? selection_.transcript : first->id);
    }
}

void SelectionModel::selectTranscript(const std::string& id) {
    selection_.transcript = id;
    if (corpus_) {
        auto found = std::ranges::find(corpus_->transcripts, id, &Transcript::id);
        if (found == corpus_->transcripts.end()) {
            found = corpus_->transcripts.begin();
            selection_.transcript = found->id;
            selection_.step = 1;
        }
        transcript_ = {corpus_, &*found};
    }
    selectCell(selection_.step, selection_.entity);
}

void SelectionModel::selectCell(std::size_t step, const std::string& entity) {
    selection_.step = transcript_ ? std::min(step, transcript_->steps.size() - 1) : step;
    selection_.entity = entity;
    emit changed();
}

void SelectionModel::selectExample(const Example& example, const std::string& entity) {
    selection_.step = example.step;
    selection_.entity = entity;
    selectTranscript(corpus_->transcripts.at(example.transcript).id);
}

std::optional<Example> SelectionModel::example() const {
    if (!transcript_) {
        return std::nullopt;
    }
    return Example{static_cast<std::size_t>(transcript_.get() - corpus_->transcripts.data()), selection_.step};
}

void SelectionModel::selectRun(const std::string& id) {
    selection_.run = id;
    emit changed();
}

void SelectionModel::showRuns(std::vector<std::string> ids) {
    selection_.shownRuns = std::move(ids);
    emit changed();
}

std::vector<const RunEntry*> SelectionModel::usableRuns() const {
    std::vector<const RunEntry*> runs;
    for (const RunEntry& run : store_.catalogue().runs) {
        if (run.canAnswer() && transcript_ && run.record->domain == transcript_->domain) {
            runs.push_back(&run);
        }
    }
    return runs;
}

void SelectionModel::selectStudy(const std::string& name) {
    selection_.study = name;
    emit changed();
}

void SelectionModel::loadCorpus() {
    reading_.cancel();
    corpus_ = nullptr;
    transcript_ = nullptr;
    loadedCorpus_ = selection_.corpus;
    emit corpusChanged();
    if (const CorpusEntry* entry = store_.catalogue().corpus(loadedCorpus_)) {
        reading_.ask(
            [file = entry->file](const Task& task) { return std::make_shared<const Corpus>(readCorpus(file, task)); },
            [this](std::shared_ptr<const Corpus> corpus) {
                corpus_ = std::move(corpus);
                emit corpusChanged();
                selectTranscript(selection_.transcript);
            });
    }
}

void SelectionModel::selectPlace(const std::string& corpus, const std::string& transcript, std::size_t step,
                                 const std::string& entity) {
    if (store_.catalogue().corpus(corpus) != nullptr) {
        selectCorpus(corpus);
    }
    if (!transcript.empty()) {
        selection_.transcript = transcript;
        selection_.step = step;
    }
    selection_.entity = entity;
    selectTranscript(selection_.transcript);
}

std::vector<ShownRun> SelectionModel::shownRuns() {
    constexpr std::size_t letters = 26;
    const std::vector<const RunEntry*> usable = usableRuns();
    std::vector<ShownRun> shown;
    const auto show = [&](const std::string& id) {
        if (const auto found = std::ranges::find(usable, id, &RunEntry::id); found != usable.end()) {
            const std::size_t place = shown.size();
            const std::string letter =
                place < letters ? std::string(1, static_cast<char>('A' + place)) : concat(place + 1);
            shown.push_back({**found, letter, seriesOf(id)});
        }
    };
    std::ranges::for_each(selection_.shownRuns, show);
    if (shown.empty()) {
        show(selection_.run);
    }
    if (shown.empty() && !usable.empty()) {
        show(usable.front()->id);
    }
    return shown;
}

std::size_t SelectionModel::seriesOf(const std::string& runId) {
    return runColours_.try_emplace(runId, runColours_.size()).first->second;
}

} // namespace statelens
