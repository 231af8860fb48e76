// The tuning file: what was found in the debugger, kept as TOML. It works in shipping builds too.
#pragma once

#include <evscope/link_result.hpp>
#include <evscope/types.hpp>

#include <filesystem>
#include <map>
#include <optional>

namespace evscope {

class Bus;

struct CategoryTuning {
    std::optional<Priority> priority;
    std::optional<std::uint64_t> limit;   ///< 0: none.
    Overflow overflow = Overflow::refuse; ///< Goes with `limit`.
    friend bool operator==(const CategoryTuning&, const CategoryTuning&) = default;
};

/// What is absent stays as the game set it.
struct Tuning {
    std::optional<std::uint64_t> max_per_frame;
    std::optional<Duration> time_budget; ///< 0: none.
    std::map<std::string, CategoryTuning> categories;
    friend bool operator==(const Tuning&, const Tuning&) = default;
};

/// An error has the form `origin:line: cause`. At most 4 MiB is read.
LinkResult<Tuning> parse_tuning(std::string_view text, std::string_view origin = "tuning");
LinkResult<Tuning> load_tuning(const std::filesystem::path& file);

/// Fails for what `parse_tuning` would refuse, such as a category whose name is not UTF-8.
LinkResult<std::string> to_toml(const Tuning& tuning);
/// A failure leaves an existing file as it was.
LinkResult<> save_tuning(const Tuning& tuning, const std::filesystem::path& file);
/// Statements that do the same to a variable named `bus`.
std::string to_cpp(const Tuning& tuning);

/// On the bus's thread. Categories need not be declared yet.
void apply_tuning(Bus& bus, const Tuning& tuning);
/// Loads and applies. After any error, nothing is applied.
LinkResult<> apply_tuning(Bus& bus, const std::filesystem::path& file);

} // namespace evscope
