// Any tokenizer.json is either refused with an Error, or turns text into tokens and back.

#include "input_file.h"
#include "support/error.h"
#include "text/tokenizer.h"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    using namespace statelens;
    try {
        const auto tokenizer = loadTokenizer(inputFile({bytes, size}, "tokenizer.json").parent_path());
        for (const std::string_view text : {std::string_view("<s>It's  42 caf\u00e9s\n\u6771 \xff"),
                                            std::string_view(bytes, size).substr(size / 2, 80)}) {
            tokenizer->decode(tokenizer->encode(text));
            tokenizer->decode(tokenizer->encodeContinuation(text));
        }
    } catch (const Error&) {
        return 0;
    }
    return 0;
}
