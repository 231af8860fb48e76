#include "similar_names.hpp"

#include <algorithm>
#include <array>

namespace evscope::analysis {
namespace {

constexpr std::size_t max_compared = 96;
constexpr std::size_t two_slips_from = 8; // In a shorter name, two letters make another word.
constexpr std::size_t far = max_compared;

/// Lower case, with one separator for all, and with one digit for each number if `blur_numbers`.
std::string folded(std::string_view name, bool blur_numbers) {
    std::string out;
    for (const char c : name) {
        if (blur_numbers && c >= '0' && c <= '9') {
            if (!out.ends_with('0')) {
                out += '0';
            }
        } else if (c >= 'A' && c <= 'Z') {
            out += static_cast<char>(c - 'A' + 'a');
        } else {
            out += std::string_view{"_-/: "}.find(c) == std::string_view::npos ? c : '.';
        }
    }
    return out;
}

/// Insertions, deletions, replacements and swaps of neighbours; `far` once it is sure to pass `limit`.
std::size_t edit_distance(std::string_view a, std::string_view b, std::size_t limit) {
    if (std::max(a.size(), b.size()) >= max_compared || a.size() > b.size() + limit || b.size() > a.size() + limit) {
        return a == b ? 0 : far;
    }
    std::array<std::array<std::size_t, max_compared>, 3> rows; // Each cell is written before it is read.
    for (std::size_t i = 0; i <= a.size(); ++i) {
        auto& row = rows[i % 3];
        const auto& above = rows[(i + 2) % 3];
        std::size_t least = row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = i == 0 ? j : std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] != b[j - 1])});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = std::min(row[j], rows[(i + 1) % 3][j - 2] + 1);
            }
            least = std::min(least, row[j]);
        }
        if (least > limit) {
            return far;
        }
    }
    return rows[a.size() % 3][b.size()];
}

bool is_tail_of(std::string_view tail, std::string_view name) {
    return name.size() > tail.size() && name.ends_with(tail) && name[name.size() - tail.size() - 1] == '.';
}

} // namespace

const CategoryInfo* similar_category(const Model& model, std::string_view name,
                                     const std::function<bool(const CategoryInfo&)>& eligible) {
    const std::string wanted = folded(name, false);
    const std::size_t last_part = wanted.size() - (wanted.rfind('.') + 1);
    const std::size_t limit = wanted.size() >= two_slips_from && last_part > 4 ? 2 : 1;
    const CategoryInfo* best = nullptr;
    std::size_t best_distance = limit + 1;
    for (const CategoryInfo& other : model.categories()) {
        if (other.name == name || other.name.empty() || !eligible(other)) {
            continue;
        }
        const std::string candidate = folded(other.name, false);
        const std::size_t distance = is_tail_of(wanted, candidate) || is_tail_of(candidate, wanted)
                                         ? limit
                                         : edit_distance(wanted, candidate, limit);
        if (distance < best_distance && (distance == 0 || folded(name, true) != folded(other.name, true))) {
            best = &other;
            best_distance = distance;
        }
    }
    return best;
}

} // namespace evscope::analysis
