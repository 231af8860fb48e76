#include "system/failures.hpp"
#include "system/system.hpp"
#include "toml.hpp"

#include <evscope/bus.hpp>
#include <evscope/files.hpp>

#include <algorithm>
#include <cmath>
#include <set>

namespace evscope {
namespace {

constexpr std::size_t max_file_bytes = std::size_t{4} << 20U;
/// Tables nest by the dots in a key, and toml++ recurses through them.
constexpr std::size_t max_line_bytes = 2048;
constexpr double max_budget_ms = 3'600'000;

struct Mistake {
    std::size_t line;
    std::string cause;
};

[[noreturn]] void reject(const toml::node& at, std::string cause) {
    throw Mistake{at.source().begin.line, std::move(cause)};
}

std::string lower_case(std::string_view text) {
    std::string lower{text};
    std::ranges::transform(lower, lower.begin(),
                           [](char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; });
    return lower;
}

std::string shown(const toml::node& value) {
    if (!value.is_value()) {
        return value.is_table() ? "a table" : "a list";
    }
    std::ostringstream text;
    text << toml::toml_formatter{value, toml::format_flags::none};
    return text.str();
}

std::uint64_t read_count(const std::string& key, const toml::node& value) {
    const std::optional<std::int64_t> count = value.value_exact<std::int64_t>();
    if (!count || *count < 0 || *count > std::int64_t{max_event_count}) {
        reject(value,
               key + " must be a whole number from 0 to " + std::to_string(max_event_count) + ", not " + shown(value));
    }
    return static_cast<std::uint64_t>(*count);
}

Duration read_milliseconds(const std::string& key, const toml::node& value) {
    const std::optional<double> time = value.is_number() ? value.value<double>() : std::nullopt;
    if (!time || !(*time >= 0 && *time <= max_budget_ms)) {
        reject(value, key + " must be a number of milliseconds from 0 to 3600000, not " + shown(value));
    }
    return std::chrono::round<Duration>(std::chrono::duration<double, std::milli>{*time});
}

template <class Enum>
Enum read_choice(const std::string& key, const toml::node& value, std::initializer_list<Enum> choices) {
    const std::string given = lower_case(value.value_or(std::string_view{}));
    std::string names;
    for (const Enum choice : choices) {
        if (given == to_string(choice)) {
            return choice;
        }
        names += (names.empty() ? "\"" : " or \"") + std::string{to_string(choice)} + "\"";
    }
    reject(value, key + " must be " + names + ", not " + shown(value));
}

/// Keys are read without regard to case, so one can be given twice where TOML sees two.
class Keys {
public:
    std::string once(const toml::key& key, const toml::node& value) {
        std::string name = lower_case(key.str());
        if (!seen_.insert(name).second) {
            reject(value, name + " is given twice");
        }
        return name;
    }

private:
    std::set<std::string> seen_;
};

/// `[categories.ai.footstep]` and `[categories."ai.footstep"]` are the same category.
void read_category(const std::string& name, const toml::node& node, Tuning& tuning) {
    if (!node.is_table()) {
        reject(node, "the category '" + name + "' must be a table of priority, limit and overflow");
    }
    CategoryTuning category;
    const toml::node* overflow = nullptr;
    Keys keys;
    for (const auto& [key, value] : *node.as_table()) {
        if (value.is_table()) {
            read_category(name + "." + std::string{key.str()}, value, tuning);
        } else if (const std::string setting = keys.once(key, value); setting == "priority") {
            category.priority = read_choice(setting, value, {Priority::high, Priority::normal, Priority::low});
        } else if (setting == "limit") {
            category.limit = read_count(setting, value);
        } else if (setting == "overflow") {
            category.overflow = read_choice(setting, value, {Overflow::refuse, Overflow::drop_oldest});
            overflow = &value;
        } else {
            reject(value, "unknown key '" + std::string{key.str()} + "' in the category '" + name +
                              "', which takes priority, limit and overflow");
        }
    }
    if (overflow != nullptr && !category.limit) {
        reject(*overflow, "overflow needs a limit in the category '" + name + "'");
    }
    if (category == CategoryTuning{}) {
        return;
    }
    if (name == "*" || name.ends_with(".*")) {
        reject(node, "'" + name + "' is a pattern; name each category");
    }
    if (!tuning.categories.emplace(name, category).second) {
        reject(node, "the category '" + name + "' is given twice");
    }
}

Tuning read_tuning(const toml::table& table) {
    Tuning tuning;
    Keys keys;
    for (const auto& [key, value] : table) {
        if (const std::string setting = keys.once(key, value); setting == "max_per_frame") {
            tuning.max_per_frame = read_count(setting, value);
        } else if (setting == "time_budget_ms") {
            tuning.time_budget = read_milliseconds(setting, value);
        } else if (setting != "categories") {
            reject(value, "unknown key '" + std::string{key.str()} +
                              "'; the keys are max_per_frame, time_budget_ms and categories");
        } else if (!value.is_table()) {
            reject(value, "categories must be a table, as in [categories.\"ai.footstep\"]");
        } else {
            for (const auto& [name, category] : *value.as_table()) {
                read_category(std::string{name.str()}, category, tuning);
            }
        }
    }
    return tuning;
}

void check_text(std::string_view text) {
    if (text.size() > max_file_bytes) {
        throw Mistake{1, "the file is larger than 4 MiB"};
    }
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
        throw Mistake{1, "the file is UTF-16; save it as UTF-8"};
    }
    for (std::size_t line = 1; !text.empty(); ++line) {
        const std::size_t length = std::min(text.find('\n'), text.size());
        if (length > max_line_bytes) {
            throw Mistake{line, "the line is longer than " + std::to_string(max_line_bytes) + " bytes"};
        }
        text.remove_prefix(std::min(length + 1, text.size()));
    }
}

} // namespace

LinkResult<Tuning> parse_tuning(std::string_view text, std::string_view origin) {
    try {
        check_text(text);
        const toml::parse_result parsed = toml::parse(text);
        if (!parsed) {
            throw Mistake{parsed.error().source().begin.line, std::string{parsed.error().description()}};
        }
        return read_tuning(parsed.table());
    } catch (const Mistake& mistake) {
        return LinkError{std::string{origin} + ":" + std::to_string(mistake.line) + ": " + mistake.cause};
    }
}

LinkResult<Tuning> load_tuning(const std::filesystem::path& file) {
    std::string text;
    const LinkResult<> read = sys::attempt("cannot read " + to_utf8(file), [&] {
        sys::File input{file, sys::File::Access::read};
        std::array<char, max_line_bytes> piece{};
        for (std::size_t count = 0; text.size() <= max_file_bytes && (count = input.read(piece)) > 0;) {
            text.append(piece.data(), count);
        }
    });
    return read ? parse_tuning(text, to_utf8(file)) : LinkError{read.error()};
}

} // namespace evscope
