#include "formats/native_reader.h"
#include "formats/readers.h"
#include "formats/records/record_keys.h"

#include <algorithm>

namespace statelens {
namespace {

constexpr Doubt messageWithoutText{"unread_messages", "messages, or parts of them, hold no text and are not read",
                                   "Word a tool call or an image as text if it is a step."};

/// As the chat interfaces write it, or as ShareGPT does.
bool isChatMessage(const Document& value) {
    return (value.contains("role") && value.contains("content")) || (value.contains("from") && value.contains("value"));
}

/// Empty if no key holds a list of messages.
std::string messagesKeyOf(const Document& record) {
    if (isChatMessage(firstStepOf(record, "messages"))) {
        return "messages";
    }
    for (const auto& item : record.items()) {
        if (record.is_object() && isChatMessage(firstStepOf(record, item.key()))) {
            return item.key();
        }
    }
    return "";
}

class ChatFile {
public:
    ChatFile(const SourceFile& file, Reading& reading) : file_(file), reading_(reading), native_(file, reading) {}

    /// A record is a chat with its messages under some key, a list of messages, or one message.
    void add(Document record, std::size_t number) {
        if (isChatMessage(record)) {
            addLoneMessage(std::move(record), number);
            return;
        }
        if (record.is_array()) {
            record = {{"messages", std::move(record)}};
        }
        const std::string key = messagesKeyOf(record);
        if (key.empty()) {
            throw Error(R"(a chat needs "messages", each with "role" and "content")");
        }
        Document steps = Document::array();
        for (Document& message : takeField(record, key)) {
            addStep(std::move(message), number, steps);
        }
        Document chat = takeNames(record, number);
        chat["steps"] = std::move(steps);
        record.update(chat);
        native_.add(record.dump(), number);
    }

    void finish() {
        for (const LooseChat& loose : looseChats_) {
            reading_.attempt(file_, loose.number, [&] { native_.add(loose.chat.dump(), loose.number); });
        }
    }

private:
    struct LooseChat {
        Document chat;
        std::size_t number;
    };

    /// Takes the id, the split and the group, under the native file's keys.
    Document takeNames(Document& record, std::size_t number) const {
        const ColumnMapping& mapping = reading_.options().columns;
        const RecordKeys keys = keysOf(record, mapping);
        Document names = Document::object();
        for (const auto& [role, key] : {std::pair("transcript", "id"), {"split", "split"}, {"group", "group"}}) {
            // The id of a lone message is its own, and not its chat's.
            const bool isOfMessage = isChatMessage(record) && !mapping.contains(role) && keys.byRole.contains(role) &&
                                     keys.byRole.at(role) == "id";
            if (keys.byRole.contains(role) && !isOfMessage) {
                names[key] = takeField(record, keys.byRole.at(role));
            } else if (mapping.contains(role) && !mapping.at(role).empty()) {
                throw unmappedColumn(file_, number, mapping.at(role), keys.all);
            }
        }
        return names;
    }

    void addLoneMessage(Document message, std::size_t number) {
        Document names = takeNames(message, number);
        const auto [place, isNew] = places_.emplace(names.value("id", Document()).dump(), looseChats_.size());
        if (isNew) {
            names["steps"] = Document::array();
            looseChats_.push_back({std::move(names), number});
        }
        addStep(std::move(message), number, looseChats_[place->second].chat["steps"]);
    }

    void addStep(Document message, std::size_t number, Document& steps) {
        if (!message.is_object()) {
            throw Error(concat("a message must be an object, but is a JSON ", message.type_name()));
        }
        if (message.contains("from") && message.contains("value")) {
            message["role"] = takeField(message, "from");
            message["content"] = takeField(message, "value");
        }
        const Document content = takeField(message, "content");
        std::vector<std::string> texts;
        for (const Document& part : content.is_array() ? content : Document::array({content})) {
            const Document& text = part.contains("text") ? part["text"] : part;
            if (text.is_string() && !cellTextOf(text).empty()) {
                texts.push_back(cellTextOf(text));
            } else {
                reading_.note(messageWithoutText, file_, number, (part.is_structured() ? part : message).dump());
            }
        }
        if (!texts.empty()) {
            message["text"] = join(texts, "\n");
            steps.push_back(std::move(message));
        }
    }

    const SourceFile& file_;
    Reading& reading_;
    NativeRecords native_;
    std::vector<LooseChat> looseChats_; ///< gathered from records that are one message each
    std::map<std::string, std::size_t> places_;
};

bool recognisesChat(const SourceFile& file, const ReadOptions& options) {
    const Document& sample = file.sample();
    // A user who maps the text or the states to other keys wants more than the messages.
    const auto isMapped = [&](const std::string& role) {
        const auto name = options.columns.find(role);
        return name != options.columns.end() && !name->second.empty() && name->second != "content" &&
               contains(file.text, '"' + name->second + '"');
    };
    if (sample.contains("steps") || isMapped("text") || isMapped(statesRole)) {
        return false;
    }
    return isChatMessage(sample.is_array() && !sample.empty() ? sample.front() : sample) ||
           !messagesKeyOf(sample).empty();
}

std::string readChat(const SourceFile& file, Reading& reading) {
    ChatFile chats(file, reading);
    reading.forEachNumberedRecord(file, [&](const Document& record, std::size_t number) { chats.add(record, number); });
    chats.finish();
    return "chat";
}

} // namespace

Reader chatReader() {
    return {.name = "chat", .recognises = recognisesChat, .read = readChat, .readsJson = true, .since = Edition::Third};
}

} // namespace statelens
