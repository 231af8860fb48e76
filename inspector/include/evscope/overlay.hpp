// The inspector inside a game's own ImGui frame.
#pragma once

#include <evscope/inspector.hpp>
#include <evscope/probe.hpp>

namespace evscope {

struct OverlayOptions {
    Level level = Level::trace;
    /// For each bus. The oldest events are forgotten first.
    std::size_t history_bytes = std::size_t{64} << 20U;
    bool visible = true;
    /// Whether the panels are open from the start, or only the strip.
    bool expanded = false;
    /// Whether F1 shows and hides what `draw` draws.
    bool toggle_with_f1 = true;
};

/// Make it on the bus's thread, or from a Source that was. Use it on the thread that runs ImGui, which may be another.
/// It may outlive the bus. With EVSCOPE_INSTRUMENT off, every member does nothing.
class Overlay {
public:
    explicit Overlay(const Source& source, OverlayOptions options = {});
    Overlay(Overlay&&) noexcept;
    Overlay& operator=(Overlay&&) noexcept;
    /// Lifts its holds, breakpoints and mutes.
    ~Overlay();

    /// Watches one more bus; the strip then has a chooser.
    void add(const Source& source);

    /// The strip and, when it is expanded, all panels. Call it every frame, hidden or not, between ImGui::NewFrame()
    /// and ImGui::Render().
    void draw();
    /// One panel in a window of its own. With `open`, the window has a close button and is drawn only while true.
    void draw_window(Panel panel, bool* open = nullptr);
    /// One panel's contents, in the host's current window.
    void draw_contents(Panel panel);
    /// Takes in what the buses did. Drawing does this once a frame; call it in frames that draw nothing, or history
    /// will have a gap.
    void update();

    [[nodiscard]] bool visible() const noexcept;
    void set_visible(bool visible) noexcept;
    /// That of the chosen bus; null with EVSCOPE_INSTRUMENT off.
    [[nodiscard]] Inspector* inspector() noexcept;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace evscope
