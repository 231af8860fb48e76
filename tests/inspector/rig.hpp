// A real bus, watched by an inspector on a windowless screen.
#pragma once

#include "screen.hpp"

#include <evscope/bus.hpp>
#include <evscope/inspector.hpp>
#include <evscope/model.hpp>
#include <evscope/probe.hpp>

#include <doctest/doctest.h>

#include <algorithm>

struct Damage {
    int target = 0;
    float amount = 0;
};
EVSCOPE_FIELDS(Damage, target, amount);

/// These print the whole screen when they fail.
#define CHECK_SHOWN(part) CHECK_MESSAGE(screen.shows(part), screen.text())
#define CHECK_HIDDEN(part) CHECK_MESSAGE(!screen.shows(part), screen.text())

namespace evscope::testing {

struct Rig {
    explicit Rig(ImVec2 size = {1280, 720}, ProbeOptions probing = {}, ModelOptions remembering = {})
        : probe{bus, std::move(probing)}, model{remembering}, screen{size} {
        // A whole search in each frame, however slow the machine, so that no test depends on the clock.
        inspector.set_work_budget(std::chrono::hours{1});
        screen.draw = [this] {
            take_batches();
            Screen::fill_screen([this] {
                inspector.draw_tuning();
                ImGui::SameLine();
                inspector.draw_debug_controls();
                inspector.draw_console(ImGui::GetContentRegionAvail().x);
                inspector.draw_banner();
                inspector.draw_panel(panel);
            });
        };
    }

    void take_batches() {
        probe.poll();
        while (const BatchPtr batch = probe.take()) {
            model.apply(*batch);
        }
    }

    void show(Panel next) {
        panel = next;
        screen.frames(3);
    }

    /// Drains `count` times, each after `game`, and then draws. Returns the last drain's figures.
    DrainStats play(int count = 1, const std::function<void()>& game = [] {}) {
        DrainStats stats;
        for (int frame = 0; frame < count; ++frame) {
            game();
            stats = bus.drain();
            take_batches();
        }
        screen.frames(3);
        return stats;
    }

    void post_hits(int count) const {
        for (int index = 0; index < count; ++index) {
            damage.post({index, 10.0F * static_cast<float>(index)});
        }
    }

    void post_steps(int count) const {
        for (int index = 0; index < count; ++index) {
            footstep.post(index);
        }
    }

    /// Types a line into the console.
    void console(std::string_view line) { screen.enter(beside("Cmd >", 200), line); }

    /// A point to the right of a label.
    [[nodiscard]] ImVec2 beside(std::string_view label, float distance) const {
        const ImVec2 at = screen.place_of(label);
        return {at.x + distance, at.y};
    }

    /// The control of a row in Details.
    [[nodiscard]] ImVec2 property(std::string_view name) const { return {172, screen.place_of(name).y}; }

    [[nodiscard]] EventId last_event() const { return model.event_at(model.rows()[model.rows().size() - 1]).id; }

    template <class Id> [[nodiscard]] bool selected(Id id) const { return inspector.selection() == Selection{id}; }

    Bus bus{{.name = "game", .on_error = [](const Error&) {}}};
    Category<Damage> damage = bus.category<Damage>("combat.damage");
    Category<int> footstep = bus.category<int>("ai.footstep");
    std::vector<Damage> hits;
    int steps = 0;
    Subscription hud = damage.subscribe("hud", [this](const Damage& hit) { hits.push_back(hit); });
    Subscription audio = footstep.subscribe("audio", [this] { ++steps; });

    Probe probe;
    Model model;
    Inspector inspector{model, &probe};
    Panel panel = Panel::output_log;
    Screen screen;
};

} // namespace evscope::testing
