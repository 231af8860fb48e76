// Filter text to a program.
#include "filter_program.hpp"

#include <evscope/payload.hpp>

#include <algorithm>
#include <cmath>

namespace evscope {
namespace filtering {

Fact fact_named(std::string_view word) noexcept {
    return static_cast<Fact>(std::ranges::find(keywords, word) - keywords.begin());
}

std::vector<std::string_view> choices_of(Fact fact) {
    std::vector<std::string_view> names;
    const auto add_up_to = [&]<class Enum>(Enum last) {
        for (std::uint8_t value = 0; value <= raw(last); ++value) {
            names.push_back(to_string(Enum{value}));
        }
    };
    if (fact == Fact::method) {
        add_up_to(Method::debugger);
    } else if (fact == Fact::priority) {
        add_up_to(Priority::low);
    } else if (fact == Fact::outcome) {
        add_up_to(Outcome::cancelled);
        names.insert(names.end(), {"dropped", "unknown"});
    }
    return names;
}

namespace {

using payload::Cursor;
using payload::Integer;

Number whole(std::uint64_t value) {
    return {static_cast<double>(value), Integer{false, value}};
}

std::optional<Number> read_number(Fact fact, std::string_view text) {
    if (fact == Fact::time) {
        const std::optional<Duration> time = parse_duration(text);
        return time ? std::optional{whole(static_cast<std::uint64_t>(time->count()))} : std::nullopt;
    }
    const std::optional<double> real = payload::parse_real(text);
    return real ? std::optional{Number{*real, payload::parse_integer(text)}} : std::nullopt;
}

constexpr bool is_ordering(Operator op) noexcept {
    return op >= Operator::less && op <= Operator::at_least;
}

class Parser {
public:
    explicit Parser(std::string_view text) : cursor_{text} {}

    std::optional<FilterError> parse(Filter::Program& program) {
        program_ = &program;
        program.root = alternatives(0);
        if (!cursor_.at_end()) {
            fail(cursor_.position, "this ) closes nothing");
        }
        return std::move(error_);
    }

private:
    void fail(std::size_t position, std::string message) {
        if (!error_) {
            error_ = {position, std::move(message)};
        }
    }

    /// Takes `word` if it stands alone, as `or` does not in `order`.
    bool take_word(std::string_view word) {
        const std::size_t begin = cursor_.position;
        if (cursor_.word("()\"") == word) {
            return true;
        }
        cursor_.position = begin;
        return false;
    }

    bool take_or() { return cursor_.take("||") || cursor_.take("|") || take_word("or"); }
    bool take_and() { return cursor_.take("&&") || cursor_.take("&") || take_word("and"); }

    bool at_end_of_terms() {
        cursor_.skip_spaces();
        const std::size_t begin = cursor_.position;
        const bool ends = error_ || cursor_.at_end() || cursor_.peek() == ')' || take_or();
        cursor_.position = begin;
        return ends;
    }

    static Node simplified(Node node) {
        if (node.children.size() == 1) {
            return std::move(node.children.front());
        }
        return node;
    }

    Node alternatives(std::size_t depth) {
        Node any{.kind = Node::Kind::any};
        do {
            Node all{.kind = Node::Kind::all};
            all.children.push_back(unary(depth));
            while (!at_end_of_terms()) {
                take_and();
                all.children.push_back(unary(depth));
            }
            any.children.push_back(simplified(std::move(all)));
        } while (!error_ && take_or());
        return simplified(std::move(any));
    }

    Node unary(std::size_t depth) {
        const bool missing = at_end_of_terms();
        const std::size_t begin = cursor_.position;
        if (missing || take_and()) {
            fail(begin, "expected a category or a test, such as combat.* or wait>3");
        } else if (depth > Filter::max_nesting) {
            fail(begin, "nested more than " + std::to_string(Filter::max_nesting) + " deep");
        } else if (cursor_.take("-") || cursor_.take("!") || take_word("not")) {
            Node negation{.kind = Node::Kind::negation};
            negation.children.push_back(unary(depth + 1));
            return negation;
        } else if (cursor_.take("(")) {
            Node inner = alternatives(depth + 1);
            if (!cursor_.take(")")) {
                fail(begin, "this ( is never closed");
            }
            return inner;
        } else {
            return term();
        }
        return {};
    }

    Node term() {
        const std::size_t begin = cursor_.position;
        if (payload::is_quote(cursor_.peek())) {
            program_->facts |= 1U << raw(Fact::category) | 1U << raw(Fact::owner) | 1U << raw(Fact::field);
            return {.kind = Node::Kind::text, .values = {literal(name_stops)}};
        }
        std::string_view name = cursor_.word(name_stops);
        std::optional<Operator> op;
        if (const std::size_t colon = name.find(':');
            colon != std::string_view::npos && fact_named(name.substr(0, colon)) != Fact::field) {
            name = name.substr(0, colon);
            cursor_.position = begin + colon + 1;
            op = Operator::equal;
        } else {
            op = comparison();
        }
        if (name.empty()) {
            fail(begin, "expected a name before this, such as wait>3");
            return {};
        }
        Node node{.fact = op ? fact_named(name) : Fact::category, .op = op.value_or(Operator::equal)};
        program_->facts |= 1U << raw(node.fact);
        if (!op) {
            cursor_.position = begin;
            node.values.push_back(literal(name_stops));
            return node;
        }
        if (node.fact == Fact::field) {
            node.path = path(name, begin);
        }
        do {
            cursor_.skip_spaces();
            node.values.push_back(value_for(node));
        } while (!error_ && cursor_.take(","));
        return node;
    }

    std::optional<Operator> comparison() {
        constexpr std::pair<std::string_view, Operator> symbols[] = {
            {"==", Operator::equal}, {"!=", Operator::not_equal}, {"<=", Operator::at_most}, {">=", Operator::at_least},
            {"=", Operator::equal},  {"<", Operator::less},       {">", Operator::greater},  {"~", Operator::contains}};
        cursor_.skip_spaces();
        for (const auto& [symbol, op] : symbols) {
            if (cursor_.take(symbol)) {
                return op;
            }
        }
        return std::nullopt;
    }

    std::vector<Step> path(std::string_view name, std::size_t position) {
        if (name.find('*') != std::string_view::npos) {
            fail(position, "a pattern cannot be compared; put a field after it, as in combat.* amount>5");
        }
        program_->fields.emplace_back(name);
        std::vector<Step> steps;
        for (Cursor parts{name}; !parts.at_end(); ++parts.position) {
            const std::size_t at = parts.position;
            const std::string_view part = parts.word(".[]");
            if (!part.empty() && !(at == 0 && part == "payload")) {
                const std::optional<Integer> index = payload::parse_integer(part);
                steps.push_back({std::string{part}, index ? std::optional{index->bits()} : std::nullopt});
            }
        }
        return steps;
    }

    Literal literal(std::string_view stops) {
        const std::size_t begin = cursor_.position;
        if (++terms_ > Filter::max_terms) {
            fail(begin, "more than " + std::to_string(Filter::max_terms) + " terms and values");
        }
        if (payload::is_quote(cursor_.peek())) {
            std::optional<std::string> text = payload::read_quoted(cursor_.text, cursor_.position);
            if (!text) {
                fail(begin, "this quote is never closed");
            }
            return {.text = text.value_or("")};
        }
        const std::string_view word = cursor_.word(stops);
        if (word.empty() || std::string_view{"=<>~!"}.find(word.front()) != std::string_view::npos) {
            fail(begin, "expected a value");
        }
        return {.text = std::string{word}, .pattern = word.find('*') != std::string_view::npos};
    }

    Literal value_for(const Node& node) {
        const std::size_t begin = cursor_.position;
        const bool quoted = payload::is_quote(cursor_.peek());
        Literal value = literal(value_stops);
        if (!quoted) {
            read_numbers(node, value, begin);
        }
        const std::string name{node.fact == Fact::field ? "" : keywords[raw(node.fact)]};
        if (const std::vector<std::string_view> choices = choices_of(node.fact); !choices.empty()) {
            choose(node, choices, value, begin);
        } else if (node.fact == Fact::category || node.fact == Fact::site) {
            if (is_ordering(node.op)) {
                fail(begin, name + " takes =, != or ~");
            }
            if (node.fact == Fact::site) {
                split_line(value);
            }
        } else if (node.fact == Fact::owner) {
            if (is_ordering(node.op) && !value.number) {
                fail(begin, "expected an owner's id");
            }
        } else if (node.fact != Fact::field && (!value.number || node.op == Operator::contains)) {
            fail(begin, node.fact == Fact::time ? "time is compared with a number and a unit, as in time>250us"
                                                : name + " is compared with a number, as in " + name + ">3");
        }
        return value;
    }

    void read_numbers(const Node& node, Literal& value, std::size_t position) {
        const std::string_view text = value.text;
        const std::size_t dots = text.find("..");
        value.number = read_number(node.fact, text.substr(0, dots));
        if (value.number && dots != std::string_view::npos) {
            value.range_end = read_number(node.fact, text.substr(dots + 2));
            if (!value.range_end || is_ordering(node.op) || value.range_end->real < value.number->real) {
                fail(position, "a range takes = or != and runs upwards, as in frame=10..20");
            }
        }
    }

    void choose(const Node& node, const std::vector<std::string_view>& choices, Literal& value, std::size_t position) {
        const auto choice = std::ranges::find(choices, value.text);
        if (choice == choices.end() || node.op > Operator::not_equal) {
            std::string message = std::string{keywords[raw(node.fact)]} + " takes = or != and one of:";
            for (const std::string_view name : choices) {
                (message += ' ') += name;
            }
            return fail(position, std::move(message));
        }
        value.number = whole(static_cast<std::uint64_t>(choice - choices.begin()));
    }

    static void split_line(Literal& value) {
        const std::size_t colon = value.text.rfind(':');
        if (colon == std::string::npos) {
            return;
        }
        const std::optional<Integer> line = payload::parse_integer(std::string_view{value.text}.substr(colon + 1));
        if (line && line->bits() <= UINT32_MAX) {
            value.line = static_cast<std::uint32_t>(line->bits());
            value.text.resize(colon);
        }
    }

    Cursor cursor_;
    Filter::Program* program_ = nullptr;
    std::optional<FilterError> error_;
    std::size_t terms_ = 0;
};

} // namespace
} // namespace filtering

Filter Filter::parse(std::string_view text) {
    Filter filter;
    filter.text_ = text.substr(0, max_length);
    if (text.size() > max_length) {
        filter.error_ = {max_length, "a filter is at most " + std::to_string(max_length) + " bytes long"};
    } else if (!payload::trimmed(text).empty()) {
        auto program = std::make_shared<Program>();
        filter.error_ = filtering::Parser{text}.parse(*program);
        if (!filter.error_) {
            filter.facts_ = program->facts;
            filter.program_ = std::move(program);
        }
    }
    return filter;
}

std::vector<std::string> Filter::fields() const {
    return program_ ? program_->fields : std::vector<std::string>{};
}

std::optional<Duration> parse_duration(std::string_view text) noexcept {
    constexpr std::pair<std::string_view, double> units[] = {{"ns", 1},   {"us", 1e3}, {"\xC2\xB5s", 1e3},
                                                             {"ms", 1e6}, {"s", 1e9},  {"", 0}};
    constexpr double longest = 9e18;
    text = payload::trimmed(text);
    const auto& [unit, scale] = *std::ranges::find_if(units, [&](const auto& it) { return text.ends_with(it.first); });
    const auto number = payload::parse_real(payload::trimmed(text.substr(0, text.size() - unit.size())));
    if (!number || !(*number >= 0 && *number * scale < longest) || (unit.empty() && *number != 0)) {
        return std::nullopt;
    }
    return Duration{std::llround(*number * scale)};
}

} // namespace evscope
