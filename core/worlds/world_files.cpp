#include "worlds/world_files.h"

#include "support/files.h"
#include "support/text_file.h"
#include "worlds/pddl/pddl_world.h"

#include <algorithm>

namespace statelens {
namespace fs = std::filesystem;
namespace {

constexpr const char* domainFileName = "domain.pddl";
constexpr const char* wordingFileName = "wording.json";
constexpr const char* problemsFolderName = "problems";

bool isPddlFile(const fs::path& path) {
    std::error_code ignored;
    return asciiLower(path.extension().string()) == ".pddl" && !path.filename().string().starts_with('.') &&
           fs::is_regular_file(path, ignored);
}

WorldFile readWorldFile(const fs::path& path) {
    std::error_code failure;
    if (const std::uintmax_t bytes = fs::file_size(path, failure); !failure && bytes > maxWorldFileBytes) {
        throw FileError(path, concat("has more than the limit of ", maxWorldFileBytes, " bytes"));
    }
    // The same world saved on another system must keep its fingerprint.
    return {path, replaced(replaced(readTextFile(path), "\r\n", "\n"), "\r", "\n")};
}

std::vector<fs::path> pddlFilesIn(const fs::path& folder) {
    std::vector<fs::path> paths;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
        if (isPddlFile(entry.path())) {
            paths.push_back(entry.path());
        }
    }
    std::ranges::sort(paths);
    return paths;
}

} // namespace

bool isWorldPath(const fs::path& path) {
    return isPddlFile(path) || isPddlFile(path / domainFileName);
}

WorldFiles readWorldFiles(const fs::path& path) {
    if (!isWorldPath(path)) {
        throw FileError(path, concat("is no world, which is a folder with a ", domainFileName));
    }
    const fs::path domain = isPddlFile(path) ? path : path / domainFileName;
    const fs::path folder = domain.has_parent_path() ? domain.parent_path() : ".";
    WorldFiles files{readWorldFile(domain), {folder / wordingFileName}};
    if (std::error_code ignored; fs::exists(files.wording.path, ignored)) {
        files.wording = readWorldFile(files.wording.path);
    }
    for (const fs::path& problem : pddlFilesIn(folder / problemsFolderName)) {
        files.problems.push_back(readWorldFile(problem));
    }
    // A folder may hold several domains, each with problems of its own.
    for (const fs::path& other : files.problems.empty() ? pddlFilesIn(folder) : std::vector<fs::path>()) {
        if (WorldFile file = readWorldFile(other); pddl::isProblemOf(file, files.domain)) {
            files.problems.push_back(std::move(file));
        }
    }
    return files;
}

void writeWorldFiles(const fs::path& folder, const WorldFiles& files) {
    for (const WorldFile& problem : files.problems) {
        writeFileAtomically(folder / problemsFolderName / problem.path.filename(), problem.text);
    }
    writeFileAtomically(folder / wordingFileName, files.wording.text.empty() ? "{}\n" : files.wording.text);
    writeFileAtomically(folder / domainFileName, files.domain.text);
}

std::shared_ptr<const World> makeWorld(const WorldFiles& files) {
    return std::make_shared<pddl::PddlWorld>(files, pddl::Origin::Files);
}

std::shared_ptr<const World> openWorld(const std::string& place) {
    const bool isBuiltIn = !isWorldPath(place) && std::ranges::count(domainNames(), place) > 0;
    return isBuiltIn ? worldNamed(place).shared() : makeWorld(readWorldFiles(place));
}

std::shared_ptr<const World> openWorldOfTranscripts(const std::string& place) {
    std::shared_ptr<const World> world = openWorld(place);
    if (!world->hasSimulator() || !world->simulator().fillsInStates()) {
        throw UsageError(concat("a world is a folder with a ", domainFileName, ", or blocks or boxes; ", place,
                                " transcripts name their domain themselves"));
    }
    return world;
}

std::string completeWording(const WorldFiles& files) {
    const pddl::Rules rules(files);
    return rules.wording.toJson(rules.domain, pddl::readProblems(files, rules.domain)).dump(2) + "\n";
}

Json toJson(const WorldFiles& files) {
    return {{domainFileName, files.domain.text}, {wordingFileName, files.wording.text}};
}

Json toJson(const std::shared_ptr<const World>& world) {
    if (!world) {
        return nullptr;
    }
    return world->files() != nullptr ? toJson(*world->files()) : Json(world->name());
}

std::shared_ptr<const World> worldFromJson(const Json& json) {
    if (!json.is_object()) {
        return json.is_null() ? nullptr : worldNamed(json.get<std::string>()).shared();
    }
    return makeWorld({{domainFileName, json.at(domainFileName)}, {wordingFileName, json.at(wordingFileName)}});
}

} // namespace statelens
