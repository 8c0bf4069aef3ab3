#pragma once

#include "widgets/parts/controls.h"
#include "widgets/session/selection_model.h"

namespace statelens {

std::vector<Choice> corpusChoices(const Catalogue& catalogue);
/// Without the studies' test data.
std::vector<Choice> importedCorpusChoices(const Catalogue& catalogue);
/// Tiny, the usual pretrained models and the runs, by their model setting.
std::vector<Choice> modelChoices(const Catalogue& catalogue);
/// The runs that have something to answer by.
std::vector<Choice> runChoices(const Catalogue& catalogue);
std::vector<Choice> shownRunChoices(const std::vector<ShownRun>& runs);
/// Each explains itself on hover.
std::vector<Choice> methodChoices(const std::vector<std::string>& names);

} // namespace statelens
