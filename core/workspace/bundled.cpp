#include "workspace/bundled.h"

// C++20 has no #embed, so the assembler includes the bytes.
#define BUNDLE(function, file)                                                                                         \
    asm(".pushsection .rodata\n" #function "Begin: .incbin \"" STATELENS_DATASETS "/" file "\"\n" #function            \
        "End:\n.popsection");                                                                                          \
    extern "C" [[gnu::visibility("hidden")]] const char function##Begin[], function##End[];                            \
    std::string_view statelens::bundled::function() {                                                                  \
        return {function##Begin, function##End};                                                                       \
    }

BUNDLE(recorderScript, "record_textworld.py")
BUNDLE(textWorldRecording, "treasure-hunter.jsonl")
BUNDLE(dataSetCatalogue, "catalogue.json")
BUNDLE(exampleArchive, "example.tar.xz")
