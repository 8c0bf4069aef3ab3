// Any chat template is either refused with an Error, or gives a text.

#include "input_file.h"
#include "support/error.h"
#include "text/chat/chat_format.h"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    using namespace statelens;
    try {
        if (const auto format = ChatFormat::of(inputFile({bytes, size}, "chat_template.jinja").parent_path())) {
            format->textOf({{"user", "Where is the key?"}, {"assistant", "<think>Hm.</think> Here."}, {"user", ""}});
        }
    } catch (const Error&) {
        return 0;
    }
    return 0;
}
