#include "toml.hpp"

#include <evscope/files.hpp>
#include <evscope/payload.hpp>
#include <evscope/tuning.hpp>

namespace evscope {
namespace {

/// Exact, and as short as it can be.
std::string milliseconds(Duration time) {
    constexpr Duration::rep per_millisecond = 1'000'000;
    std::string fraction = std::to_string(per_millisecond + time.count() % per_millisecond).substr(1);
    fraction.erase(fraction.find_last_not_of('0') + 1);
    return std::to_string(time.count() / per_millisecond) + (fraction.empty() ? "" : "." + fraction);
}

std::string toml_string(const std::string& text) {
    std::ostringstream out;
    out << toml::toml_formatter{toml::value<std::string>{text}, toml::format_flags::none};
    return out.str();
}

/// Octal escapes, since a hexadecimal one would run on into the next character.
std::string cpp_string(std::string_view text) {
    std::string literal = "\"";
    for (const char c : text) {
        const auto byte = static_cast<unsigned char>(c);
        if (c == '"' || c == '\\') {
            literal += {'\\', c};
        } else if (byte >= ' ' && byte <= '~') {
            literal += c;
        } else {
            const auto digit = [byte](unsigned shift) { return static_cast<char>('0' + ((byte >> shift) & 7U)); };
            literal += {'\\', digit(6), digit(3), digit(0)};
        }
    }
    return literal + "\"";
}

} // namespace

LinkResult<std::string> to_toml(const Tuning& tuning) {
    std::string text = "# Apply with evscope::apply_tuning(bus, file). What is absent stays as the game set it.\n";
    if (tuning.max_per_frame) {
        text += "max_per_frame = " + std::to_string(*tuning.max_per_frame) + "\n";
    }
    if (tuning.time_budget) {
        text += "time_budget_ms = " + milliseconds(*tuning.time_budget) + "\n";
    }
    for (const auto& [name, category] : tuning.categories) {
        const std::string table = "\n[categories." + toml_string(name) + "]\n";
        if (const LinkResult<Tuning> alone = parse_tuning(table + "limit = 0");
            !alone || !alone->categories.contains(name)) {
            return LinkError{"a tuning file cannot name the category " + quote(name) +
                             "; copy the tuning as C++ instead"};
        }
        text += table;
        if (category.priority) {
            text += "priority = \"" + std::string{to_string(*category.priority)} + "\"\n";
        }
        if (category.limit) {
            text += "limit = " + std::to_string(*category.limit) + "\noverflow = \"" +
                    std::string{to_string(category.overflow)} + "\"\n";
        }
    }
    // Never hand out a file that the game would then refuse.
    if (const LinkResult<Tuning> reread = parse_tuning(text); !reread) {
        return LinkError{reread.error()};
    }
    return text;
}

LinkResult<> save_tuning(const Tuning& tuning, const std::filesystem::path& file) {
    const LinkResult<std::string> text = to_toml(tuning);
    if (!text) {
        return LinkError{"cannot write " + to_utf8(file) + ": " + text.error()};
    }
    LinkResult<OutputFile> output = OutputFile::create(file);
    if (!output) {
        return LinkError{output.error()};
    }
    const LinkResult<> written = output->write(*text);
    return written ? output->finish() : written;
}

std::string to_cpp(const Tuning& tuning) {
    std::string code;
    if (tuning.max_per_frame) {
        code += "bus.set_max_per_frame(" + std::to_string(*tuning.max_per_frame) + ");\n";
    }
    if (tuning.time_budget) {
        const auto micro = std::chrono::duration_cast<std::chrono::microseconds>(*tuning.time_budget);
        code += "bus.set_time_budget(std::chrono::" +
                (micro == *tuning.time_budget ? "microseconds{" + std::to_string(micro.count())
                                              : "nanoseconds{" + std::to_string(tuning.time_budget->count())) +
                "});\n";
    }
    for (const auto& [name, category] : tuning.categories) {
        if (category.priority) {
            code += "bus.set_priority(" + cpp_string(name) +
                    ", evscope::Priority::" + std::string{to_string(*category.priority)} + ");\n";
        }
        if (category.limit) {
            code += "bus.set_limit(" + cpp_string(name) + ", " + std::to_string(*category.limit) +
                    ", evscope::Overflow::" + std::string{to_string(category.overflow)} + ");\n";
        }
    }
    return code;
}

} // namespace evscope
