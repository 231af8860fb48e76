#include "json.hpp"

#include <evscope/format.hpp>
#include <evscope/payload.hpp>

#include <cmath>

namespace evscope::cli {
namespace {

Json floating_json(double number, std::size_t width) {
    if (!std::isfinite(number)) {
        return fmt::format("{}", number);
    }
    // By way of its shortest digits, so that 0.1f is not written as 0.10000000149.
    return width == sizeof(float) ? std::strtod(fmt::format("{}", static_cast<float>(number)).c_str(), nullptr)
                                  : number;
}

template <class Integer> Json integer_json(const FieldType& type, Integer number) {
    const auto named = std::ranges::find(type.enumerators, static_cast<std::int64_t>(number), &Enumerator::value);
    return named != type.enumerators.end() ? Json(named->name) : Json(number);
}

Json value_json(const FieldType& type, const FieldValue& value) {
    Json result;
    switch (value.kind) {
    case FieldKind::boolean:
        return value.boolean;
    case FieldKind::signed_integer:
        return integer_json(type, value.signed_integer);
    case FieldKind::unsigned_integer:
        return integer_json(type, value.unsigned_integer);
    case FieldKind::floating:
        return floating_json(value.floating, type.width);
    case FieldKind::text:
        return value.text;
    case FieldKind::structure:
        result = Json::object();
        for (std::size_t i = 0; i < value.items.size(); ++i) {
            result[type.members[i].name] = value_json(type.members[i], value.items[i]);
        }
        break;
    case FieldKind::list:
        result = Json::array();
        for (const FieldValue& item : value.items) {
            result.push_back(value_json(type.members.front(), item));
        }
        break;
    default:
        break;
    }
    return result;
}

} // namespace

std::string dump(const Json& value, int indent) {
    return value.dump(indent, ' ', true, Json::error_handler_t::replace);
}

std::string json_string(std::string_view text) {
    return dump(text);
}

void print_json(const Json& value) {
    print(dump(value, 2) + "\n");
}

Json to_json(EventId event) {
    return event == EventId::none ? Json() : Json(raw(event));
}

Json to_json(FrameRange frames) {
    return frames.empty() ? Json() : Json{{"first", raw(frames.begin)}, {"last", raw(frames.end) - 1}};
}

Json category_json(const Model& model, std::optional<CategoryId> category) {
    const CategoryInfo* const info = category ? model.category(*category) : nullptr;
    return info != nullptr ? Json(info->name) : Json();
}

Json subscriber_json(const Model& model, SubscriberId subscriber) {
    return subscriber == SubscriberId::none ? Json() : Json(format_subscriber(model, subscriber));
}

Json site_json(const Model& model, SiteId site) {
    const SiteRecord* const record = model.site(site);
    return record != nullptr ? Json(fmt::format("{}:{}", record->file, record->line)) : Json();
}

Json payload_json(const EventInfo& event) {
    const std::optional<FieldValue> value = decode_payload(*event.schema, event.payload);
    return value ? value_json(*event.schema, *value) : Json();
}

Json to_json(const Counts& counts) {
    return {{"posted", counts.posted},       {"dispatched", counts.dispatched},
            {"coalesced", counts.coalesced}, {"dropped", counts.dropped},
            {"queued", counts.queued},       {"sent", counts.sent},
            {"unheard", counts.unheard},     {"muted", counts.muted},
            {"cancelled", counts.cancelled}, {"mean_wait", counts.mean_wait()},
            {"max_wait", counts.wait_max},   {"handler_time_ns", counts.handler_time.count()}};
}

} // namespace evscope::cli
