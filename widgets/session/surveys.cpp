#include "widgets/session/surveys.h"

namespace statelens {

Surveys::Surveys(Session& session) : QObject(&session), session_(session) {
    connect(&session.selection(), &SelectionModel::corpusChanged, this, [this] {
        reading_.cancel();
        entries_.clear();
    });
    connect(&session.jobs(), &JobBoard::ended, this, [this](const JobStatus& job) {
        if (entries_.erase(job.id) > 0) {
            emit changed();
        }
    });
}

std::string Surveys::jobIdOf(const RunEntry& run) const {
    return Workspace::surveyFile(run, session_.selection().corpusId(), session_.selection().split());
}

Surveys::Entry& Surveys::entryOf(const RunEntry& run) {
    const std::string file = jobIdOf(run);
    const auto [place, isNew] = entries_.try_emplace(file);
    if (isNew && session_.selection().corpus()) {
        using Outcome = std::pair<std::shared_ptr<const Survey>, std::string>;
        reading_.ask(
            [file, corpus = session_.selection().corpus(), layer = run.settings.layer](const Task&) -> Outcome {
                try {
                    return {std::filesystem::exists(file) ? std::make_shared<Survey>(readSurvey(file, *corpus, layer))
                                                          : nullptr,
                            ""};
                } catch (const Error& failure) {
                    return {nullptr, failure.what()};
                }
            },
            [this, file, run](const Outcome& outcome) {
                Entry& entry = entries_[file];
                entry.isRead = true;
                entry.survey = outcome.first;
                if (!outcome.second.empty()) {
                    emit session_.problem(QString::fromStdString(outcome.second));
                } else if (entry.isWanted && file == jobIdOf(run)) {
                    request(run);
                }
                emit changed();
            });
    }
    return place->second;
}

std::shared_ptr<const Survey> Surveys::of(const RunEntry& run) {
    return entryOf(run).survey;
}

bool Surveys::lacks(const RunEntry& run) {
    const Entry& entry = entryOf(run);
    return entry.isRead && !entry.survey;
}

void Surveys::request(const RunEntry& run) {
    entryOf(run).isWanted = true;
    if (lacks(run)) {
        session_.jobs().submit(surveyJob(run, session_.selection().corpusId(), session_.selection().corpus(),
                                         session_.selection().split()));
    }
}

} // namespace statelens
