// Fuzzes the filter language: parsing, matching and completion.
#include <evscope/filter.hpp>
#include <evscope/payload.hpp>

using namespace evscope;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const FieldType& schema = message_schema();
    static const std::vector<std::byte> payload =
        encode_payload(schema, parse_value(schema, R"("red switch", [3, 0.5, true, "on"])").value);
    static const FilterVocabulary vocabulary{{"combat.damage", "two words"}, {"text", "args"}, {"drone"}, {"ai.cpp"}};

    const std::string_view text{reinterpret_cast<const char*>(data), size};
    const Filter filter = Filter::parse(text);
    const EventFacts event{.category = "combat.damage",
                           .owner_name = "drone",
                           .file = "src/ai.cpp",
                           .owner = OwnerId{7},
                           .line = 212,
                           .wait = {4},
                           .schema = &schema,
                           .payload = payload};
    const bool matched = filter.matches(event);
    const FilterCompletion completion = complete_filter(text, size - size / 4, vocabulary);
    const bool error_is_sound = !filter.error() || (!matched && filter.error()->position <= size);
    // Any name at all can be asked for.
    const Filter by_name = Filter::parse(category_term(text.substr(0, 256)));
    const bool name_is_found = text.empty() || by_name.matches({.category = text.substr(0, 256)});
    if (!error_is_sound || !name_is_found || completion.begin > completion.end || completion.end > size) {
        std::abort();
    }
    return 0;
}
