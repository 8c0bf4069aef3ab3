#include "support/hash.h"

#include "support/files.h"

#include <openssl/sha.h>

#include <array>

namespace statelens {

std::string sha256(std::string_view bytes) {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
    std::string hex;
    for (const unsigned char byte : digest) {
        hex += "0123456789abcdef"[byte >> 4];
        hex += "0123456789abcdef"[byte & 15];
    }
    return hex;
}

std::string sha256OfFile(const std::filesystem::path& file) {
    return sha256(MappedFile(file).bytes());
}

} // namespace statelens
