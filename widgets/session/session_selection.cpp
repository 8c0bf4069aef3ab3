#include "widgets/parts/theme.h"
#include "widgets/session/session.h"

#include <algorithm>

namespace statelens {

void Session::selectCorpus(const std::string& id) {
    if (id != selection().corpus || !corpus_) {
        state_.selection.corpus = id;
        state_.selection.split.clear();
        loadCorpus();
        emit selectionChanged();
    }
}

void Session::selectSplit(const std::string& split) {
    if (std::exchange(state_.selection.split, split) != split) {
        const auto first = std::ranges::find(corpus_->transcripts, split, &Transcript::split);
        const bool isWithin = split.empty() || first == corpus_->transcripts.end() || transcript_->split == split;
        selectTranscript(isWithin ? selection().transcript : first->id);
    }
}

void Session::selectTranscript(const std::string& id) {
    Selection& selection = state_.selection;
    selection.transcript = id;
    if (corpus_) {
        auto found = std::ranges::find(corpus_->transcripts, id, &Transcript::id);
        if (found == corpus_->transcripts.end()) {
            found = corpus_->transcripts.begin();
            selection.transcript = found->id;
            selection.step = 1;
        }
        transcript_ = {corpus_, &*found};
    }
    selectCell(selection.step, selection.entity);
}

void Session::selectCell(std::size_t step, const std::string& entity) {
    state_.selection.step = transcript_ ? std::min(step, transcript_->steps.size() - 1) : step;
    state_.selection.entity = entity;
    emit selectionChanged();
}

void Session::selectExample(const Example& example, const std::string& entity) {
    state_.selection.step = example.step;
    state_.selection.entity = entity;
    selectTranscript(corpus_->transcripts.at(example.transcript).id);
}

std::optional<Example> Session::example() const {
    if (!transcript_) {
        return std::nullopt;
    }
    return Example{static_cast<std::size_t>(transcript_.get() - corpus_->transcripts.data()), selection().step};
}

void Session::selectRun(const std::string& id) {
    state_.selection.run = id;
    emit selectionChanged();
}

void Session::showRuns(std::vector<std::string> ids) {
    state_.selection.shownRuns = std::move(ids);
    emit selectionChanged();
}

void Session::inspectRun(const std::string& id, Page page, const std::string& transcript, std::size_t step,
                         std::string corpus) {
    if (const RunEntry* entry = catalogue_.run(id);
        entry != nullptr && !entry->modelSaved && entry->weightsOnHost > 0) {
        fetchWeights(id, [=, this] { inspectRun(id, page, transcript, step, corpus); });
        return;
    }
    if (const RunEntry* entry = catalogue_.run(id); corpus.empty() && entry != nullptr) {
        corpus = entry->devCorpus;
    }
    inspectRuns({id}, page, transcript, step, corpus, std::string(selection().entity));
}

void Session::inspectRuns(const std::vector<std::string>& ids, Page page, const std::string& transcript,
                          std::size_t step, const std::string& corpus, const std::string& entity) {
    state_.selection.run = ids.back();
    state_.selection.shownRuns = ids;
    if (catalogue_.corpus(corpus) != nullptr) {
        selectCorpus(corpus);
    }
    state_.selection.step = transcript.empty() ? selection().step : step;
    state_.selection.entity = entity;
    selectTranscript(transcript.empty() ? selection().transcript : transcript);
    emit resultWanted(page);
}

std::vector<const RunEntry*> Session::usableRuns() const {
    std::vector<const RunEntry*> runs;
    for (const RunEntry& run : catalogue_.runs) {
        if (run.canAnswer() && transcript_ && run.record->domain == transcript_->domain) {
            runs.push_back(&run);
        }
    }
    return runs;
}

std::vector<ShownRun> Session::shownRuns() {
    const std::vector<const RunEntry*> usable = usableRuns();
    std::vector<ShownRun> shown;
    const auto show = [&](const std::string& id) {
        if (const auto found = std::ranges::find(usable, id, &RunEntry::id); found != usable.end()) {
            constexpr std::size_t letters = 26;
            const std::size_t place = shown.size();
            shown.push_back({**found,
                             place < letters ? std::string(1, static_cast<char>('A' + place)) : concat(place + 1),
                             colourOf(id)});
        }
    };
    std::ranges::for_each(selection().shownRuns, show);
    for (const std::string& id : {selection().run, usable.empty() ? "" : usable.front()->id}) {
        shown.empty() ? show(id) : void();
    }
    return shown;
}

QColor Session::colourOf(const std::string& runId) {
    return colours::ofSeries(state_.runColours.try_emplace(runId, state_.runColours.size()).first->second);
}

} // namespace statelens
