#pragma once

#include "evaluation/audit.h"
#include "training/token_codec.h"

namespace statelens {

/// The same text, or the same game or story, in two splits.
AuditFinding findSharedTranscripts(const Corpus& corpus);
AuditFinding findOverlongContexts(const Corpus& corpus, const TokenCodec& codec, const std::string& model,
                                  const Task& task);
AuditFinding findOverlongStates(const Corpus& corpus, const std::string& layer, const TokenCodec& codec,
                                const std::string& model, const Task& task);
/// Steps whose annotation is not what the simulator makes of their text and the state before.
AuditFinding findDisagreements(const Corpus& corpus, const Task& task);
/// Only in a world whose rules define its transcripts, and not in published data.
AuditFinding findBrokenRules(const Corpus& corpus, const Task& task);
AuditFinding findUnmentionedEntities(const Corpus& corpus, const std::string& layer, const Task& task);

} // namespace statelens
