// What the dock's tabs show: the sample's viewport, and the current session's panels.
#pragma once

#include "ui/desk.hpp"

namespace evscope::editor {

/// `tab` must be a known one.
TabLook look_of(const std::string& tab);

class DeskTabs final : public TabContents {
public:
    explicit DeskTabs(Desk& desk) : desk_{desk} {}

    TabLook look(const std::string& tab) override;
    void draw(const std::string& tab) override;

private:
    Desk& desk_;
};

} // namespace evscope::editor
