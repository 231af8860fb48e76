// The overlay of a shipping build, which brings in no panel, no model and no ImGui.
#include <evscope/overlay.hpp>

namespace evscope {

struct Overlay::Parts {};

Overlay::Overlay(const Source&, OverlayOptions) {}
Overlay::Overlay(Overlay&&) noexcept = default;
Overlay& Overlay::operator=(Overlay&&) noexcept = default;
Overlay::~Overlay() = default;

void Overlay::add(const Source&) {}
void Overlay::draw() {}
void Overlay::draw_window(Panel, bool*) {}
void Overlay::draw_contents(Panel) {}
void Overlay::update() {}
void Overlay::set_visible(bool) noexcept {}

bool Overlay::visible() const noexcept {
    return false;
}

Inspector* Overlay::inspector() noexcept {
    return nullptr;
}

} // namespace evscope
