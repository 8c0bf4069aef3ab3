#include "workspace/bundled.h"

#include "workspace/embedding.h"

namespace statelens::bundled {

BUNDLE(recorderScript, "record_textworld.py")
BUNDLE(textWorldRecording, "treasure-hunter.jsonl")
BUNDLE(dataSetCatalogue, "catalogue.json")

} // namespace statelens::bundled
