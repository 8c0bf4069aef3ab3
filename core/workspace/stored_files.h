#pragma once

#include "workspace/window_state.h"

/// The workspace's own JSON files. Each carries a version and is written by rename.
namespace statelens::stored {

inline constexpr int version = 2;

/// Without `id` and `file`, which follow from where the entry lies.
CorpusEntry readCorpusEntry(const std::filesystem::path& file);
void write(const std::filesystem::path& file, const CorpusEntry& entry);

RunPlan readPlan(const std::filesystem::path& file);
void write(const std::filesystem::path& file, const RunPlan& plan);

std::string readLabel(const std::filesystem::path& file);
void writeLabel(const std::filesystem::path& file, const std::string& label);

WindowState readWindowState(const std::filesystem::path& file);
void write(const std::filesystem::path& file, const WindowState& state);

} // namespace statelens::stored
