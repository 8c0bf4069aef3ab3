#pragma once

#include "corpus/corpus.h"

#include <QWidget>

namespace statelens {

/// Asks for a fact without blocking, and completes its parts from the corpus's own words.
void askForFact(QWidget* parent, std::shared_ptr<const Corpus> corpus, const std::string& entity,
                const std::function<void(const Fact&)>& take);

} // namespace statelens
