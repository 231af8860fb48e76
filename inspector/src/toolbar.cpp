#include "toolbar.hpp"

#include "widgets/text.hpp"

#include <evscope/bus.hpp>

#include <charconv>

namespace evscope::ui {
namespace {

/// A burst that clears within this many frames is a backlog; one that does not is falling behind.
constexpr std::uint64_t health_window = 180;
constexpr float health_ems = 9.5F;

struct StatusField {
    const char* name;
    float ems;
};
constexpr StatusField status_fields[] = {{"frame", 7.5F}, {"depth", 7.5F}, {"oldest", 10}, {"drain", 7.5F}};

std::string held_text(const Session& session) {
    const Model& model = session.model;
    const std::optional<EventInfo> event = model.event(model.stopped_at());
    if (event) {
        return "Stopped at a breakpoint, before " + format_category(model, event->category);
    }
    // At the counters level only the notice names the event, which is next for as long as none has been handled.
    if (const auto& notices = model.notices();
        model.source().level == Level::counters && !notices.empty() && notices.back().kind == NoticeKind::breakpoint &&
        model.summarize({.begin = FrameId{raw(notices.back().frame) + 1}}).dispatched == 0) {
        return printable(notices.back().text);
    }
    return "The queue is held: " + format_count(model.queue().depth) + " waiting";
}

std::string muted_text(const Session& session) {
    const Model& model = session.model;
    if (const auto& solo = session.debugger.soloed()) {
        return "Solo: " + model.tree()[raw(*solo)].path;
    }
    const auto categories = model.muted_categories();
    const auto subscribers = model.muted_subscribers();
    const std::string first = categories.size() == 1 ? format_category(model, categories.front())
                                                     : format_quantity(categories.size(), "category", "categories");
    const std::string second = subscribers.size() == 1 ? format_subscriber(model, subscribers.front())
                                                       : format_quantity(subscribers.size(), "subscriber");
    return "Muted: " + (subscribers.empty() ? first : categories.empty() ? second : first + " and " + second);
}

bool is_held(const Session& session) {
    return session.model.settings().held && !session.model.ended();
}

bool is_muting(const Session& session) {
    const Model& model = session.model;
    return !model.ended() &&
           (session.debugger.soloed() || !model.muted_categories().empty() || !model.muted_subscribers().empty());
}

/// One message of the banner and the button that lifts it.
bool banner_notice(std::string_view text, ImU32 color, float room, const char* action, std::string_view unavailable) {
    const float for_text = std::max(room - button_width(action) - 2 * ImGui::GetStyle().ItemSpacing.x, 0.0F);
    caption(fitted(text, for_text), color);
    ImGui::SameLine();
    const bool pressed = button(action, {}, unavailable);
    ImGui::SameLine();
    return pressed;
}

void draw_scrubber(Session& session, float width) {
    const FrameRange known = session.model.frames();
    if (known.empty()) {
        ImGui::NewLine();
        return;
    }
    const std::uint64_t first = raw(known.begin);
    const std::uint64_t last = raw(known.end) - 1;
    std::uint64_t frame = raw(*session.frozen);
    if (ImGui::ArrowButton("earlier", ImGuiDir_Left) && frame > first) {
        --frame;
    }
    hint("One frame earlier");
    ImGui::SameLine();
    if (ImGui::ArrowButton("later", ImGuiDir_Right)) {
        ++frame;
    }
    hint("One frame later");
    ImGui::SameLine();
    ImGui::SetNextItemWidth(std::max(width - 2 * ImGui::GetFrameHeightWithSpacing() - em(), em(3)));
    ImGui::SliderScalar("##scrub", ImGuiDataType_U64, &frame, &first, &last, "", ImGuiSliderFlags_NoInput);
    hint("Scrub through the history");
    if (FrameId{frame} != *session.frozen) {
        session.scrub_to(FrameId{frame});
        if (session.selected<FrameId>() != nullptr && !ImGui::IsItemActive()) {
            session.select(*session.frozen);
        }
    }
    if (ImGui::IsItemDeactivated() && session.selected<FrameId>() != nullptr) {
        session.select(*session.frozen);
    }
}

} // namespace

std::optional<std::uint64_t> parse_event_count(std::string_view text) {
    std::string digits{trimmed(text)};
    std::erase(digits, ',');
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    const bool whole = error == std::errc{} && end == digits.data() + digits.size();
    return whole && value <= max_event_count ? std::optional{value} : std::nullopt;
}

std::optional<Duration> parse_budget(std::string_view text) {
    text = trimmed(text);
    if (text.empty() || equal_ignoring_case(text, "off")) {
        return Duration::zero();
    }
    const std::optional<Duration> with_unit = parse_duration(text);
    return with_unit ? with_unit : parse_duration(std::string{text} + "ms");
}

bool is_capped(std::uint64_t cap) {
    return cap < max_event_count;
}

std::string cap_text(std::uint64_t cap) {
    return is_capped(cap) ? format_count(cap) : "no cap";
}

std::string budget_text(Duration budget) {
    return budget == Duration::zero() ? "off" : format_duration(budget);
}

std::string set_cap(Session& session, std::string_view text) {
    const std::optional<std::uint64_t> cap = parse_event_count(text);
    if (!cap) {
        return "MAX_PER_FRAME takes a whole number from 0 to " + format_count(max_event_count) + ", not " +
               quote(text) + ".";
    }
    session.debugger.submit(command::SetMaxPerFrame{*cap});
    return {};
}

std::string set_budget(Session& session, std::string_view text) {
    const std::optional<Duration> budget = parse_budget(text);
    if (!budget) {
        return "The budget takes a time such as 2ms or 250us, or off, not " + quote(text) + ".";
    }
    session.debugger.submit(command::SetTimeBudget{*budget});
    return {};
}

std::string set_limit(Session& session, CategoryId category, std::string_view text, Overflow overflow) {
    const std::optional<std::uint64_t> limit = equal_ignoring_case(trimmed(text), "off") ? 0 : parse_event_count(text);
    if (!limit) {
        return "A limit is a whole number up to " + format_count(max_event_count) + ", or off, not " + quote(text) +
               ".";
    }
    session.debugger.submit(command::SetLimit{category, *limit, overflow});
    return {};
}

void TuningControls::draw_cap(float slider_width) {
    caption("MAX_PER_FRAME");
    ImGui::SameLine();
    draw_slider(slider_width);
    ImGui::SameLine(0, em(0.3F));
    draw_cap_field(std::max(em(3.4F), text_width(cap_text(session_.debugger.cap())) + em(1.4F)));
}

void TuningControls::draw_slider(float width) {
    const std::string_view unavailable = session_.debugger.lacks(&Capabilities::cap);
    const std::uint64_t cap = session_.debugger.cap();
    Canvas canvas{"cap slider", {width, ImGui::GetFrameHeight()}};
    track_ = canvas.area();
    const Rect groove = track_.shrunk(em(0.3F), 0);

    if (canvas.held() && unavailable.empty()) {
        // Logarithmic, since 5 and 10 differ as much as 500 and 1,000.
        const double position = std::clamp((ImGui::GetMousePos().x - groove.left) / groove.width(), 0.0F, 1.0F);
        const auto wanted = static_cast<std::uint64_t>(std::llround(std::expm1(position * std::log1p(slider_max_))));
        if (wanted != cap) {
            session_.debugger.submit(command::SetMaxPerFrame{wanted},
                                     dragged_ ? Debugger::Step::continued : Debugger::Step::separate);
            dragged_ = true;
        }
    } else {
        dragged_ = false;
        const FrameInfo* last = session_.model.last_frame();
        const auto needed = static_cast<double>(std::max(cap, last != nullptr ? last->counts.posted : 0));
        while (slider_max_ < std::min(needed, static_cast<double>(max_event_count))) {
            slider_max_ *= 10;
        }
        if (canvas.hovered()) {
            tooltip(unavailable.empty() ? "The most queued events that one drain handles. Drag to tune." : unavailable);
        }
    }

    const double share = std::log1p(static_cast<double>(session_.debugger.cap())) / std::log1p(slider_max_);
    const float x = std::round(groove.left + groove.width() * static_cast<float>(std::min(share, 1.0)));
    const Rect rail = groove.shrunk(0, std::floor((groove.height() - em(0.35F)) / 2));
    canvas.fill(rail, ImGui::GetColorU32(ImGuiCol_FrameBg), em(0.2F));
    canvas.outline(rail, ImGui::GetColorU32(ImGuiCol_Border), em(0.2F));
    canvas.fill({rail.left, rail.top, x, rail.bottom}, unavailable.empty() ? color::selection : color::grid(),
                em(0.2F));
    const bool lit = unavailable.empty() && (canvas.hovered() || canvas.held());
    canvas.fill({x - em(0.25F), rail.top - em(0.35F), x + em(0.25F), rail.bottom + em(0.35F)},
                lit                   ? color::white
                : unavailable.empty() ? color::text()
                                      : color::other,
                em(0.15F));
}

void TuningControls::draw_cap_field(float width) {
    const Unavailable guard{session_.debugger.lacks(&Capabilities::cap)};
    if (const auto typed = fields_.draw("##cap", cap_text(session_.debugger.cap()), width)) {
        session_.complain(set_cap(session_, *typed));
    }
}

void TuningControls::draw_budget_field(float width) {
    const std::string_view unavailable = session_.debugger.lacks(&Capabilities::budget);
    const Unavailable guard{unavailable};
    if (const auto typed = fields_.draw("##budget", budget_text(session_.debugger.budget()), width)) {
        session_.complain(set_budget(session_, *typed));
    }
    hint(unavailable.empty() ? "A drain stops once it has taken this long: 2ms, 250us or off." : "");
}

void draw_debug_controls(Session& session) {
    Debugger& debugger = session.debugger;
    const std::string_view unavailable = debugger.lacks(&Capabilities::hold);
    if (toggle("Hold", is_held(session), "Drains handle nothing until you resume.", unavailable)) {
        debugger.submit(command::Hold{!is_held(session)});
    }
    ImGui::SameLine();
    if (button("Step frame", "Let one drain run, then hold.", unavailable)) {
        debugger.submit(command::StepFrame{});
    }
    ImGui::SameLine();
    if (button("Step event", "Handle one event, then hold.", unavailable)) {
        debugger.submit(command::StepEvent{});
    }
    ImGui::SameLine();
    if (toggle("Freeze view", session.frozen.has_value(), "Stay on this frame and scrub, while the game runs on.")) {
        session.freeze(!session.frozen);
    }
}

bool has_banner(const Session& session) {
    return is_held(session) || is_muting(session) || session.frozen;
}

void draw_banner(Session& session) {
    if (!has_banner(session)) {
        return;
    }
    const bool held = is_held(session);
    const bool muting = is_muting(session);
    const ImU32 tint = held || muting ? color::warning : color::link;
    ImGui::PushStyleColor(ImGuiCol_ChildBg, faded(tint, 0.14F));
    begin_child("banner", {0, ImGui::GetFrameHeight()},
                ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleColor();
    {
        Canvas edge{"edge", {em(0.25F), ImGui::GetFrameHeight()}};
        edge.fill(edge.area(), tint);
    }
    ImGui::SameLine();
    const int notices = (held ? 1 : 0) + (muting ? 1 : 0) + (session.frozen ? 1 : 0);
    const float share = ImGui::GetContentRegionAvail().x / static_cast<float>(notices);
    Debugger& debugger = session.debugger;
    if (held && banner_notice(held_text(session), tint, share, "Resume", debugger.lacks(&Capabilities::hold))) {
        debugger.submit(command::Hold{false});
    }
    if (muting && banner_notice(muted_text(session), tint, share, "Unmute all", debugger.lacks(&Capabilities::mute))) {
        debugger.unmute_all();
    }
    if (session.frozen && banner_notice("The view is frozen", color::link, share, "Go live", {})) {
        session.freeze(false);
    }
    if (session.frozen) {
        draw_scrubber(session, ImGui::GetContentRegionAvail().x);
    } else {
        ImGui::NewLine();
    }
    ImGui::EndChild();
}

Health health_of(const Session& session) {
    const FrameInfo* frame = session.shown_frame();
    if (frame == nullptr || !frame->drain) {
        return {"No drain yet", color::other, "The game has not called drain() since it was first observed."};
    }
    if (session.model.ended() && !session.frozen) {
        return {"Ended", color::dim(), "The run is over. Freeze the view on a frame to see the queue's health then."};
    }
    const DrainRecord& drain = *frame->drain;
    if ((is_held(session) && !session.frozen) || drain.cap == 0) {
        return {"Held", color::warning, "A debugger holds the queue, or MAX_PER_FRAME is 0."};
    }
    const std::uint64_t end = raw(frame->id) + 1;
    const FrameBin recent = session.model.summarize({FrameId{end - std::min(end, health_window)}, FrameId{end}});
    if (recent.dropped > 0) {
        return {"Dropping", color::error, "Events were refused or evicted lately. Categories says which."};
    }
    if (recent.min_depth > 0 && recent.drains >= health_window / 2 && recent.posted > recent.dispatched &&
        raw(recent.deepest) + health_window / 4 >= end) {
        return {"Falling behind", color::error, "The queue has not emptied lately, and is growing."};
    }
    if (drain.remaining > 0) {
        return {"Backlog", color::warning, "The last drain left events waiting."};
    }
    return {"Healthy", color::good, "The last drain emptied the queue."};
}

void draw_health(const Session& session) {
    const Health health = health_of(session);
    Canvas canvas{"health", {em(health_ems), ImGui::GetFrameHeight()}};
    Rect part = canvas.area();
    canvas.list().AddCircleFilled(part.cut_left(em(1.2F)).center(), em(0.3F), health.color);
    canvas.text(part, health.word, health.color);
    if (canvas.hovered()) {
        tooltip(health.explanation);
    }
}

float status_width() {
    float width = em(health_ems);
    for (const StatusField& field : status_fields) {
        width += em(field.ems);
    }
    return width;
}

void draw_status(const Session& session) {
    draw_health(session);
    ImGui::SameLine(0, 0);
    const FrameInfo* frame = session.shown_frame();
    const DrainRecord drain = frame != nullptr ? frame->drain.value_or(DrainRecord{}) : DrainRecord{};
    const std::string values[] = {format_count(frame != nullptr ? raw(frame->id) : 0),
                                  format_count(session.frozen ? drain.remaining : session.model.queue().depth),
                                  format_quantity(drain.oldest_wait.count, "frame"), format_duration(drain.time)};
    Canvas canvas{"status", {status_width() - em(health_ems), ImGui::GetFrameHeight()}};
    Rect rest = canvas.area();
    for (std::size_t index = 0; index < std::size(values); ++index) {
        // Each keeps its slot, so that the line does not jitter; a long figure borrows from the next.
        const StatusField& field = status_fields[index];
        const float name_width = text_width(field.name) + inset();
        Rect slot = rest.cut_left(std::max(em(field.ems), name_width + text_width(values[index]) + inset()));
        canvas.text(slot.cut_left(name_width), field.name, color::dim());
        canvas.text(slot, values[index], color::text());
    }
}

} // namespace evscope::ui
