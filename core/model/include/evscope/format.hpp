// How figures and names are written, so that panels and the command line say the same. Every result is one line of
// valid UTF-8, whatever the game's names hold, and does not depend on the locale.
#pragma once

#include <evscope/filter.hpp>
#include <evscope/model_types.hpp>

namespace evscope {

class Model;

/// `parse_duration` reads these back: `850 ns`, `12.5 us`, `0.21 ms`, `1.50 s`
[[nodiscard]] std::string format_duration(Duration time);
/// `1,234,567`
[[nodiscard]] std::string format_count(std::uint64_t count);
/// `0.25`, `999`, `12.3k`, `1.23M`
[[nodiscard]] std::string format_compact(double value);
/// `1 frame`, `1,200 frames`; `plural` is by default `noun` with an s.
[[nodiscard]] std::string format_quantity(std::uint64_t count, std::string_view noun, std::string_view plural = {});
/// `512 B`, `1.50 MiB`
[[nodiscard]] std::string format_bytes(std::uint64_t bytes);
/// `82%`; neither `0%` nor `100%` unless it is exactly so.
[[nodiscard]] std::string format_percent(std::uint64_t part, std::uint64_t whole);
/// `frame 7`, `frames 7-19`, `no frames`
[[nodiscard]] std::string format_frames(FrameRange range);

/// `ai.cpp:212`, or `unknown site`
[[nodiscard]] std::string format_site(const Model& model, SiteId id);
/// The same with the whole path, for an editor to open.
[[nodiscard]] std::string format_site_path(const Model& model, SiteId id);
[[nodiscard]] std::string format_category(const Model& model, CategoryId id);
/// Its name; failing that, its mailbox's name or where it subscribed.
[[nodiscard]] std::string format_subscriber(const Model& model, SubscriberId id);
[[nodiscard]] std::string format_mailbox(const Model& model, MailboxId id);
/// Its name, or `#7`; empty for `none`.
[[nodiscard]] std::string format_owner(const Model& model, OwnerId id);
/// `handled`, and so on; `unknown` for an event that ended in a gap.
[[nodiscard]] std::string_view format_outcome(const EventInfo& event);
/// `MAX_PER_FRAME 20 -> 64`, `ai.path priority normal -> low`
[[nodiscard]] std::string format_change(const Model& model, const TuningChange& change);

} // namespace evscope
