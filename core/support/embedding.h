#pragma once

#include <string_view>

/// Defines a function that gives the bytes of a file of the project. C++20 has no #embed, so the assembler includes
/// them.
#define BUNDLE(function, file)                                                                                         \
    asm(".pushsection .rodata\n" #function "Begin: .incbin \"" STATELENS_ROOT "/" file "\"\n" #function                \
        "End:\n.popsection");                                                                                          \
    extern "C" [[gnu::visibility("hidden")]] const char function##Begin[], function##End[];                            \
    std::string_view function() {                                                                                      \
        return {function##Begin, function##End};                                                                       \
    }
