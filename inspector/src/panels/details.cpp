// Details: a searchable property grid for whatever is selected, with back and forward.
#include "panels/details.hpp"

#include "panels/panels.hpp"
#include "widgets/table.hpp"
#include "widgets/text.hpp"

#include <utility>

namespace evscope::ui {
namespace {

/// What a link shows; nothing for an id that names no thing.
struct LinkText {
    const Model& model;

    std::string operator()(std::monostate) const { return {}; }
    std::string operator()(CategoryId id) const { return format_category(model, id); }
    std::string operator()(FrameId id) const { return "frame " + format_count(raw(id)); }
    std::string operator()(OwnerId id) const { return format_owner(model, id); }
    std::string operator()(SiteId id) const { return model.site(id) != nullptr ? format_site(model, id) : ""; }
    std::string operator()(MailboxId id) const { return id == MailboxId::none ? "" : format_mailbox(model, id); }
    std::string operator()(SubscriberId id) const {
        return id == SubscriberId::none ? "" : format_subscriber(model, id);
    }
    std::string operator()(EventId id) const {
        const std::optional<EventInfo> event = model.event(id);
        const std::string number = '#' + std::to_string(raw(id));
        return id == EventId::none ? "" : event ? format_category(model, event->category) + ' ' + number : number;
    }
};

class Details final : public PanelView {
public:
    explicit Details(Session& session) : session_{session} {}

    void draw() override {
        if (std::exchange(shown_, session_.selection()) != session_.selection() || !page_) {
            page_ = std::visit([this](auto id) { return make_page(session_, id); }, shown_);
            ++pages_made_;
        }
        draw_heading();
        search_box(state_.search);
        PropertyGrid grid{state_};
        if (std::exchange(scrolled_for_, pages_made_) != pages_made_) {
            ImGui::SetScrollY(0);
        }
        // A half-typed value must not carry over to the same row of the next page.
        ImGui::PushID(pages_made_);
        if (!page_->draw(grid) && grid.section("Not remembered")) {
            grid.note("It has left the history, or was never recorded. Select something else.", color::dim());
        }
        ImGui::PopID();
    }

private:
    bool arrow(const char* id, ImGuiDir direction, bool possible, std::string_view help) {
        ImGui::BeginDisabled(!possible);
        const bool pressed = ImGui::ArrowButton(id, direction);
        ImGui::EndDisabled();
        hint(help);
        ImGui::SameLine(0, em(0.2F));
        return pressed;
    }

    void draw_heading() {
        if (arrow("back", ImGuiDir_Left, session_.can_go_back(), "Back to the previous selection")) {
            session_.go_back();
        }
        if (arrow("forward", ImGuiDir_Right, session_.can_go_forward(), "Forward")) {
            session_.go_forward();
        }
        const DetailsPage::Heading heading = page_->heading();
        Canvas canvas{"heading", {0, ImGui::GetFrameHeight()}};
        Rect part = canvas.area().shrunk(inset(), 0);
        if (!std::holds_alternative<std::monostate>(shown_)) {
            const Rect close = part.cut_right(em());
            canvas.text(close, "x", canvas.hovered(close) ? color::white : color::dim(), Align::right);
            if (canvas.hovered(close)) {
                tooltip("Clear the selection");
            }
            if (canvas.pressed(close)) {
                session_.select({});
            }
        }
        if (heading.swatch != 0) {
            paint_swatch(canvas, part, heading.swatch);
        }
        const Rect name = part.cut_left(text_width(displayable(heading.name)) + inset());
        if (!canvas.text(name, heading.name, color::white) && canvas.hovered(name)) {
            tooltip(heading.name);
        }
        if (heading.kind != heading.name && text_width(heading.kind) <= part.width()) {
            canvas.text(part, heading.kind, color::dim());
        }
    }

    Session& session_;
    Selection shown_;
    std::unique_ptr<DetailsPage> page_;
    int pages_made_ = 0;
    int scrolled_for_ = 0;
    PropertyGrid::State state_;
};

} // namespace

std::unique_ptr<PanelView> make_details(Session& session) {
    return std::make_unique<Details>(session);
}

void link_row(Session& session, PropertyGrid& grid, std::string_view name, const Selection& target) {
    const std::string text = std::visit(LinkText{session.model}, target);
    const auto* category = std::get_if<CategoryId>(&target);
    if (!text.empty() && grid.link(name, text, category != nullptr ? category_color(*category) : 0)) {
        session.select(target);
    }
}

void site_rows(Session& session, PropertyGrid& grid, std::string_view name, SiteId id) {
    const SiteRecord* site = session.model.site(id);
    if (site == nullptr) {
        return;
    }
    link_row(session, grid, name, id);
    grid.control("Source", [&] {
        const std::string path = format_site_path(session.model, id);
        if (button("Copy", path)) {
            ImGui::SetClipboardText(path.c_str());
        }
        if (session.host.open_source) {
            ImGui::SameLine();
            if (button("Open", "Open it in your editor.")) {
                session.host.open_source(site->file, site->line);
            }
        }
    });
}

void wait_percentile_row(PropertyGrid& grid, const Histogram& waits, const Counts& counts) {
    const std::string recorded = format_quantity(waits.percentile(99), "frame");
    grid.row("p99 wait", waits.count() >= counts.dispatched ? recorded
                         : waits.count() > 0                ? recorded + ", gaps aside"
                                                            : "unknown");
}

void count_rows(PropertyGrid& grid, const Counts& counts) {
    const auto row = [&](std::string_view name, std::uint64_t count, ImU32 alarm = 0) {
        grid.row(name, format_count(count), count == 0 ? color::dim() : alarm);
    };
    row("Posted", counts.posted);
    row("Dispatched", counts.dispatched);
    row("Queued", counts.queued, color::warning);
    row("Coalesced", counts.coalesced);
    row("Dropped", counts.dropped, color::error);
    row("Sent at once", counts.sent);
    row("Unheard", counts.unheard, color::warning);
    row("While muted", counts.muted, color::warning);
    row("Cancelled", counts.cancelled);
    grid.row("Mean wait", decimal(counts.mean_wait(), 2) + " frames");
    grid.row("Longest wait", format_quantity(counts.wait_max, "frame"));
    grid.row("Handler time", format_duration(counts.handler_time));
}

void rate_row(const Model& model, PropertyGrid& grid, const Rate& rate) {
    grid.row("Rate", rate_cell(model.per_second(rate)).text + ", " + decimal(model.per_frame(rate), 1) + " a frame");
}

void mute_row(Session& session, PropertyGrid& grid, bool muted, const Command& flip) {
    grid.control("Muted", [&] {
        const Unavailable guard{session.debugger.lacks(&Capabilities::mute)};
        if (ImGui::Checkbox("##muted", &muted)) {
            session.debugger.submit(flip);
        }
    });
}

void FiringSection::draw(Session& session, PropertyGrid& grid, FireQuery query) {
    if (!grid.section("Why didn't it fire?")) {
        return;
    }
    constexpr std::string_view ranges[] = {"The whole run", "Frames in view", "The last 60 frames"};
    constexpr std::uint64_t last_frames = 60;
    grid.control("Over", [&] {
        if (const auto picked = choice("##range", ranges, range_)) {
            range_ = *picked;
            task_.reset();
        }
    });
    const FrameId end = FrameRange::only(session.frozen.value_or(session.model.now())).end;
    const FrameRange choices[] = {
        {}, session.frames_in_view, {FrameId{raw(end) - std::min(raw(end), last_frames)}, end}};
    query.range = choices[range_];
    const auto& report = answer(session, grid, task_, query);
    if (!report) {
        return;
    }
    for (const FireFinding& finding : report->findings) {
        grid.note(finding.sentence, finding.verdict == FireVerdict::fired ? color::good : color::warning);
        if (finding.verdict == FireVerdict::fired) {
            continue;
        }
        link_row(session, grid, "Example", finding.example);
        link_row(session, grid, "Mailbox", finding.mailbox);
        if (finding.category && finding.category != report->category) {
            link_row(session, grid, "Similar name", *finding.category);
        }
        if (!finding.frames.empty() && grid.link("Evidence", format_frames(finding.frames))) {
            session.show_frames(finding.frames);
        }
    }
}

void PayloadEditor::draw(Session& session, PropertyGrid& grid, const char* action, std::string_view unavailable) {
    draw_field(session, grid, {}, type_, value_, unavailable.empty());
    if (!error_.empty()) {
        grid.note(error_, color::error);
    }
    grid.wide(action, [&] {
        if (button(action, "Queue an event with these fields.", unavailable)) {
            session.debugger.submit(command::Post{category_, encode_payload(type_, value_), untyped_});
            error_.clear();
        }
        if (value_ != original_ && value_text(type_, value_) != value_text(type_, original_)) {
            ImGui::SameLine();
            value_ = button("Revert") ? original_ : value_;
        }
    });
}

void PayloadEditor::draw_field(Session& session, PropertyGrid& grid, const std::string& path, const FieldType& type,
                               FieldValue& value, bool editable) {
    const std::string name = path.empty() ? "value" : path;
    if (type.kind == FieldKind::structure && value.items.size() == type.members.size()) {
        for (std::size_t index = 0; index < type.members.size(); ++index) {
            const FieldType& member = type.members[index];
            draw_field(session, grid, path + (path.empty() ? "" : ".") + member.name, member, value.items[index],
                       editable);
        }
    } else if (type.kind == FieldKind::opaque) {
        grid.note((path.empty() ? "No fields are" : path + " is not") +
                      " described. EVSCOPE_FIELDS names a payload's fields.",
                  color::dim());
    } else if (editable) {
        grid.control(name, [&] {
            const ScopedFont font{session.host.monospace};
            edit(name, type, value);
        });
    } else {
        grid.row(name, value_text(type, value));
    }
}

void PayloadEditor::edit(const std::string& name, const FieldType& type, FieldValue& value) {
    const std::string text = value_text(type, value);
    if (type.kind == FieldKind::boolean) {
        ImGui::Checkbox("##value", &value.boolean);
        return;
    }
    std::vector<std::string_view> names;
    for (const Enumerator& enumerator : type.enumerators) {
        names.push_back(enumerator.name);
    }
    if (const auto current = std::ranges::find(names, text); current != names.end()) {
        if (const auto picked = choice("##value", names, static_cast<std::size_t>(current - names.begin()))) {
            accept(name, type, value, std::to_string(type.enumerators[*picked].value));
        }
    } else if (const auto typed = fields_.draw("##value", text, ImGui::CalcItemWidth())) {
        accept(name, type, value, *typed);
    }
}

void PayloadEditor::accept(const std::string& name, const FieldType& type, FieldValue& value, std::string_view text) {
    ParsedValue parsed = parse_value(type, text, value);
    error_ = parsed.error.empty() ? "" : name + ": " + parsed.error;
    value = std::move(parsed.value);
}

} // namespace evscope::ui
