// Problems: each fault once, with its evidence, a fix, and a way to silence it.
#include "panels/panels.hpp"
#include "problem_watch.hpp"
#include "widgets/text.hpp"

namespace evscope::ui {
namespace {

ImU32 color_of(Severity severity) {
    return severity == Severity::error ? color::error : severity == Severity::warning ? color::warning : color::link;
}

Selection subject_of(const Problem& problem) {
    if (problem.mailbox != MailboxId::none) {
        return problem.mailbox;
    }
    if (problem.subscriber != SubscriberId::none) {
        return problem.subscriber;
    }
    return problem.category ? Selection{*problem.category} : Selection{};
}

class Problems final : public PanelView {
public:
    Problems(Session& session, ProblemWatch& watch) : session_{session}, watch_{watch} {}

    void draw() override {
        const std::optional<ProblemReport>& report = watch_.task.result();
        watch_.keep_fresh(true);
        draw_toolbar(report);
        if (!report) {
            empty_state(watch_.task.cancelled() ? "The search was cancelled." : "Looking for problems.",
                        "Each is listed here with its evidence and a fix.");
        } else if (report->problems.empty()) {
            empty_state(
                "No problems found.",
                report->partial.empty()
                    ? "Watching for backlogs, drops, feedback loops, slow handlers, starved categories, unheard "
                      "posts, unread mailboxes, leaked subscriptions and events that could coalesce."
                    : "Some events were not recorded, so a fault may have been overlooked.");
        } else {
            if (begin_child("cards", {})) {
                draw_cards(*report);
            }
            ImGui::EndChild();
        }
    }

private:
    void draw_toolbar(const std::optional<ProblemReport>& report) {
        search_box(search_, std::min(ImGui::GetContentRegionAvail().x, em(16)));
        if (!watch_.silenced().empty()) {
            same_line_if_room(button_width("Unsilence all"));
            if (button("Unsilence all")) {
                while (!watch_.silenced().empty()) {
                    watch_.unsilence(std::string{watch_.silenced().back()});
                }
            }
        }
        same_line_if_room(em(15));
        if (watch_.task.cancelled() || (!report && watch_.task.slow())) {
            watch_.task.draw_progress("Searching");
        } else {
            caption(report ? report->sentence : "", color::dim());
        }
    }

    void draw_cards(const ProblemReport& report) {
        bool any = false;
        for (const Problem& problem : report.problems) {
            if (contains_ignoring_case(problem.title + ' ' + problem.key + ' ' + problem.sentence, search_)) {
                ImGui::PushID(printable(problem.key).c_str());
                draw_card(problem);
                ImGui::PopID();
                any = true;
            }
        }
        if (!any) {
            empty_state("No problem matches.", "Clear the search to see them all.");
        } else if (report.omitted > 0) {
            paragraph(format_count(report.omitted) + " more of the same kinds are not listed.", color::dim());
        }
    }

    void draw_card(const Problem& problem) {
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        const float right = corner.x + ImGui::GetContentRegionAvail().x;
        ImGui::Indent(em(0.8F));
        caption(to_string(problem.severity), color_of(problem.severity));
        ImGui::SameLine();
        caption(fitted(problem.title, ImGui::GetContentRegionAvail().x), color::white);
        draw_actions(problem);
        paragraph(problem.sentence);
        paragraph("Fix: " + problem.fix, color::dim());
        ImGui::Unindent(em(0.8F));

        const float bottom = ImGui::GetItemRectMax().y + em(0.25F);
        ImDrawList& list = *ImGui::GetWindowDrawList();
        list.AddRectFilled(corner, {corner.x + em(0.25F), bottom}, color_of(problem.severity));
        list.AddRectFilled(corner, {right, bottom}, color::stripe());
        ImGui::Dummy({0, em(0.2F)});
    }

    void draw_actions(const Problem& problem) {
        const auto action = [](const char* text, std::string_view help) {
            same_line_if_room(button_width(text));
            return button(text, help);
        };
        if (action("Show evidence", "Select its subject, and show the frames in Frames.")) {
            session_.select(subject_of(problem));
            if (!problem.frames.empty()) {
                session_.show_frames(problem.frames);
            }
        }
        if (session_.model.event(problem.example) && action("Example", "Select one of the events.")) {
            session_.select(problem.example);
            session_.panel_request = Panel::details;
        }
        if (action("Copy", {})) {
            ImGui::SetClipboardText((problem.key + ": " + problem.sentence + "\nFix: " + problem.fix).c_str());
        }
        if (action("Silence", "Stop listing " + printable(problem.key) + '.')) {
            watch_.silence(problem.key);
        }
    }

    Session& session_;
    ProblemWatch& watch_;
    std::string search_;
};

} // namespace

std::unique_ptr<PanelView> make_problems(Session& session, ProblemWatch& watch) {
    return std::make_unique<Problems>(session, watch);
}

} // namespace evscope::ui
