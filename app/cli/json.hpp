// How the model's values appear in JSON. Times are whole nanoseconds, and frames are inclusive.
#pragma once

#include "console.hpp"

#include <nlohmann/json.hpp>

namespace evscope::cli {

using Json = nlohmann::ordered_json;

/// ASCII only, so that no terminal acts on a game's text. Bytes that are not UTF-8 become U+FFFD.
std::string dump(const Json& value, int indent = -1);
std::string json_string(std::string_view text);
void print_json(const Json& value);

/// Each is null for `none`, an empty range, or what is not known.
Json to_json(EventId event);
Json to_json(FrameRange frames);
Json category_json(const Model& model, std::optional<CategoryId> category);
Json subscriber_json(const Model& model, SubscriberId subscriber);
Json site_json(const Model& model, SiteId site);
/// Enumerators by name; NaN and the infinities as text.
Json payload_json(const EventInfo& event);

Json to_json(const Counts& counts);

} // namespace evscope::cli
