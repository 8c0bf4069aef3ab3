#pragma once

#include <filesystem>
#include <string>

/// The names in a workspace, for the files that define Workspace.
namespace statelens::layout {

inline const std::string corporaFolder = "corpora";
inline const std::string plansFolder = "plans";
inline const std::string namesFolder = "names";
inline const std::string runsFolder = "runs";
inline const std::string workersFolder = "workers";
inline const std::string corpusEntryFile = "corpus.json";
inline const std::string transcriptsFile = "transcripts.jsonl";
inline const std::string windowFile = "window.json";

inline bool isThere(const std::filesystem::path& path) {
    std::error_code ignored;
    return std::filesystem::exists(path, ignored);
}

} // namespace statelens::layout
