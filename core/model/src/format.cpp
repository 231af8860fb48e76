#include <evscope/format.hpp>

#include <evscope/model.hpp>
#include <evscope/payload.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace evscope {
namespace {

/// From here up, three significant digits would round to four.
constexpr double overflows_three_digits = 999.5;

std::string fixed(double value, int decimals) {
    std::array<char, 320> digits{}; // Room for the greatest double.
    return {digits.data(),
            std::to_chars(digits.data(), digits.data() + digits.size(), value, std::chars_format::fixed, decimals).ptr};
}

std::string three_digits(double value) {
    return fixed(value, std::abs(value) < 9.995 ? 2 : std::abs(value) < 99.95 ? 1 : 0);
}

/// `value` in the first of `units`, each `step` times the last, in which it has three digits.
std::string scaled(double value, double step, std::initializer_list<std::string_view> units) {
    const auto* unit = units.begin();
    for (; std::abs(value) >= overflows_three_digits && unit + 1 != units.end(); ++unit) {
        value /= step;
    }
    return (unit == units.begin() && value == std::floor(value) ? fixed(value, 0) : three_digits(value)).append(*unit);
}

std::string numbered(std::string_view kind, std::uint64_t id) {
    return std::string{kind}.append("#").append(std::to_string(id));
}

std::string site_text(const Model& model, SiteId id, bool whole_path) {
    const SiteRecord* const site = model.site(id);
    if (site == nullptr || site->file.empty()) {
        return "unknown site";
    }
    const std::size_t begin = whole_path ? 0 : site->file.find_last_of("/\\") + 1;
    return printable(std::string_view{site->file}.substr(begin)) + ":" + std::to_string(site->line);
}

std::string setting_value(Setting setting, std::uint64_t value) {
    switch (setting) {
    case Setting::time_budget:
        return value == 0 ? "off" : format_duration(Duration{value});
    case Setting::priority:
        return std::string{to_string(static_cast<Priority>(value % priority_count))};
    case Setting::overflow:
        return std::string{to_string(static_cast<Overflow>(value))};
    case Setting::limit:
        return value == 0 ? "none" : format_count(value);
    default:
        return format_count(value);
    }
}

} // namespace

std::string format_duration(Duration time) {
    constexpr std::chrono::microseconds shown_in_ms{100}; // Frame times are thought of in milliseconds.
    const auto count = static_cast<double>(time.count());
    return time >= shown_in_ms && time < std::chrono::milliseconds{1}
               ? three_digits(count / 1e6) + " ms"
               : scaled(count, 1000, {" ns", " us", " ms", " s"});
}

std::string format_count(std::uint64_t count) {
    std::string text = std::to_string(count);
    for (std::size_t place = text.size(); place > 3;) {
        place -= 3;
        text.insert(place, 1, ',');
    }
    return text;
}

std::string format_compact(double value) {
    return scaled(value, 1000, {"", "k", "M", "G", "T"});
}

std::string format_quantity(std::uint64_t count, std::string_view noun, std::string_view plural) {
    std::string text = format_count(count) + " ";
    return count == 1 ? text.append(noun) : plural.empty() ? text.append(noun).append("s") : text.append(plural);
}

std::string format_bytes(std::uint64_t bytes) {
    return scaled(static_cast<double>(bytes), 1024, {" B", " KiB", " MiB", " GiB", " TiB"});
}

std::string format_percent(std::uint64_t part, std::uint64_t whole) {
    const double percent = whole == 0 ? 0 : std::round(100 * static_cast<double>(part) / static_cast<double>(whole));
    return fixed(part > 0 && part < whole ? std::clamp(percent, 1.0, 99.0) : percent, 0) + "%";
}

std::string format_frames(FrameRange range) {
    if (range.empty()) {
        return "no frames";
    }
    const std::string first = std::to_string(raw(range.begin));
    return range.size() == 1 ? "frame " + first : "frames " + first + "-" + std::to_string(raw(range.end) - 1);
}

std::string format_site(const Model& model, SiteId id) {
    return site_text(model, id, false);
}

std::string format_site_path(const Model& model, SiteId id) {
    return site_text(model, id, true);
}

std::string format_category(const Model& model, CategoryId id) {
    const CategoryInfo* const category = model.category(id);
    return category != nullptr && !category->name.empty() ? printable(category->name) : numbered("category ", raw(id));
}

std::string format_subscriber(const Model& model, SubscriberId id) {
    const SubscriberInfo* const subscriber = model.subscriber(id);
    if (subscriber != nullptr && !subscriber->name.empty()) {
        return printable(subscriber->name);
    }
    if (subscriber != nullptr && subscriber->mailbox != MailboxId::none) {
        return format_mailbox(model, subscriber->mailbox);
    }
    return subscriber != nullptr && model.site(subscriber->site) != nullptr ? format_site(model, subscriber->site)
                                                                            : numbered("subscriber ", raw(id));
}

std::string format_mailbox(const Model& model, MailboxId id) {
    const MailboxInfo* const mailbox = model.mailbox(id);
    return mailbox != nullptr && !mailbox->name.empty() ? printable(mailbox->name) : numbered("mailbox ", raw(id));
}

std::string format_owner(const Model& model, OwnerId id) {
    const OwnerInfo* const owner = model.owner(id);
    if (owner != nullptr && !owner->name.empty()) {
        return printable(owner->name);
    }
    return id == OwnerId::none ? std::string{} : numbered("", raw(id));
}

std::string_view format_outcome(const EventInfo& event) {
    return event.lost ? "unknown" : to_string(event.outcome);
}

std::string format_change(const Model& model, const TuningChange& change) {
    const std::string values =
        setting_value(change.setting, change.before) + " -> " + setting_value(change.setting, change.after);
    const char* const muted = change.after != 0 ? " muted" : " unmuted";
    switch (change.setting) {
    case Setting::max_per_frame:
        return "MAX_PER_FRAME " + values;
    case Setting::time_budget:
        return "time budget " + values;
    case Setting::capacity:
        return "capacity " + values;
    case Setting::held:
        return change.after != 0 ? "queue held" : "queue released";
    case Setting::priority:
        return format_category(model, change.category) + " priority " + values;
    case Setting::limit:
        return format_category(model, change.category) + " limit " + values;
    case Setting::overflow:
        return format_category(model, change.category) + " overflow " + values;
    case Setting::category_muted:
        return format_category(model, change.category) + muted;
    default:
        return format_subscriber(model, change.subscriber) + muted;
    }
}

} // namespace evscope
