// A parsed filter, and the words of its language.
#pragma once

#include "payload_literals.hpp"

#include <evscope/filter.hpp>

#include <array>

namespace evscope {
namespace filtering {

/// Indexed by Fact.
inline constexpr std::array<std::string_view, raw(Fact::field)> keywords{
    "category", "owner",  "site",     "id",      "cause", "frame", "wait",
    "depth",    "method", "priority", "outcome", "time",  "thread"};
inline constexpr std::string_view name_stops = "()|&=!<>~\"";
inline constexpr std::string_view value_stops = "()|&,";

/// Two more than Outcome has: any kind of drop, and an end that fell in a gap.
inline constexpr std::uint8_t outcome_dropped = raw(Outcome::cancelled) + 1;
inline constexpr std::uint8_t outcome_unknown = outcome_dropped + 1;

/// `Fact::field` for a word that is not a keyword.
[[nodiscard]] Fact fact_named(std::string_view word) noexcept;
/// The names that `fact` can equal, indexed by value; none if it is not an enumeration.
[[nodiscard]] std::vector<std::string_view> choices_of(Fact fact);

enum class Operator : std::uint8_t { equal, not_equal, less, at_most, greater, at_least, contains };

struct Number {
    double real = 0;
    std::optional<payload::Integer> integer;
};

/// A value as written, in every form that it can be read in.
struct Literal {
    std::string text;
    bool pattern = false; ///< Unquoted and with a `*`.
    std::optional<Number> number;
    std::optional<Number> range_end; ///< For `10..20`.
    std::uint32_t line = 0;          ///< For a site; 0: any.
};

/// One step of a field's path.
struct Step {
    std::string name;
    std::optional<std::uint64_t> index;
};

struct Node {
    enum class Kind : std::uint8_t { all, any, negation, test, text };
    Kind kind = Kind::test;
    Fact fact = Fact::category;
    Operator op = Operator::equal;
    std::vector<Node> children;
    std::vector<Literal> values;
    std::vector<Step> path;
};

[[nodiscard]] bool contains_ignoring_case(std::string_view text, std::string_view part) noexcept;

} // namespace filtering

struct Filter::Program {
    filtering::Node root;
    std::uint32_t facts = 0; ///< A bit for each Fact.
    std::vector<std::string> fields;
};

} // namespace evscope
