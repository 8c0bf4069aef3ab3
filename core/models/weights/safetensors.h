#pragma once

#include "support/files.h"

#include <ATen/ATen.h>

#include <map>
#include <memory>
#include <span>

namespace statelens {

/// One safetensors file. Its whole header is checked against the file's size before any tensor is touched. It stays
/// open, so that all tensors come from one saving even if a trainer replaces the file meanwhile.
class SafetensorsFile {
public:
    explicit SafetensorsFile(std::filesystem::path file);

    const std::filesystem::path& path() const { return path_; }
    bool contains(const std::string& name) const { return entries_.contains(name); }
    std::vector<std::string> names() const;
    const std::vector<std::int64_t>& shapeOf(const std::string& name) const { return entries_.at(name).shape; }
    /// An fp32 copy on the CPU. Throws if the tensor is missing or has another shape.
    at::Tensor read(const std::string& name, at::IntArrayRef shape) const;
    std::string metadata(const std::string& key) const;
    /// Throws unless the note and the tensors are as writeSealed() left them.
    void requireIntact() const;

private:
    struct Entry {
        std::string type;
        std::vector<std::int64_t> shape;
        std::uint64_t begin = 0;
        std::uint64_t end = 0;
    };

    void readHeader(std::string_view header, std::uint64_t dataStart, std::uint64_t dataSize);

    void readBytes(std::uint64_t begin, std::span<char> bytes) const;
    std::string bytesAt(std::uint64_t begin, std::uint64_t end) const;

    std::filesystem::path path_;
    std::shared_ptr<const FileDescriptor> file_;
    std::map<std::string, Entry> entries_;
    std::map<std::string, std::string> metadata_;
};

void writeSafetensors(const std::filesystem::path& file, const std::map<std::string, at::Tensor>& tensors,
                      std::map<std::string, std::string> metadata = {});

/// With the metadata "note", and a checksum of that and the tensors.
void writeSealed(const std::filesystem::path& file, const std::map<std::string, at::Tensor>& tensors,
                 const std::string& note);

/// A model folder's model.safetensors, or the shards that its index lists.
std::vector<SafetensorsFile> openModelWeights(const std::filesystem::path& folder);

} // namespace statelens
