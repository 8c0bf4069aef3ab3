#include "models/weights/safetensors.h"

#include "support/hash.h"
#include "support/json.h"

#include <fcntl.h>
#include <unistd.h>

#include <bit>
#include <set>

namespace statelens {
namespace fs = std::filesystem;
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors files are little-endian");

constexpr std::uint64_t maxHeaderBytes = 16'000'000;
constexpr std::uint64_t lengthBytes = 8;

std::optional<at::ScalarType> floatingType(const std::string& name) {
    static const std::map<std::string, at::ScalarType> types{
        {"F32", at::kFloat}, {"F16", at::kHalf}, {"BF16", at::kBFloat16}};
    const auto found = types.find(name);
    return found == types.end() ? std::nullopt : std::optional(found->second);
}

bool fillsExactly(const std::vector<std::int64_t>& shape, at::ScalarType type, std::uint64_t bytes) {
    std::uint64_t size = c10::elementSize(type);
    for (const auto extent : shape) {
        if (extent < 0 || __builtin_mul_overflow(size, extent, &size)) {
            return false;
        }
    }
    return size == bytes;
}

} // namespace

SafetensorsFile::SafetensorsFile(fs::path file)
    : path_(std::move(file)), file_(std::make_shared<FileDescriptor>(path_, O_RDONLY | O_NONBLOCK)) {
    const auto size = static_cast<std::uint64_t>(std::max<off_t>(0, lseek(file_->get(), 0, SEEK_END)));
    if (size < lengthBytes) {
        throw FileError(path_, "is cut off: it is too short to hold a safetensors header");
    }
    std::uint64_t headerSize = 0;
    std::memcpy(&headerSize, bytesAt(0, lengthBytes).data(), lengthBytes);
    if (headerSize > std::min(maxHeaderBytes, size - lengthBytes)) {
        throw FileError(path_, concat("is cut off or not a safetensors file: it claims a header of ", headerSize,
                                      " bytes, and has ", size, " in all"));
    }
    try {
        const auto dataStart = lengthBytes + headerSize;
        readHeader(bytesAt(lengthBytes, dataStart), dataStart, size - dataStart);
    } catch (const Json::exception& failure) {
        throw FileError(path_, "has a damaged header: " + describe(failure));
    }
}

void SafetensorsFile::readBytes(std::uint64_t begin, std::span<char> bytes) const {
    while (!bytes.empty()) {
        const ssize_t count = pread(file_->get(), bytes.data(), bytes.size(), static_cast<off_t>(begin));
        if (count <= 0) {
            throw FileError(path_, concat("cannot be read at byte ", begin));
        }
        begin += count;
        bytes = bytes.subspan(count);
    }
}

std::string SafetensorsFile::bytesAt(std::uint64_t begin, std::uint64_t end) const {
    std::string bytes(end - begin, '\0');
    readBytes(begin, bytes);
    return bytes;
}

void SafetensorsFile::readHeader(std::string_view header, std::uint64_t dataStart, std::uint64_t dataSize) {
    const Document fields = parseDocument(header, path_);
    std::set<std::pair<std::uint64_t, std::uint64_t>> taken;
    for (const auto& [name, field] : fields.get_ref<const Document::object_t&>()) {
        if (name == "__metadata__") {
            field.get_to(metadata_);
            continue;
        }
        const auto offsets = field.at("data_offsets").get<std::array<std::uint64_t, 2>>();
        if (offsets[1] > dataSize) {
            throw FileError(path_, concat("is cut off: tensor ", name, " ends at byte ", offsets[1],
                                          " of the data, which has ", dataSize));
        }
        Entry entry{field.at("dtype"), field.at("shape"), dataStart + offsets[0], dataStart + offsets[1]};
        const auto type = floatingType(entry.type);
        if (offsets[0] > offsets[1] || (type && !fillsExactly(entry.shape, *type, offsets[1] - offsets[0]))) {
            throw FileError(path_,
                            concat("has a damaged header: the shape of tensor ", name, " does not fit its bytes"));
        }
        if (entry.begin < entry.end) {
            const auto [place, isNew] = taken.emplace(entry.begin, entry.end);
            if (!isNew || (place != taken.begin() && std::prev(place)->second > entry.begin) ||
                (std::next(place) != taken.end() && std::next(place)->first < entry.end)) {
                throw FileError(path_, concat("has a damaged header: tensor ", name, " overlaps another"));
            }
        }
        entries_.emplace(name, std::move(entry));
    }
}

at::Tensor SafetensorsFile::read(const std::string& name, at::IntArrayRef shape) const {
    const auto found = entries_.find(name);
    if (found == entries_.end()) {
        throw FileError(path_, concat("tensor ", name, " is missing"));
    }
    const Entry& entry = found->second;
    const auto type = floatingType(entry.type);
    if (!type) {
        throw FileError(path_, concat("tensor ", name, " has type ", entry.type, "; F32, F16 and BF16 are supported"));
    }
    if (shape != at::IntArrayRef(entry.shape)) {
        throw FileError(path_, concat("tensor ", name, " has shape ", at::IntArrayRef(entry.shape),
                                      ", but the configuration needs ", shape));
    }
    // Reading, unlike mapping, does not count the file as the process's memory.
    const at::Tensor tensor = at::empty(shape, *type);
    readBytes(entry.begin, {static_cast<char*>(tensor.data_ptr()), tensor.nbytes()});
    return tensor.to(at::kFloat);
}

std::vector<std::string> SafetensorsFile::names() const {
    std::vector<std::string> all;
    std::ranges::transform(entries_, std::back_inserter(all), [](const auto& entry) { return entry.first; });
    return all;
}

std::string SafetensorsFile::metadata(const std::string& key) const {
    const auto found = metadata_.find(key);
    if (found == metadata_.end()) {
        throw FileError(path_, concat("its header lacks \"", key, "\""));
    }
    return found->second;
}

void SafetensorsFile::requireIntact() const {
    std::string parts = metadata("note");
    for (const auto& [name, entry] : entries_) {
        parts += name + sha256(bytesAt(entry.begin, entry.end));
    }
    if (sha256(parts) != metadata("checksum")) {
        throw FileError(path_, "is damaged: its checksum is wrong");
    }
}

void writeSealed(const fs::path& file, const std::map<std::string, at::Tensor>& tensors, const std::string& note) {
    std::string parts = note;
    for (const auto& [name, tensor] : tensors) {
        const at::Tensor host = tensor.detach().cpu().contiguous();
        parts += name + sha256({static_cast<const char*>(host.const_data_ptr()), host.nbytes()});
    }
    writeSafetensors(file, tensors, {{"note", note}, {"checksum", sha256(parts)}});
}

void writeSafetensors(const fs::path& file, const std::map<std::string, at::Tensor>& tensors,
                      std::map<std::string, std::string> metadata) {
    metadata["format"] = "pt";
    Json fields{{"__metadata__", metadata}};
    std::uint64_t offset = 0;
    for (const auto& [name, tensor] : tensors) {
        if (tensor.scalar_type() != at::kFloat) {
            throw std::logic_error("only fp32 tensors are written");
        }
        fields[name] = {
            {"dtype", "F32"}, {"shape", tensor.sizes().vec()}, {"data_offsets", {offset, offset + tensor.nbytes()}}};
        offset += tensor.nbytes();
    }
    std::string header = fields.dump();
    header.resize((header.size() + 7) / 8 * 8, ' ');
    const std::uint64_t headerSize = header.size();

    AtomicFile output(file);
    output.write({reinterpret_cast<const char*>(&headerSize), lengthBytes});
    output.write(header);
    for (const auto& [name, tensor] : tensors) {
        const at::Tensor host = tensor.detach().cpu().contiguous();
        output.write({static_cast<const char*>(host.const_data_ptr()), host.nbytes()});
    }
    output.commit();
}

std::vector<SafetensorsFile> openModelWeights(const fs::path& folder) {
    const fs::path single = folder / "model.safetensors";
    const fs::path index = folder / "model.safetensors.index.json";
    if (fs::exists(single)) {
        return {SafetensorsFile(single)};
    }
    if (!fs::exists(index)) {
        throw FileError(folder, "has no model.safetensors; only safetensors weights are read, and Transformers' "
                                "save_pretrained() writes them");
    }
    std::set<std::string> shards;
    try {
        const Json fields = readJsonFile(index);
        for (const Json& shard : fields.at("weight_map")) {
            shards.insert(shard.get<std::string>());
        }
    } catch (const Json::exception& failure) {
        throw FileError(index, "is damaged: " + describe(failure));
    }
    std::vector<SafetensorsFile> files;
    for (const std::string& shard : shards) {
        if (fs::path(shard).has_parent_path()) {
            throw FileError(index, concat("shard \"", shard, "\" is outside the model's folder"));
        }
        files.emplace_back(folder / shard);
    }
    if (files.empty()) {
        throw FileError(index, "lists no shards");
    }
    return files;
}

} // namespace statelens
