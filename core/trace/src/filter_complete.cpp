// What could come next in a filter that is being typed.
#include "filter_program.hpp"

#include <evscope/payload.hpp>

#include <algorithm>
#include <set>

namespace evscope {
namespace {

using namespace filtering;

constexpr std::string_view operator_characters = "=<>~:";

/// Whether `text` would be read as something else, or as more than one word, without quotes.
bool needs_quotes(std::string_view text) {
    return text.empty() || text.find_first_of(" ()|&=!<>~\"',:*") != std::string_view::npos || text.front() == '-' ||
           text == "or" || text == "and" || text == "not" || printable(text) != text;
}

std::string as_value(std::string_view text) {
    return needs_quotes(text) || payload::parse_real(text) ? quote(text) : std::string{text};
}

/// The word that ends at the cursor, and the name that it is a value of, if any.
struct Context {
    std::size_t begin = 0;
    std::string_view name;
};

Context context_of(std::string_view text) {
    Context context;
    std::string_view last_word;
    for (std::size_t i = 0; i < text.size();) {
        const char c = text[i];
        if (payload::is_quote(c) && i == context.begin) {
            if (!payload::read_quoted(text, i)) {
                break;
            }
            continue;
        }
        const std::string_view word = text.substr(context.begin, i++ - context.begin);
        const bool in_value = !context.name.empty() && !word.empty();
        const bool is_operator = operator_characters.find(c) != std::string_view::npos && !in_value &&
                                 (c != ':' || fact_named(word) != Fact::field);
        const bool ends_term = payload::is_space(c) || std::string_view{"()|&!"}.find(c) != std::string_view::npos ||
                               (c == '-' && word.empty() && context.name.empty());
        if (!is_operator && !ends_term && c != ',') {
            continue;
        }
        last_word = word.empty() ? last_word : word;
        if (is_operator) {
            context.name = last_word;
        } else if (ends_term && in_value) {
            context.name = {};
        }
        context.begin = i;
    }
    return context;
}

/// Keeps the first few in order of those that begin with what was typed, or failing that, of those that contain it.
class Candidates {
public:
    Candidates(std::string_view typed, std::size_t most) : typed_{typed}, most_{most} {}

    template <class Spell> void offer(std::string_view name, Spell spell) {
        if (!contains_ignoring_case(name, typed_)) {
            return;
        }
        auto& kept = contains_ignoring_case(name.substr(0, typed_.size()), typed_) ? beginning_ : containing_;
        kept.emplace(spell(name));
        if (kept.size() > most_) {
            kept.erase(std::prev(kept.end()));
        }
    }

    void offer(std::string_view name) {
        offer(name, [](std::string_view same) { return same; });
    }

    void offer_categories(const std::vector<std::string>& names, std::string (*spell)(std::string_view)) {
        for (const std::string& name : names) {
            offer(name, spell);
            // Only the group that the typed text is in, so that one deep name does not fill the list.
            const std::size_t dot = name.find('.', typed_.empty() ? 0 : typed_.size() - 1);
            if (dot != std::string::npos && !needs_quotes(name)) {
                offer(name.substr(0, dot) + ".*");
            }
        }
    }

    [[nodiscard]] std::vector<std::string> sorted() const {
        const auto& kept = beginning_.empty() ? containing_ : beginning_;
        return {kept.begin(), kept.end()};
    }

private:
    std::string_view typed_;
    std::size_t most_;
    std::set<std::string> beginning_;
    std::set<std::string> containing_;
};

void offer_terms(Candidates& candidates, const FilterVocabulary& vocabulary) {
    candidates.offer_categories(vocabulary.categories, category_term);
    for (const std::string_view keyword : keywords) {
        candidates.offer(keyword);
    }
    for (const std::string& field : vocabulary.fields) {
        if (!needs_quotes(field)) {
            candidates.offer(field, [](std::string_view name) {
                return std::string{fact_named(name) == Fact::field ? "" : "."}.append(name);
            });
        }
    }
}

void offer_values(Candidates& candidates, Fact fact, const FilterVocabulary& vocabulary) {
    for (const std::string_view choice : choices_of(fact)) {
        candidates.offer(choice);
    }
    if (fact == Fact::category) {
        candidates.offer_categories(vocabulary.categories, as_value);
    } else if (fact == Fact::owner || fact == Fact::site) {
        for (const std::string& name : fact == Fact::owner ? vocabulary.owners : vocabulary.files) {
            candidates.offer(name, as_value);
        }
    }
}

} // namespace

FilterCompletion complete_filter(std::string_view text, std::size_t cursor, const FilterVocabulary& vocabulary,
                                 std::size_t max_candidates) {
    text = text.substr(0, cursor);
    if (text.size() > Filter::max_length) {
        return {text.size(), text.size(), {}};
    }
    const Context context = context_of(text);
    std::string_view typed = text.substr(context.begin);
    const bool quoted = !typed.empty() && payload::is_quote(typed.front());
    typed.remove_prefix(quoted ? 1 : 0);
    Candidates candidates{typed, max_candidates};
    if (!context.name.empty()) {
        offer_values(candidates, fact_named(context.name), vocabulary);
    } else if (!quoted) {
        offer_terms(candidates, vocabulary);
    }
    return {context.begin, text.size(), candidates.sorted()};
}

std::string category_term(std::string_view name) {
    return needs_quotes(name) ? "category=" + quote(name) : std::string{name};
}

} // namespace evscope
