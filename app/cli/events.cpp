// `log` and `export`: one line for each event.
#include "chrome_trace.hpp"
#include "json.hpp"
#include "reading.hpp"

#include <evscope/format.hpp>
#include <evscope/payload.hpp>

#include <fmt/format.h>

#include <unordered_map>

namespace evscope::cli {
namespace {

constexpr std::size_t max_payload_text = std::size_t{1} << 20U;

/// Quoted where needed. What a spreadsheet would run as a formula gets a leading apostrophe.
std::string csv_cell(std::string_view text) {
    std::string cell;
    for (std::size_t line_end = 0; line_end != std::string_view::npos; text.remove_prefix(line_end + 1)) {
        line_end = text.find('\n');
        cell += printable(text.substr(0, line_end)) + (line_end != std::string_view::npos ? "\n" : "");
    }
    const std::size_t first = cell.find_first_not_of(" \n");
    const bool is_negative_number =
        cell.size() > 1 && cell[0] == '-' && cell.find_first_not_of("0123456789.", 1) == std::string::npos;
    if (first != std::string::npos && std::string_view{"=+-@"}.find(cell[first]) != std::string_view::npos &&
        !is_negative_number) {
        cell.insert(cell.begin(), '\'');
    }
    if (cell.find_first_of("\",;\n") == std::string::npos) {
        return cell;
    }
    std::string quoted = "\"";
    for (const char c : cell) {
        quoted.append(c == '"' ? 2 : 1, c);
    }
    return quoted + "\"";
}

/// Writes events in one of three styles. The text of each category and call site is escaped only once.
class EventWriter {
public:
    enum class Style : std::uint8_t { text, csv, jsonl };

    EventWriter(Style style, Output& out) : style_{style}, out_{out} {
        if (style == Style::csv) {
            out_.add(
                "id,frame,category,method,priority,outcome,wait,time_ns,cause,owner_id,owner,thread,site,payload\r\n");
        } else if (style == Style::text) {
            out_.add(text_line, "event", "frame", "wait", "outcome", "category", "site", "owner and payload");
        }
    }

    void write(const Model& model, const EventInfo& event) {
        const std::string& category = category_text(model, event.category);
        const std::string& site = site_text(model, event.site);
        const OwnerInfo* const owner = model.owner(event.owner);
        if (style_ == Style::text) {
            const std::string owned =
                event.owner != OwnerId::none ? fmt::format("[{}] ", format_owner(model, event.owner)) : "";
            return out_.add(text_line, raw(event.id), raw(event.posted), event.wait.count, format_outcome(event),
                            category, site, owned + payload_text(*event.schema, event.payload));
        }
        const bool csv = style_ == Style::csv;
        const std::string absent = csv ? "" : "null";
        const std::optional<DispatchInfo> dispatch = model.dispatch_of(event.id);
        out_.add(fmt::runtime(csv ? csv_line : json_line), raw(event.id), raw(event.posted), category,
                 to_string(event.method), to_string(event.priority), format_outcome(event), event.wait.count,
                 dispatch ? fmt::to_string(dispatch->time.count()) : absent,
                 event.cause != EventId::none ? fmt::to_string(raw(event.cause)) : absent,
                 event.owner != OwnerId::none ? fmt::to_string(raw(event.owner)) : absent,
                 owner != nullptr ? escaped(owner->name) : absent, raw(event.thread), site,
                 csv ? csv_cell(payload_text(*event.schema, event.payload, max_payload_text))
                     : dump(payload_json(event)));
    }

private:
    static constexpr std::string_view text_line = "{:>9} {:>7} {:>5}  {:<9}  {:<24}  {:<22}  {}\n";
    static constexpr std::string_view csv_line = "{},{},{},{},{},{},{},{},{},{},{},{},{},{}\r\n";
    static constexpr std::string_view json_line =
        R"({{"id":{},"frame":{},"category":{},"method":"{}","priority":"{}","outcome":"{}","wait":{},"time_ns":{},)"
        R"("cause":{},"owner_id":{},"owner":{},"thread":{},"site":{},"payload":{}}})"
        "\n";

    [[nodiscard]] std::string escaped(std::string_view text) const {
        return style_ == Style::csv ? csv_cell(text) : style_ == Style::jsonl ? json_string(text) : printable(text);
    }

    const std::string& category_text(const Model& model, CategoryId id) {
        const auto [entry, added] = categories_.try_emplace(id);
        if (added) {
            const CategoryInfo* const category = model.category(id);
            entry->second = escaped(category != nullptr ? category->name : format_category(model, id));
        }
        return entry->second;
    }

    const std::string& site_text(const Model& model, SiteId id) {
        const auto [entry, added] = sites_.try_emplace(id);
        if (added) {
            entry->second = style_ == Style::text  ? format_site(model, id)
                            : style_ == Style::csv ? csv_cell(format_site_path(model, id))
                                                   : dump(site_json(model, id));
        }
        return entry->second;
    }

    Style style_;
    Output& out_;
    std::unordered_map<CategoryId, std::string> categories_;
    std::unordered_map<SiteId, std::string> sites_;
};

void write_events(const Input& input, const EventArguments& arguments, EventWriter::Style style, Output& out) {
    const Filter filter = parse_filter(arguments.filter);
    EventWriter writer{style, out};
    std::uint64_t written = 0;
    for_each_event(input, filter, [&](const Model& model, const EventInfo& event) {
        writer.write(model, event);
        return ++written < arguments.limit;
    });
}

ExportFormat format_of(const EventArguments& arguments) {
    if (arguments.format) {
        return *arguments.format;
    }
    for (const auto& [ending, format] : {std::pair{".csv", ExportFormat::csv},
                                         {".jsonl", ExportFormat::jsonl},
                                         {".ndjson", ExportFormat::jsonl},
                                         {".json", ExportFormat::chrome}}) {
        if (arguments.output.ends_with(ending)) {
            return format;
        }
    }
    throw Failure{"give --format csv, jsonl or chrome, or an output file that ends in .csv, .jsonl or .json"};
}

} // namespace

Exit log(const Input& input, const EventArguments& arguments, bool json) {
    Output out{""};
    write_events(input, arguments, json ? EventWriter::Style::jsonl : EventWriter::Style::text, out);
    out.finish();
    return Exit::success;
}

Exit export_events(const Input& input, const EventArguments& arguments) {
    const ExportFormat format = format_of(arguments);
    if (std::error_code absent;
        std::filesystem::equivalent(path_from_utf8(input.file), path_from_utf8(arguments.output), absent)) {
        throw Failure{"the output would replace the capture " + input.file};
    }
    Output out{arguments.output};
    if (format == ExportFormat::chrome) {
        write_chrome_trace(input, parse_filter(arguments.filter), out);
    } else {
        write_events(input, arguments,
                     format == ExportFormat::csv ? EventWriter::Style::csv : EventWriter::Style::jsonl, out);
    }
    out.finish();
    return Exit::success;
}

} // namespace evscope::cli
