// Flow: who posts to which category, and who hears it, with edges as thick as their rates.
#include "actions.hpp"
#include "panels/flow_graph.hpp"
#include "panels/panels.hpp"
#include "widgets/controls.hpp"
#include "widgets/table.hpp"
#include "widgets/text.hpp"

#include <utility>

namespace evscope::ui {
namespace {

using Layer = FlowGraph::Layer;

constexpr std::array layers{FlowGraph::sites, FlowGraph::categories, FlowGraph::subscribers};
constexpr const char* layer_titles[] = {"Call sites", "Categories", "Subscribers"};
constexpr int curve_segments = 16;
/// Rates are means over seconds, so even a small graph need not be rebuilt every frame.
constexpr std::size_t least_rebuild_cost = 1500;

struct Place {
    Layer layer;
    std::size_t index;
    friend bool operator==(Place, Place) = default;
};

class Flow final : public PanelView {
public:
    explicit Flow(Session& session) : session_{session}, model_{session.model} {}

    void draw() override {
        const bool searched = search_with_owner(session_, search_);
        const bool rescoped = std::exchange(owner_, session_.owner_scope) != session_.owner_scope;
        const std::size_t cost = model_.flows().size() + model_.categories().size() + model_.subscribers().size();
        if (searched || rescoped || refresh_.due(cost + (graph_.edges.empty() ? 0 : least_rebuild_cost))) {
            graph_ = build_flow_graph(model_, search_, owner_);
        }
        if (graph_.categories_left_out > 0) {
            same_line_if_room(em(24));
            caption("The busiest " + format_count(FlowGraph::most_categories) + "; search for the other " +
                        format_count(graph_.categories_left_out),
                    color::dim());
        }
        if (graph_.layers[FlowGraph::categories].empty()) {
            const bool narrowed = !search_.empty() || owner_ != OwnerId::none;
            empty_state(narrowed ? "No category matches." : "Nothing flows yet.",
                        narrowed ? "Clear the search, or click a blue chip to lift it."
                                 : "The graph appears when the game subscribes or posts.");
            return;
        }
        if (begin_child("graph", {})) {
            draw_graph();
        }
        ImGui::EndChild();
    }

private:
    [[nodiscard]] Rect box(Place place) const {
        const float width =
            std::floor(std::min(area_.width() * (place.layer == FlowGraph::categories ? 0.3F : 0.23F), em(17)));
        const float left = std::floor(area_.left + (area_.width() - width) * static_cast<float>(place.layer) / 2);
        const float pitch = area_.height() / static_cast<float>(graph_.layers[place.layer].size());
        const float height = std::min(em(1.6F), std::floor(pitch) - 2);
        const float top = std::floor(area_.top + pitch * (static_cast<float>(place.index) + 0.5F) - height / 2);
        return {left, top, left + width, top + height};
    }

    [[nodiscard]] bool is_selected(const FlowGraph::Node& node) const {
        const auto* subscriber = session_.selected<SubscriberId>();
        return session_.is_selected(node.target) ||
               (subscriber != nullptr && std::ranges::find(node.members, *subscriber) != node.members.end());
    }

    /// The node under the mouse, or else the selected one.
    [[nodiscard]] std::optional<Place> focus(const Canvas& canvas) const {
        std::optional<Place> selected;
        for (const Layer layer : layers) {
            for (std::size_t index = 0; index < graph_.layers[layer].size(); ++index) {
                if (canvas.hovered() && canvas.hovered(box({layer, index}))) {
                    return Place{layer, index};
                }
                selected = is_selected(graph_.layers[layer][index]) ? Place{layer, index} : selected;
            }
        }
        return selected;
    }

    void draw_graph() {
        std::size_t tallest = 0;
        for (const Layer layer : layers) {
            tallest = std::max(tallest, graph_.layers[layer].size());
        }
        const float needed = row_height() + static_cast<float>(tallest) * em(1.2F);
        const Rect visible{0, ImGui::GetWindowPos().y, 0, ImGui::GetWindowPos().y + ImGui::GetWindowHeight()};
        Canvas canvas{"flow", {0, std::max(needed, ImGui::GetWindowHeight())}};
        canvas.fill(canvas.area(), color::recessed);
        area_ = canvas.area().shrunk(em(0.6F), 0);
        const Rect titles = area_.cut_top(row_height());

        const std::optional<Place> focused = focus(canvas);
        for (const FlowGraph::Edge& edge : graph_.edges) {
            draw_edge(canvas, edge, focused, visible);
        }
        for (const Layer layer : layers) {
            for (std::size_t index = 0; index < graph_.layers[layer].size(); ++index) {
                const Rect part = box({layer, index});
                if (index == 0) {
                    canvas.text({part.left, titles.top, part.right, titles.bottom}, layer_titles[layer], color::dim(),
                                Align::center);
                }
                if (part.bottom > visible.top && part.top < visible.bottom) {
                    draw_node(canvas, {layer, index}, part);
                }
            }
        }
    }

    void draw_edge(Canvas& canvas, const FlowGraph::Edge& edge, std::optional<Place> focused, const Rect& visible) {
        const Place middle{FlowGraph::categories, edge.category};
        const Place outer{edge.layer, edge.other};
        const Rect from = box(edge.layer == FlowGraph::sites ? outer : middle);
        const Rect to = box(edge.layer == FlowGraph::sites ? middle : outer);
        if (std::max(from.bottom, to.bottom) < visible.top || std::min(from.top, to.top) > visible.bottom) {
            return;
        }
        const bool lit = focused == middle || focused == outer;
        const float opacity = lit ? 1 : focused ? 0.28F : edge.per_second > 0 ? 0.7F : 0.3F;
        const float thickness =
            std::min(1 + em() * 0.1F * static_cast<float>(std::log10(1 + edge.per_second)), em(0.6F));
        const float bend = (from.right + to.left) / 2;
        const auto category = std::get<CategoryId>(graph_.layers[FlowGraph::categories][edge.category].target);
        canvas.list().AddBezierCubic({from.right, from.center().y}, {bend, from.center().y}, {bend, to.center().y},
                                     {to.left, to.center().y}, faded(category_color(category), opacity), thickness,
                                     curve_segments);
    }

    void draw_node(Canvas& canvas, Place place, const Rect& part) {
        const FlowGraph::Node& node = graph_.layers[place.layer][place.index];
        const bool selected = is_selected(node);
        canvas.fill(part, selected ? color::selection : color::header(), em(0.25F));
        canvas.outline(part, canvas.hovered(part) ? color::text() : color::grid(), em(0.25F));
        Rect inside = part.shrunk(inset(), 0);
        std::string note = node.members.size() > 1 ? 'x' + format_count(node.members.size()) : "";
        ImU32 note_color = color::dim();
        if (const auto* id = std::get_if<CategoryId>(&node.target)) {
            const CategoryInfo& category = *model_.category(*id);
            paint_swatch(canvas, inside, category_color(*id));
            const bool unheard = category.subscribers.empty() && !model_.ended();
            note = category.muted ? "muted" : unheard ? "unheard" : rate_cell(model_.per_second(category.rate)).text;
            note_color = category.muted || unheard ? color::warning : note_color;
        }
        if (!note.empty() && text_width(node.label) + text_width(note) + inset() <= inside.width()) {
            canvas.text(inside, note, selected ? color::white : note_color, Align::right);
        }
        canvas.text(inside, node.label, selected ? color::white : color::text());
        if (canvas.hovered(part)) {
            tooltip(describe(place, note));
            if (canvas.pressed(part)) {
                session_.select(node.target);
            }
        }
    }

    [[nodiscard]] std::string describe(Place place, const std::string& note) const {
        std::string text = printable(graph_.layers[place.layer][place.index].label) + "  " + note;
        for (const FlowGraph::Edge& edge : graph_.edges) {
            if (Place{edge.layer, edge.other} == place) {
                text += "\n    " + rate_cell(edge.per_second).text + "  " +
                        printable(graph_.layers[FlowGraph::categories][edge.category].label);
            }
        }
        return text;
    }

    Session& session_;
    const Model& model_;
    FlowGraph graph_;
    std::string search_;
    OwnerId owner_ = OwnerId::none;
    Refresh refresh_;
    Rect area_;
};

} // namespace

std::unique_ptr<PanelView> make_flow(Session& session) {
    return std::make_unique<Flow>(session);
}

} // namespace evscope::ui
