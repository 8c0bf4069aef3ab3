#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace statelens::textworld {

enum class Verb { Look, Inventory, Wait, Go, Examine, Take, Drop, Put, Insert, Open, Close, Lock, Unlock, Eat };

/// As typed, its nouns are words; once resolved, they are the names of things.
struct Command {
    Verb verb = Verb::Look;
    std::string object; ///< for Go, the direction
    std::string other;  ///< the holder or the key
};

/// Each way to read what a player typed, with or without "> ". Nouns are in lower case, without articles.
std::vector<Command> parseCommand(std::string_view text);

/// The commands in one line, as in "take mug and key, then go east". A plain command, or text that is none, is alone.
std::vector<std::string> commandsInLine(std::string_view line);

/// As the engine lists it, such as "take old key from chest".
std::string textOf(const Command& command);

/// A name in the form that parseCommand() gives nouns.
std::string asNoun(std::string_view name);
/// Whether each word of the noun is in the name, as "key" is in "old key".
bool canMean(const std::string& noun, std::string_view name);

} // namespace statelens::textworld
