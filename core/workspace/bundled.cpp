#include "workspace/bundled.h"

#include "support/embedding.h"

namespace statelens::bundled {

BUNDLE(recorderScript, "datasets/record_textworld.py")
BUNDLE(textWorldRecording, "datasets/treasure-hunter.jsonl")
BUNDLE(dataSetCatalogue, "datasets/catalogue.json")

} // namespace statelens::bundled
