// Everything that menus, the toolbar and shortcuts act on.
#pragma once

#include "dock/dock_view.hpp"
#include "settings.hpp"
#include "sources/workspace.hpp"
#include "ui/dialog_host.hpp"
#include "ui/toasts.hpp"

#include "view/scene_view.hpp"
#include "window/window.hpp"

namespace evscope::editor {

struct Desk {
    Settings& settings;
    app::Window& window;
    Workspace& workspace;
    sample::SceneView scene;
    DockView dock;
    DialogHost dialogs;
    Toasts toasts;
    std::filesystem::path folder;     ///< Where file dialogs begin.
    std::function<void()> after_save; ///< What the user was doing when asked to save first.
    bool quitting = false;

    [[nodiscard]] Session& session() const { return workspace.current(); }
    [[nodiscard]] Inspector& inspector() const { return session().inspector(); }
    void show(const std::string& tab) const { settings.layout.show(tab, default_layout()); }

    /// Calls `work`, and tells the user if it throws std::runtime_error.
    template <class Work> void attempt(Work work) const {
        try {
            work();
        } catch (const std::runtime_error& error) {
            session().notify(LogLevel::error, error.what());
        }
    }
};

} // namespace evscope::editor
