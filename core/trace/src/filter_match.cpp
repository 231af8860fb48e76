// Whether an event passes a parsed filter. Payloads are read in place.
#include "filter_program.hpp"
#include "payload_reader.hpp"

#include <algorithm>
#include <cmath>
#include <compare>

namespace evscope {
namespace filtering {

bool contains_ignoring_case(std::string_view text, std::string_view part) noexcept {
    return part.empty() || !std::ranges::search(text, part, {}, payload::lower, payload::lower).empty();
}

namespace {

using payload::Integer;
using payload::Scalar;

/// `*` stands for any run of characters.
bool matches_wildcards(std::string_view pattern, std::string_view text) noexcept {
    std::size_t star = pattern.find('*');
    if (!text.starts_with(pattern.substr(0, star))) {
        return false;
    }
    text.remove_prefix(star);
    for (;;) {
        pattern.remove_prefix(star + 1);
        star = pattern.find('*');
        if (star == std::string_view::npos) {
            return text.ends_with(pattern);
        }
        const std::size_t found = text.find(pattern.substr(0, star));
        if (found == std::string_view::npos) {
            return false;
        }
        text.remove_prefix(found + star);
    }
}

// The `holds` functions read `!=` as `=`; `any_value` negates it over all of a test's values together.

bool holds(Operator op, std::partial_ordering order) noexcept {
    switch (op) {
    case Operator::less:
        return std::is_lt(order);
    case Operator::at_most:
        return std::is_lteq(order);
    case Operator::greater:
        return std::is_gt(order);
    case Operator::at_least:
        return std::is_gteq(order);
    default:
        return op != Operator::contains && std::is_eq(order);
    }
}

std::partial_ordering compare(Integer value, const Number& number) noexcept {
    if (!number.integer) {
        return value.real() <=> number.real;
    }
    if (value.negative != number.integer->negative) {
        return number.integer->negative <=> value.negative;
    }
    return value.negative ? number.integer->magnitude <=> value.magnitude
                          : value.magnitude <=> number.integer->magnitude;
}

/// A float is compared as a float, so that `amount=0.1` finds 0.1f; and `nan` finds NaN.
std::partial_ordering compare(const Scalar& value, const Number& number) noexcept {
    if (std::isnan(value.floating) && std::isnan(number.real)) {
        return std::partial_ordering::equivalent;
    }
    return value.floating <=> (value.width == sizeof(float) ? static_cast<float>(number.real) : number.real);
}

template <class Value> bool number_holds(Operator op, const Value& value, const Literal& literal) noexcept {
    if (literal.range_end) {
        return std::is_gteq(compare(value, *literal.number)) && std::is_lteq(compare(value, *literal.range_end));
    }
    return literal.number && holds(op, compare(value, *literal.number));
}

bool text_holds(Operator op, std::string_view text, const Literal& literal) noexcept {
    if (op == Operator::contains) {
        return contains_ignoring_case(text, literal.text);
    }
    if (op > Operator::not_equal) {
        return !literal.number && holds(op, text <=> std::string_view{literal.text});
    }
    return literal.pattern ? matches_wildcards(literal.text, text) : text == literal.text;
}

bool integer_holds(Operator op, const FieldType& type, const Scalar& value, const Literal& literal) noexcept {
    const auto exact = [&](std::uint64_t bits) {
        return value.kind == FieldKind::signed_integer ? Integer::of(static_cast<std::int64_t>(bits))
                                                       : Integer{false, bits};
    };
    if (literal.number) {
        return number_holds(op, exact(value.bits), literal);
    }
    if (value.kind == FieldKind::boolean) {
        return text_holds(op, value.bits != 0 ? "true" : "false", literal);
    }
    return std::ranges::any_of(type.enumerators, [&](const Enumerator& named) {
        const auto bits = static_cast<std::uint64_t>(named.value);
        if (op > Operator::not_equal && op != Operator::contains) {
            return named.name == literal.text && holds(op, compare(exact(value.bits), {.integer = exact(bits)}));
        }
        return bits == value.bits && text_holds(op, named.name, literal);
    });
}

bool scalar_holds(Operator op, const FieldType& type, const Scalar& value, const Literal& literal) noexcept {
    if (value.kind == FieldKind::text) {
        return text_holds(op, value.text, literal);
    }
    return value.kind == FieldKind::floating ? number_holds(op, value, literal)
                                             : integer_holds(op, type, value, literal);
}

template <class Holds> bool any_value(const Node& node, Holds one_holds) noexcept {
    return std::ranges::any_of(node.values, one_holds) != (node.op == Operator::not_equal);
}

/// Looks for one value of the payload that is on a test's path, or below its end, and passes the test.
class FieldSearch {
public:
    FieldSearch(const Node& node, std::span<const std::byte> bytes) noexcept : node_{node}, reader_{bytes} {}

    bool found_in(const FieldType& schema) noexcept {
        const bool names_the_whole =
            schema.kind != FieldKind::structure && !node_.path.empty() && node_.path.front().name == "value";
        return visit(schema, names_the_whole ? 1 : 0, 0);
    }

private:
    /// A `step` for values that must only be read past.
    static constexpr std::size_t off_path = SIZE_MAX;

    bool visit(const FieldType& type, std::size_t step, int depth) noexcept {
        if (!reader_.enter(type, depth)) {
            return false;
        }
        if (!payload::is_composite(type.kind)) {
            const Scalar value = reader_.scalar(type);
            return step == node_.path.size() && reader_.ok() && value.kind != FieldKind::opaque && passes(type, value);
        }
        const bool list = type.kind == FieldKind::list;
        const std::size_t count = list ? reader_.length().stored : type.members.size();
        for (std::size_t i = 0; i < count && reader_.ok(); ++i) {
            const FieldType& part = type.members[list ? 0 : i];
            if (visit(part, step < node_.path.size() ? step_into(step, list, part, i) : step, depth + 1)) {
                return true;
            }
        }
        return false;
    }

    [[nodiscard]] std::size_t step_into(std::size_t step, bool list, const FieldType& part,
                                        std::size_t index) const noexcept {
        const Step& wanted = node_.path[step];
        if (list && !wanted.index) {
            return step;
        }
        return (list ? *wanted.index == index : wanted.name == part.name) ? step + 1 : off_path;
    }

    [[nodiscard]] bool passes(const FieldType& type, const Scalar& value) const noexcept {
        if (node_.kind == Node::Kind::text) {
            return scalar_holds(Operator::contains, type, value, node_.values.front());
        }
        return any_value(node_, [&](const Literal& literal) { return scalar_holds(node_.op, type, value, literal); });
    }

    const Node& node_;
    payload::Reader reader_;
};

bool payload_passes(const Node& node, const EventFacts& event) noexcept {
    return event.schema != nullptr && FieldSearch{node, event.payload}.found_in(*event.schema);
}

/// A file's name matches its whole path, or any part of it that follows a slash.
bool site_holds(Operator op, const EventFacts& event, const Literal& literal) noexcept {
    if (literal.line != 0 && literal.line != event.line) {
        return false;
    }
    for (std::string_view file = event.file;;) {
        if (text_holds(op, file, literal)) {
            return true;
        }
        const std::size_t slash = file.find_first_of("/\\");
        if (slash == std::string_view::npos) {
            return false;
        }
        file.remove_prefix(slash + 1);
    }
}

bool owner_holds(Operator op, const EventFacts& event, const Literal& literal) noexcept {
    if (event.owner == OwnerId::none) {
        return op <= Operator::not_equal && literal.text == "none";
    }
    return literal.number && op != Operator::contains ? number_holds(op, Integer{false, raw(event.owner)}, literal)
                                                      : text_holds(op, event.owner_name, literal);
}

bool outcome_holds(const EventFacts& event, const Literal& literal) noexcept {
    const std::uint64_t wanted = literal.number->integer->magnitude;
    if (event.lost) {
        return wanted == outcome_unknown;
    }
    return wanted == outcome_dropped ? is_dropped(event.outcome) : wanted == raw(event.outcome);
}

std::uint64_t number_of(Fact fact, const EventFacts& event) noexcept {
    switch (fact) {
    case Fact::id:
        return raw(event.id);
    case Fact::cause:
        return raw(event.cause);
    case Fact::frame:
        return raw(event.frame);
    case Fact::wait:
        return event.wait.count;
    case Fact::depth:
        return event.depth;
    case Fact::method:
        return raw(event.method);
    case Fact::priority:
        return raw(event.priority);
    case Fact::thread:
        return raw(event.thread);
    default:
        return static_cast<std::uint64_t>(std::max(event.time, Duration::zero()).count());
    }
}

bool fact_holds(const Node& node, const EventFacts& event, const Literal& literal) noexcept {
    switch (node.fact) {
    case Fact::category:
        return text_holds(node.op, event.category, literal);
    case Fact::owner:
        return owner_holds(node.op, event, literal);
    case Fact::site:
        return site_holds(node.op, event, literal);
    case Fact::outcome:
        return outcome_holds(event, literal);
    default:
        return number_holds(node.op, Integer{false, number_of(node.fact, event)}, literal);
    }
}

bool passes(const Node& node, const EventFacts& event) noexcept {
    const auto child_passes = [&](const Node& child) { return passes(child, event); };
    switch (node.kind) {
    case Node::Kind::all:
        return std::ranges::all_of(node.children, child_passes);
    case Node::Kind::any:
        return std::ranges::any_of(node.children, child_passes);
    case Node::Kind::negation:
        return !child_passes(node.children.front());
    case Node::Kind::text:
        return contains_ignoring_case(event.category, node.values.front().text) ||
               contains_ignoring_case(event.owner_name, node.values.front().text) || payload_passes(node, event);
    default:
        return node.fact == Fact::field
                   ? payload_passes(node, event)
                   : any_value(node, [&](const Literal& literal) { return fact_holds(node, event, literal); });
    }
}

} // namespace
} // namespace filtering

bool Filter::matches(const EventFacts& event) const noexcept {
    return program_ ? filtering::passes(program_->root, event) : !error_;
}

} // namespace evscope
