#include "formats/files/unsupported.h"

#include "support/strings.h"

#include <array>

namespace statelens {

std::string refusalOfBinary(std::string_view bytes) {
    static constexpr std::array<std::array<std::string_view, 2>, 7> signatures{
        {{"%PDF-", "a PDF; save its text as plain text"},
         {"\xD0\xCF\x11\xE0", "an old or password-protected Office file; save it as .xlsx, CSV or plain text"},
         {"PAR1\x15", "Parquet; export it as JSON Lines or CSV"},
         {"ARROW1", "an Arrow file; export it as JSON Lines or CSV"},
         {"SQLite format 3", "an SQLite database; export its table as CSV"},
         {"\x80\x04\x95", "a Python pickle; export it as JSON Lines"},
         {"Rar!\x1A", "a RAR archive; unpack it, and open the result"}}};
    for (const auto& [signature, refusal] : signatures) {
        if (bytes.starts_with(signature)) {
            return concat("this looks like ", refusal);
        }
    }
    return "";
}

std::string markupOf(std::string_view text) {
    static constexpr std::array<std::array<std::string_view, 2>, 14> openings{{{"<!doctypehtml", "HTML"},
                                                                               {"<html", "HTML"},
                                                                               {"<head>", "HTML"},
                                                                               {"<body", "HTML"},
                                                                               {"<table", "HTML"},
                                                                               {"<div", "HTML"},
                                                                               {"<p>", "HTML"},
                                                                               {"<!--", "HTML"},
                                                                               {"<?xml", "XML"},
                                                                               {"{\\rtf", "RTF"},
                                                                               {"\\documentclass", "LaTeX"},
                                                                               {"(define(", "PDDL"},
                                                                               {"[event\"", "a chess game in PGN"},
                                                                               {"webvtt", "subtitles"}}};
    // Lisp and LaTeX files often start with comments.
    text = trim(text);
    while (text.starts_with(';') || text.starts_with('%')) {
        text = trim(text.substr(std::min(text.find_first_of("\r\n"), text.size())));
    }
    const std::string start = join(wordsOf(asciiLower(text.substr(0, 100))), "");
    for (const auto& [opening, markup] : openings) {
        if (start.starts_with(opening)) {
            return std::string(markup);
        }
    }
    return "";
}

} // namespace statelens
