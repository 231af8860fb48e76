// Makes each panel. Whatever one is given must outlive it.
#pragma once

#include "session.hpp"

namespace evscope::ui {

class Console;
class ProblemWatch;

std::unique_ptr<PanelView> make_categories(Session& session);
std::unique_ptr<PanelView> make_subscribers(Session& session);
std::unique_ptr<PanelView> make_frames(Session& session);
std::unique_ptr<PanelView> make_queue(Session& session);
std::unique_ptr<PanelView> make_event_log(Session& session);
std::unique_ptr<PanelView> make_details(Session& session);
std::unique_ptr<PanelView> make_timeline(Session& session);
std::unique_ptr<PanelView> make_mailboxes(Session& session);
std::unique_ptr<PanelView> make_flow(Session& session);
std::unique_ptr<PanelView> make_outliner(Session& session);
std::unique_ptr<PanelView> make_problems(Session& session, ProblemWatch& watch);
std::unique_ptr<PanelView> make_cap_advisor(Session& session);
std::unique_ptr<PanelView> make_output_log(Session& session, Console& console);

} // namespace evscope::ui
