#pragma once

#include "training/train.h"

#include <QWidget>

namespace statelens {

/// Edits the instructions and layouts beside the prompts that they give for a first context. It opens without
/// blocking, and `take` gets the request's settings with the edits.
void showPromptDialog(QWidget* parent, const TrainingRequest& request,
                      std::function<void(const TrainingSettings&)> take);

} // namespace statelens
