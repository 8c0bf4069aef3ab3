#pragma once

#include "widgets/session/session.h"

class QWidget;

namespace statelens {

/// Resumes a run or a study where it was started. If someone else chose a host for it, the user is asked first.
void resumeWork(Session& session, const std::string& id, const Elsewhere& elsewhere, QWidget* parent);

/// "On gpu-box: " and the progress. If the place cannot be asked, that comes first.
QString describeElsewhere(const Elsewhere& elsewhere, const std::string& progress);

} // namespace statelens
