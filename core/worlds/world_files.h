#pragma once

// A world's folder, and the copies of it that transcripts and runs carry.

#include "corpus/transcript.h"
#include "support/json.h"

namespace statelens {

inline constexpr std::size_t maxWorldFileBytes = 4'000'000;

struct WorldFile {
    std::filesystem::path path; ///< for messages
    std::string text;
};

struct WorldFiles {
    WorldFile domain;
    WorldFile wording; ///< its text is empty if there is none
    std::vector<WorldFile> problems;
};

/// Whether it is a folder with a domain.pddl, or a PDDL file.
bool isWorldPath(const std::filesystem::path& path);
/// `path` is the folder, or the domain's file in it. Problems lie beside that file or under "problems".
WorldFiles readWorldFiles(const std::filesystem::path& path);
void writeWorldFiles(const std::filesystem::path& folder, const WorldFiles& files);
WorldFiles blocksWorldFiles();

/// A fault in the files is a FileError with its line.
std::shared_ptr<const World> makeWorld(const WorldFiles& files);
/// The world at this path, or else the built-in one of this name.
std::shared_ptr<const World> openWorld(const std::string& place);
/// The same, of the worlds that plain transcripts can be put into.
std::shared_ptr<const World> openWorldOfTranscripts(const std::string& place);
/// A wording.json that has every action, predicate and object, with the wordings that are made from names.
std::string completeWording(const WorldFiles& files);

/// Without the problems.
Json toJson(const WorldFiles& files);
/// Its files, or the name of a built-in one, or null.
Json toJson(const std::shared_ptr<const World>& world);
std::shared_ptr<const World> worldFromJson(const Json& json);

} // namespace statelens
