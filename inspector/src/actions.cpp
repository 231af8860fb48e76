#include "actions.hpp"

#include "widgets/controls.hpp"
#include "widgets/text.hpp"

namespace evscope::ui {
namespace {

bool menu_item(const char* text, std::string_view unavailable = {}, bool checked = false) {
    const Unavailable guard{unavailable};
    return ImGui::MenuItem(text, nullptr, checked);
}

void site_items(Session& session, SiteId id) {
    const SiteRecord* site = session.model.site(id);
    if (site == nullptr) {
        return;
    }
    if (session.host.open_source && menu_item("Open source")) {
        session.host.open_source(site->file, site->line);
    }
    if (menu_item("Copy file:line")) {
        ImGui::SetClipboardText(format_site_path(session.model, id).c_str());
    }
}

void category_items(Session& session, const CategoryInfo& category) {
    Debugger& debugger = session.debugger;
    if (menu_item("Show category in Event log")) {
        session.show_in_log(category_term(category.name));
    }
    if (menu_item("Break on category", debugger.lacks(&Capabilities::hold))) {
        break_on(session, category_term(category.name));
    }
    if (menu_item("Mute category", debugger.lacks(&Capabilities::mute), category.muted)) {
        debugger.submit(command::MuteCategory{category.id, !category.muted});
    }
    const bool soloed = debugger.soloed() == category.node;
    if (menu_item("Solo category", debugger.lacks(&Capabilities::mute), soloed)) {
        debugger.solo(soloed ? std::nullopt : std::optional{category.node});
    }
}

std::string owner_label(const Session& session) {
    return format_owner(session.model, session.owner_scope);
}

bool anything_omitted(const FieldValue& value) {
    return value.omitted > 0 || std::ranges::any_of(value.items, anything_omitted);
}

} // namespace

void selection_menu(Session& session) {
    const Model& model = session.model;
    if (menu_item("Show in Details")) {
        session.panel_request = Panel::details;
    }
    if (const auto* id = session.selected<EventId>()) {
        if (const std::optional<EventInfo> event = model.event(*id)) {
            if (menu_item("Post again", cannot_repost(session, *event))) {
                repost(session, *event);
            }
            site_items(session, event->site);
        }
    }
    if (const auto* id = session.selected<SubscriberId>()) {
        if (const SubscriberInfo* subscriber = model.subscriber(*id); subscriber != nullptr && subscriber->active) {
            if (menu_item("Mute subscriber", session.debugger.lacks(&Capabilities::mute), subscriber->muted)) {
                session.debugger.submit(command::MuteSubscriber{*id, !subscriber->muted});
            }
            site_items(session, subscriber->site);
        }
    }
    if (const auto id = session.selected_category(); id && model.category(*id) != nullptr) {
        category_items(session, *model.category(*id));
    }
}

void break_on(Session& session, std::string_view filter) {
    const std::string error = session.debugger.add_breakpoint(filter);
    if (error.empty()) {
        session.log.add(LogLevel::info, "Will break on " + (filter.empty() ? "any event" : printable(filter)));
    }
    session.complain(error);
}

std::string_view cannot_post(const Session& session, const CategoryInfo& category) {
    const std::string_view lacking = session.debugger.lacks(&Capabilities::post);
    return !lacking.empty() || category.postable || category.type_name.empty()
               ? lacking
               : "Unavailable: this payload cannot be built from its fields. Describe them all with EVSCOPE_FIELDS.";
}

std::string_view cannot_repost(const Session& session, const EventInfo& event) {
    const CategoryInfo* category = session.model.category(event.category);
    const std::string_view reason = event.untyped || category == nullptr ? session.debugger.lacks(&Capabilities::post)
                                                                         : cannot_post(session, *category);
    if (!reason.empty()) {
        return reason;
    }
    const std::optional<FieldValue> value = decode_payload(*event.schema, event.payload);
    return value && !anything_omitted(*value) ? "" : "Unavailable: only a part of this payload was recorded.";
}

void repost(Session& session, const EventInfo& event) {
    session.debugger.submit(command::Post{event.category, {event.payload.begin(), event.payload.end()}, event.untyped});
}

std::string owner_term(OwnerId owner) {
    return "owner=" + std::to_string(raw(owner));
}

std::string site_term(const Model& model, SiteId site) {
    const std::string place = format_site(model, site);
    return "site=" + (place.find_first_of(" \"()") == std::string::npos ? place : quote(place));
}

float owner_chip_width(const Session& session) {
    return session.owner_scope == OwnerId::none ? 0
                                                : chip_width(owner_label(session)) + ImGui::GetStyle().ItemSpacing.x;
}

void owner_chip(Session& session) {
    if (session.owner_scope == OwnerId::none) {
        return;
    }
    same_line_if_room(chip_width(owner_label(session)));
    if (chip("owner", owner_label(session))) {
        session.owner_scope = OwnerId::none;
        if (session.selected<OwnerId>() != nullptr) {
            session.select({});
        }
    }
}

bool search_with_owner(Session& session, std::string& text, float reserved) {
    const float room = ImGui::GetContentRegionAvail().x - owner_chip_width(session) - reserved;
    const bool changed = search_box(text, std::clamp(room, em(6), em(24)));
    owner_chip(session);
    return changed;
}

bool cell_switch(Canvas& canvas, Rect& part, const char* letter, bool on, std::string_view help,
                 std::string_view unavailable) {
    if (!on && !canvas.hovered({canvas.area().left, part.top, canvas.area().right, part.bottom})) {
        return false;
    }
    const Rect box = part.cut_right(em(1.3F)).shrunk(1, 2);
    canvas.fill(box, on ? color::warning : faded(color::black, 0.6F), em(0.2F));
    canvas.text(box, letter, on ? color::black : unavailable.empty() ? color::text() : color::other, Align::center);
    if (canvas.hovered(box)) {
        tooltip(unavailable.empty() ? help : unavailable);
    }
    return unavailable.empty() && canvas.pressed(box);
}

bool explain_if_untraced(const Session& session) {
    if (session.model.source().level == Level::trace) {
        return false;
    }
    empty_state("This source is observed by counters alone, so single events are not recorded.",
                "Observe it at Level::trace to see them.");
    return true;
}

std::string_view explanation_of(Detail detail) {
    constexpr std::string_view texts[] = {
        "Every event was recorded.",
        "A gap: the observer fell behind, so events were not recorded. The game lost none, and the counts are exact.",
        "Only counts were recorded.", "Its events no longer fit in the history. The counts are exact."};
    return texts[raw(detail)];
}

std::string_view explanation_of(StopReason reason) {
    constexpr std::string_view texts[] = {"the queue was empty", "it reached the cap",  "the time budget was spent",
                                          "a debugger held it",  "it hit a breakpoint", "a handler threw",
                                          "the call was refused"};
    return texts[raw(reason)];
}

ImU32 color_of(StopReason reason) {
    constexpr ImU32 colors[] = {faded(color::good, 0.45F),
                                color::warning,
                                color::comparison,
                                color::link,
                                color::link,
                                color::error,
                                color::error};
    return colors[raw(reason)];
}

ImU32 color_of(const EventInfo& event) {
    if (is_dropped(event.outcome) || event.outcome == Outcome::threw) {
        return color::error;
    }
    if (event.outcome == Outcome::unheard || event.outcome == Outcome::muted) {
        return color::warning;
    }
    return event.waiting() ? color::link : event.outcome == Outcome::handled ? color::text() : color::dim();
}

} // namespace evscope::ui
