#include "widgets/inside/inside_subject.h"

namespace statelens {

std::pair<Corpus, EntityAt> InsideSubject::inSplit() const {
    Corpus part{.format = corpus->format, .warnings = corpus->warnings};
    EntityAt within = cell;
    for (std::size_t index = 0; index < corpus->transcripts.size(); ++index) {
        const Transcript& transcript = corpus->transcripts[index];
        if (index == cell.example.transcript) {
            within.example.transcript = part.transcripts.size();
        }
        if (split.empty() || transcript.split == split || index == cell.example.transcript) {
            part.transcripts.push_back(transcript);
        }
    }
    return {std::move(part), within};
}

} // namespace statelens
