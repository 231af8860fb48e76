#include <evscope/overlay.hpp>

#include "toolbar.hpp"
#include "widgets/chart.hpp"
#include "widgets/text.hpp"

#include <atomic>
#include <bit>

namespace evscope {
namespace {

using namespace ui;

/// The game's frame matters more here than in the editor.
constexpr Duration work_budget = std::chrono::milliseconds{1};
constexpr std::size_t sparkline_bins = 60;
constexpr std::uint64_t sparkline_frames = 240;
constexpr ImGuiWindowFlags unobtrusive = ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoNav;

/// The lowest number that no other overlay has, so that each has windows of its own, and finds them in the ini file
/// on the next run. Past 64 overlays they share.
class Slot {
public:
    Slot() {
        std::uint64_t taken = slots_.load();
        do {
            bit_ = ~taken & (taken + 1);
        } while (!slots_.compare_exchange_weak(taken, taken | bit_));
    }
    Slot(const Slot&) = delete;
    Slot& operator=(const Slot&) = delete;
    ~Slot() { slots_ &= ~bit_; }

    [[nodiscard]] int number() const { return std::countr_zero(bit_); }

private:
    static inline std::atomic<std::uint64_t> slots_;
    std::uint64_t bit_ = 0;
};

struct WatchedBus {
    WatchedBus(const Source& source, const OverlayOptions& options)
        : name{source.name()}, probe{source, {.level = options.level}},
          model{{.history_bytes = options.history_bytes, .summary_bytes = options.history_bytes / 2}} {
        inspector.set_work_budget(work_budget);
    }

    void update() {
        probe.poll();
        while (const BatchPtr batch = probe.take()) {
            model.apply(*batch);
        }
        inspector.update();
    }

    std::string name;
    Probe probe;
    Model model;
    Inspector inspector{model, &probe};
};

} // namespace

struct Overlay::Parts {
    explicit Parts(const OverlayOptions& chosen_options) : options{chosen_options} {}

    WatchedBus& bus() { return *buses[chosen]; }

    void update() {
        for (const auto& watched : buses) {
            watched->update();
        }
        updated_in = ImGui::GetCurrentContext() != nullptr ? std::optional{ImGui::GetFrameCount()} : std::nullopt;
    }

    void update_once() {
        if (updated_in != ImGui::GetFrameCount()) {
            update();
        }
    }

    [[nodiscard]] std::string window_name(std::string_view shown, std::string_view id) const {
        return std::string{shown} + "###evscope." + std::to_string(slot.number()) + '.' + std::string{id};
    }

    /// ImGui claims the keyboard as soon as anything is clicked. A game that then stops listening would never see
    /// the release of a key that was down, so the keyboard stays the game's unless text is being typed.
    void share_keyboard() {
        if (!ImGui::IsWindowFocused(ImGuiFocusedFlags_RootAndChildWindows)) {
            return;
        }
        const bool typing = ImGui::GetIO().WantTextInput;
        game_holds_key = any_key_down() && (game_holds_key || !typing);
        if (!typing || game_holds_key) {
            leave_keyboard_to_host();
        }
    }

    void draw_chooser() {
        std::vector<std::string_view> names;
        for (const auto& watched : buses) {
            names.push_back(watched->name);
        }
        ImGui::SetNextItemWidth(em(9));
        chosen = choice("##bus", names, chosen).value_or(chosen);
        ImGui::SameLine();
    }

    void draw_figures() {
        const Model& model = bus().model;
        const FrameInfo* frame = model.last_frame();
        const DrainRecord drain = frame != nullptr ? *frame->drain : DrainRecord{};
        Canvas canvas{"figures", {em(24), ImGui::GetFrameHeight()}};
        Rect rest = canvas.area();
        const auto figure = [&](std::string_view name, const std::string& value, float ems) {
            Rect part = rest.cut_left(em(ems));
            canvas.text(part.cut_left(text_width(name) + inset()), name, color::dim());
            canvas.text(part, value, color::text());
        };
        const auto brief = [](std::uint64_t count) { return format_compact(static_cast<double>(count)); };
        figure("depth", brief(model.queue().depth), 6.5F);
        figure("drained", brief(drain.dispatched) + (is_capped(drain.cap) ? '/' + brief(drain.cap) : ""), 10.5F);

        const std::uint64_t now = raw(model.now());
        bins.clear();
        model.bins({FrameId{now - std::min(now, sparkline_frames)}, model.now()}, sparkline_bins, bins);
        std::array<float, sparkline_bins> depths{};
        std::ranges::transform(bins, depths.begin(),
                               [](const FrameBin& bin) { return static_cast<float>(bin.max_depth); });
        canvas.fill(rest, color::recessed);
        sparkline(canvas, rest.shrunk(1, 1), std::span{depths}.first(bins.size()), color::link);
        if (canvas.hovered(rest)) {
            tooltip("The queue's depth over the last " + format_quantity(sparkline_frames, "frame"));
        }
    }

    void draw_strip() {
        const ImVec2 corner = ImGui::GetMainViewport()->WorkPos;
        const float below_others = static_cast<float>(slot.number()) * em(3);
        ImGui::SetNextWindowPos({corner.x + em(0.6F), corner.y + em(0.6F) + below_others}, ImGuiCond_FirstUseEver);
        if (ImGui::Begin(window_name({}, "strip").c_str(), nullptr,
                         unobtrusive | ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize)) {
            if (buses.size() > 1) {
                draw_chooser();
            }
            Inspector& inspector = bus().inspector;
            inspector.draw_health();
            ImGui::SameLine(0, 0);
            draw_figures();
            // On a narrow screen the controls take a line of their own.
            if (ImGui::GetMainViewport()->WorkSize.x > em(buses.size() > 1 ? 76 : 66)) {
                ImGui::SameLine(0, em());
            }
            inspector.draw_cap_slider(em(9));
            ImGui::SameLine();
            options.expanded = toggle("Panels", options.expanded) != options.expanded;
            if (!options.expanded) {
                inspector.draw_banner();
            }
            share_keyboard();
        }
        strip_bottom = ImGui::GetWindowPos().y + ImGui::GetFrameHeight() + em(1.3F);
        ImGui::End();
    }

    void draw_tabs(bool details_apart) {
        const std::size_t problems = bus().inspector.problem_count();
        for (const Panel panel : all_panels) {
            if (panel == Panel::details && details_apart) {
                continue;
            }
            const std::string name =
                title(panel) + (panel == Panel::problems && problems > 0 ? " (" + format_count(problems) + ')' : "");
            const float width = text_width(name) + em(1.1F);
            if (panel != all_panels.front()) {
                ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2{0, 0});
                same_line_if_room(width);
                ImGui::PopStyleVar();
            }
            Canvas canvas{to_string(panel).data(), {width, row_height() + em(0.2F)}};
            const Rect& area = canvas.area();
            canvas.fill(area, panel == front ? color::header() : canvas.hovered() ? color::grid() : 0);
            canvas.fill({area.left, area.bottom - 2, area.right, area.bottom}, panel == front ? color::selection : 0);
            canvas.text(area, name, panel == front ? color::white : color::text(), Align::center);
            front = canvas.pressed(area) ? panel : front;
        }
    }

    void draw_panels(Inspector& inspector) {
        const float width = ImGui::GetContentRegionAvail().x;
        const bool details_apart = width > em(56);
        if (const std::optional<Panel> wanted = inspector.take_panel_request()) {
            front = *wanted == Panel::details && details_apart ? front : *wanted;
        }
        front = front == Panel::details && details_apart ? Panel::frames : front;

        inspector.draw_debug_controls();
        same_line_if_room(button_width("Undo") * 2 + em());
        if (button("Undo", "Undo the last tuning change.", inspector.can_undo() ? "" : "Nothing to undo.")) {
            inspector.undo();
        }
        ImGui::SameLine();
        if (button("Redo", "Make it again.", inspector.can_redo() ? "" : "Nothing to redo.")) {
            inspector.redo();
        }
        inspector.draw_banner();
        draw_tabs(details_apart);

        const float above_console = -ImGui::GetFrameHeightWithSpacing();
        if (begin_child("front", {details_apart ? -em(21) : 0, above_console})) {
            inspector.draw_panel(front);
        }
        ImGui::EndChild();
        if (details_apart) {
            ImGui::SameLine();
            if (begin_child("details", {0, above_console})) {
                inspector.draw_panel(Panel::details);
            }
            ImGui::EndChild();
        }
        inspector.draw_console(width);
    }

    void draw_expanded() {
        const ImGuiViewport& screen = *ImGui::GetMainViewport();
        const ImVec2 corner{screen.WorkPos.x + em(0.6F), strip_bottom};
        ImGui::SetNextWindowPos(corner, ImGuiCond_FirstUseEver);
        ImGui::SetNextWindowSize({std::min(em(80), screen.WorkSize.x - em(1.2F)),
                                  std::min(em(38), screen.WorkPos.y + screen.WorkSize.y - corner.y - em(0.6F))},
                                 ImGuiCond_FirstUseEver);
        if (ImGui::Begin(window_name("evscope", "panels").c_str(), &options.expanded, unobtrusive)) {
            draw_panels(bus().inspector);
            share_keyboard();
        }
        ImGui::End();
    }

    OverlayOptions options;
    Slot slot;
    std::vector<std::unique_ptr<WatchedBus>> buses;
    std::size_t chosen = 0;
    Panel front = Panel::frames;
    std::optional<int> updated_in;
    std::vector<FrameBin> bins;
    float strip_bottom = 0;
    bool game_holds_key = false;
};

Overlay::Overlay(const Source& source, OverlayOptions options) : parts_{std::make_unique<Parts>(options)} {
    add(source);
}

Overlay::Overlay(Overlay&&) noexcept = default;
Overlay& Overlay::operator=(Overlay&&) noexcept = default;
Overlay::~Overlay() = default;

void Overlay::add(const Source& source) {
    parts_->buses.push_back(std::make_unique<WatchedBus>(source, parts_->options));
}

void Overlay::update() {
    parts_->update();
}

void Overlay::draw() {
    parts_->update_once();
    OverlayOptions& options = parts_->options;
    if (options.toggle_with_f1 && f1_pressed()) {
        options.visible = !options.visible;
    }
    if (!options.visible) {
        return;
    }
    const ScopedTheme theme;
    parts_->draw_strip();
    if (options.expanded) {
        parts_->draw_expanded();
    }
}

void Overlay::draw_window(Panel panel, bool* open) {
    parts_->update_once();
    if (open != nullptr && !*open) {
        return;
    }
    const ScopedTheme theme;
    ImGui::SetNextWindowSize({em(panel == Panel::details ? 24 : 52), em(24)}, ImGuiCond_FirstUseEver);
    if (ImGui::Begin(parts_->window_name(title(panel), to_string(panel)).c_str(), open, unobtrusive)) {
        draw_contents(panel);
        parts_->share_keyboard();
    }
    ImGui::End();
}

void Overlay::draw_contents(Panel panel) {
    parts_->update_once();
    // With no strip on screen, this is the only place to say that the queue is held or muted.
    ImGui::PushID(title(panel));
    parts_->bus().inspector.draw_banner();
    parts_->bus().inspector.draw_panel(panel);
    ImGui::PopID();
}

bool Overlay::visible() const noexcept {
    return parts_->options.visible;
}

void Overlay::set_visible(bool visible) noexcept {
    parts_->options.visible = visible;
}

Inspector* Overlay::inspector() noexcept {
    return &parts_->bus().inspector;
}

} // namespace evscope
