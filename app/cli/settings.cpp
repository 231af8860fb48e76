#include "settings.hpp"

#include "console.hpp"

#include <evscope/bus.hpp>
#include <evscope/format.hpp>
#include <evscope/payload.hpp>

#include <charconv>

namespace evscope::cli {
namespace {

/// The words of `set`, read from left to right.
class Words {
public:
    explicit Words(const std::vector<std::string>& words) : words_{words.begin(), words.end()} {}

    [[nodiscard]] bool empty() const { return words_.empty(); }

    /// In lower case, with underscores. `NAME=VALUE` counts as two words.
    std::string setting() {
        std::string name = next("a setting");
        if (const std::size_t equals = name.find('='); equals != std::string::npos) {
            words_.push_front(name.substr(equals + 1));
            name.erase(equals);
        }
        for (char& c : name) {
            c = c == '-' ? '_' : static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
        }
        return setting_ = name;
    }

    std::string next(std::string_view what) {
        if (words_.empty()) {
            throw Failure{fmt::format("{} needs {}", setting_, what)};
        }
        std::string word = std::move(words_.front());
        words_.pop_front();
        return word;
    }

    std::uint64_t count() {
        const std::string word = next("a number");
        std::uint64_t value = 0;
        const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
        if (error != std::errc{} || end != word.data() + word.size() || value > max_event_count) {
            throw Failure{
                fmt::format("{} must be a whole number from 0 to {}, not '{}'", setting_, max_event_count, word)};
        }
        return value;
    }

    Duration time() {
        const std::string word = next("a time");
        if (const std::optional<Duration> time = parse_duration(word == "off" ? "0" : word)) {
            return *time;
        }
        throw Failure{fmt::format("{} must be a time such as 500us or 1.5ms, or off, not '{}'", setting_, word)};
    }

    /// Takes the next word if it names one of `choices`.
    template <class Enum> std::optional<Enum> choice(std::initializer_list<Enum> choices) {
        for (const Enum option : choices) {
            if (!words_.empty() && words_.front() == to_string(option)) {
                words_.pop_front();
                return option;
            }
        }
        return std::nullopt;
    }

private:
    std::deque<std::string> words_;
    std::string setting_;
};

std::vector<std::pair<std::string, std::string>> lines_of(const Tuning& tuning) {
    std::vector<std::pair<std::string, std::string>> lines{
        {"MAX_PER_FRAME", std::to_string(*tuning.max_per_frame)},
        {"time_budget", tuning.time_budget == Duration{} ? "off" : format_duration(*tuning.time_budget)}};
    for (const auto& [name, category] : tuning.categories) {
        if (category.priority) {
            lines.emplace_back("priority " + printable(name), to_string(*category.priority));
        }
        if (category.limit) {
            lines.emplace_back("limit " + printable(name),
                               fmt::format("{} {}", *category.limit, to_string(category.overflow)));
        }
    }
    return lines;
}

} // namespace

Tuning wanted_tuning(const SetArguments& arguments) {
    Tuning tuning = arguments.from.empty() ? Tuning{} : expect(load_tuning(path_from_utf8(arguments.from)));
    for (Words words{arguments.words}; !words.empty();) {
        if (const std::string setting = words.setting(); setting == "max_per_frame") {
            tuning.max_per_frame = words.count();
        } else if (setting == "time_budget") {
            tuning.time_budget = words.time();
        } else if (setting == "priority") {
            CategoryTuning& category = tuning.categories[words.next("a category")];
            category.priority = words.choice({Priority::high, Priority::normal, Priority::low});
            if (!category.priority) {
                throw Failure{"priority needs a category, and then high, normal or low"};
            }
        } else if (setting == "limit") {
            CategoryTuning& category = tuning.categories[words.next("a category")];
            category.limit = words.count();
            category.overflow = words.choice({Overflow::refuse, Overflow::drop_oldest}).value_or(Overflow::refuse);
        } else {
            throw Failure{"there is no setting '" + setting +
                          "'; there are MAX_PER_FRAME, time_budget, priority and limit"};
        }
    }
    return tuning;
}

std::vector<Command> commands_or_failure(const Tuning& wanted, const Model& model) {
    const auto [commands, unknown] = commands_for(wanted, model);
    if (!unknown.empty()) {
        throw Failure{"the game has no category '" + unknown.front() + "'; nothing was changed"};
    }
    for (const Command& command : commands) {
        const auto needed = capability_for(command);
        if (const Capabilities can = model.source().capabilities; !(can.*needed)) {
            const char* const lacking = needed == &Capabilities::cap      ? "MAX_PER_FRAME"
                                        : needed == &Capabilities::budget ? "its time budget"
                                                                          : "priorities or limits";
            throw Failure{fmt::format("the game does not let {} be set{}; nothing was changed", lacking,
                                      can.cap ? "" : ", as with a read-only server"),
                          Exit::no};
        }
    }
    return commands;
}

void print_changes(const Tuning& before, const Tuning& after) {
    const auto lines = lines_of(before);
    const std::map<std::string, std::string> earlier{lines.begin(), lines.end()};
    for (const auto& [name, value] : lines_of(after)) {
        const auto was = earlier.find(name);
        print_line("{} {}{}", name, was != earlier.end() && was->second != value ? was->second + " -> " : "", value);
    }
}

} // namespace evscope::cli
