// `stats`: the counts of a capture, in all and by category.
#include "json.hpp"
#include "reading.hpp"

#include <evscope/format.hpp>
#include <evscope/payload.hpp>

namespace evscope::cli {
namespace {

constexpr double high_percentile = 99;

/// What `stats` says beyond the model's totals.
struct Summary {
    explicit Summary(const Model& model)
        : frames{model.first_frame(), model.now()}, peaks{model.summarize(model.frames())},
          drain_p99{model.drain_times().percentile(high_percentile)}, drain_max{model.drain_times().max()} {
        for (const FrameRange gap : model.gaps()) {
            gap_frames += gap.size();
        }
        for (const CategoryInfo& category : model.categories()) {
            busiest_first.push_back(&category);
        }
        std::ranges::sort(busiest_first, std::greater{}, [](const CategoryInfo* category) {
            return std::pair{category->totals.posted + category->totals.sent, ~raw(category->id)};
        });
    }

    FrameRange frames;
    FrameBin peaks;
    Duration drain_p99;
    Duration drain_max;
    std::uint64_t gap_frames = 0;
    std::vector<const CategoryInfo*> busiest_first;
};

void print_as_json(const Run& run, const Summary& summary) {
    const Model& model = run.model();
    Json json{
        {"bus", model.source().name}, {"frames", summary.frames.size()}, {"first_frame", raw(summary.frames.begin)}};
    json.update(to_json(model.totals()));
    json.update(Json{{"max_depth", summary.peaks.max_depth},
                     {"drain_time_p99_ns", summary.drain_p99.count()},
                     {"drain_time_max_ns", summary.drain_max.count()},
                     {"max_per_frame", model.settings().max_per_frame},
                     {"time_budget_ns", model.settings().time_budget.count()},
                     {"gap_frames", summary.gap_frames},
                     {"damage", run.damage().empty() ? Json() : Json(run.damage())}});
    Json& categories = json["categories"] = Json::array();
    for (const CategoryInfo* category : summary.busiest_first) {
        Json& entry = categories.emplace_back(
            Json{{"name", category->name}, {"priority", to_string(category->priority)}, {"limit", category->limit}});
        entry.update(to_json(category->totals));
    }
    print_json(json);
}

std::vector<std::string> cells(std::string name, const Counts& counts) {
    return {std::move(name),
            format_count(counts.posted),
            format_count(counts.dispatched),
            format_count(counts.coalesced),
            format_count(counts.dropped),
            format_count(counts.queued),
            format_count(counts.sent),
            format_count(counts.unheard),
            fmt::format("{:.1f}", counts.mean_wait()),
            format_count(counts.wait_max),
            format_duration(counts.handler_time)};
}

void print_as_text(const Model& model, const Summary& summary) {
    const SettingsRecord& settings = model.settings();
    print_line("{}: {}, MAX_PER_FRAME {}, {}", printable(model.source().name),
               format_quantity(summary.frames.size(), "frame"), settings.max_per_frame,
               settings.time_budget == Duration{} ? "no time budget"
                                                  : "time budget " + format_duration(settings.time_budget));
    print_line("deepest queue {} at frame {}; drains took {} at the 99th percentile, and {} at worst",
               format_count(summary.peaks.max_depth), raw(summary.peaks.deepest), format_duration(summary.drain_p99),
               format_duration(summary.drain_max));
    if (summary.gap_frames > 0) {
        print_line("the recording lacks the events of {}; the counts are exact all the same",
                   format_quantity(summary.gap_frames, "frame"));
    }
    print("\n");
    Table table{{"<category", "posted", "dispatched", "coalesced", "dropped", "queued", "sent", "unheard", "mean wait",
                 "max wait", "handlers"}};
    for (const CategoryInfo* category : summary.busiest_first) {
        table.add(cells(printable(category->name), category->totals));
    }
    table.add(cells("total", model.totals()));
    table.print();
}

} // namespace

Exit stats(const Input& input, bool json) {
    const Run run{{.file = input.file, .counts_only = true}};
    const Summary summary{run.model()};
    json ? print_as_json(run, summary) : print_as_text(run.model(), summary);
    return Exit::success;
}

} // namespace evscope::cli
