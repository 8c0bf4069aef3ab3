// Any file is either refused with an Error, or gives its tensors without reading past its end.

#include "models/weights/safetensors.h"
#include "input_file.h"
#include "support/error.h"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    using namespace statelens;
    try {
        const SafetensorsFile file(inputFile({bytes, size}));
        file.read("a", {2, 2}).sum();
        file.requireIntact();
    } catch (const Error&) {
        return 0;
    }
    return 0;
}
