// What can be done to a selected thing, and the small controls that several panels have for it.
#pragma once

#include "session.hpp"
#include "widgets/canvas.hpp"

namespace evscope::ui {

/// The items of a context menu, for whatever is selected.
void selection_menu(Session& session);

void break_on(Session& session, std::string_view filter);
/// Why the event cannot be posted again; empty if it can.
std::string_view cannot_repost(const Session& session, const EventInfo& event);
std::string_view cannot_post(const Session& session, const CategoryInfo& category);
void repost(Session& session, const EventInfo& event);

std::string owner_term(OwnerId owner);
std::string site_term(const Model& model, SiteId site);

/// Continues a toolbar with the owner that narrows the panel, if one does.
void owner_chip(Session& session);
/// The room that it takes.
float owner_chip_width(const Session& session);
/// A search box that leaves room for the owner's chip, then the chip. Returns whether the text changed.
bool search_with_owner(Session& session, std::string& text, float reserved = 0);

/// A one-letter switch at the right of a table's cell, shown while it is on or the row is hovered.
/// Returns whether it was clicked.
bool cell_switch(Canvas& canvas, Rect& part, const char* letter, bool on, std::string_view help,
                 std::string_view unavailable);

/// If the source is observed by counters alone, fills the panel with a note that it has no events.
bool explain_if_untraced(const Session& session);
std::string_view explanation_of(Detail detail);
std::string_view explanation_of(StopReason reason);
ImU32 color_of(StopReason reason);
ImU32 color_of(const EventInfo& event);

} // namespace evscope::ui
