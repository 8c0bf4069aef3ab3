#pragma once

#include "text/unigram.h"

namespace statelens {

// Transformers now saves T5's vocabulary without spiece.model, and the SentencePiece library neither builds a model
// from a vocabulary nor shows its normalisation rules. These two cover the few fields of its format that are needed.

UnigramVocabulary parseSentencePieceModel(std::string_view bytes);

/// A model that only splits words: it normalises nothing and never produces a special token but the unknown one.
std::string serializeSentencePieceModel(const UnigramVocabulary& vocabulary);

} // namespace statelens
