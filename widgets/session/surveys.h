#pragma once

#include "analysis/survey.h"
#include "widgets/session/session.h"

namespace statelens {

/// The runs' surveys of the selected corpus and split.
class Surveys : public QObject {
    Q_OBJECT

public:
    explicit Surveys(Session& session);

    /// Null until it has been read, which this starts, or if there is none.
    std::shared_ptr<const Survey> of(const RunEntry& run);
    /// Whether it is known that there is none.
    bool lacks(const RunEntry& run);
    /// Starts a job that makes it, unless there is one.
    void request(const RunEntry& run);
    std::string jobIdOf(const RunEntry& run) const;

signals:
    void changed();

private:
    struct Entry {
        bool isRead = false;
        bool isWanted = false;
        std::shared_ptr<const Survey> survey;
    };

    Entry& entryOf(const RunEntry& run);

    Session& session_;
    std::map<std::string, Entry> entries_; ///< by file
    Requests reading_;
};

} // namespace statelens
