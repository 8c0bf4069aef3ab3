#pragma once

#include "widgets/session/session.h"

namespace statelens {

/// Each opens over `parent` without blocking, and acts through the session.
void showReadingChoices(QWidget* parent, Session& session, const ReadingQuestion& question);
void showBadRecords(QWidget* parent, Session& session, const QString& path, const ReadOptions& options,
                    const std::vector<std::string>& problems);
void showTextWorldMaker(QWidget* parent, Session& session);
void showWorld(QWidget* parent, Session& session, const WorldFiles& files);
void showDataSets(QWidget* parent, Session& session);
void showSplitting(QWidget* parent, Session& session);

} // namespace statelens
