#pragma once

#include "support/strings.h"

#include <filesystem>
#include <stdexcept>

namespace statelens {

/// A failure whose message is fit to show to the user.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A fault in a file: "FILE: CAUSE" or "FILE, line N: CAUSE".
class FileError : public Error {
public:
    FileError(const std::filesystem::path& file, std::string_view cause) : Error(concat(file.string(), ": ", cause)) {}
    FileError(const std::filesystem::path& file, std::size_t line, std::string_view cause)
        : Error(concat(file.string(), ", line ", line, ": ", cause)) {}
};

/// A file that a later release wrote. It must be left as it is.
class NewerFormat : public FileError {
public:
    using FileError::FileError;
};

/// An impossible setting or combination of settings. The command line exits with 2.
class UsageError : public Error {
public:
    using Error::Error;
};

/// A server gave no answer, so it is not known whether it has what was asked for.
class Unreachable : public Error {
public:
    using Error::Error;
};

/// Unwinds work that was asked to stop.
class Cancelled : public std::exception {
public:
    const char* what() const noexcept override { return "stopped"; }
};

} // namespace statelens
