#include "panels/flow_graph.hpp"

#include "widgets/text.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace evscope::ui {
namespace {

/// The nodes of one outer layer, each found by a key.
class LayerBuilder {
public:
    LayerBuilder(FlowGraph& graph, FlowGraph::Layer layer) : graph_{graph}, layer_{layer} {}

    /// Null once the layer is full.
    FlowGraph::Node* join(std::size_t category, const std::string& label, const Selection& target, double rate) {
        auto& nodes = graph_.layers[layer_];
        auto found = by_label_.find(label);
        if (found == by_label_.end()) {
            if (nodes.size() == FlowGraph::most_in_a_layer) {
                return nullptr;
            }
            found = by_label_.emplace(label, nodes.size()).first;
            nodes.push_back({label, target});
        }
        const auto [edge, added] = edges_.try_emplace({category, found->second}, graph_.edges.size());
        if (added) {
            graph_.edges.push_back({category, layer_, found->second});
        }
        graph_.edges[edge->second].per_second += rate;
        return &nodes[found->second];
    }

    /// Puts each node level with the mean of its categories.
    void untangle() {
        auto& nodes = graph_.layers[layer_];
        std::vector<double> sums(nodes.size());
        std::vector<double> counts(nodes.size());
        for (const auto& [ends, edge] : edges_) {
            sums[ends.second] += static_cast<double>(ends.first);
            ++counts[ends.second];
        }
        std::vector<std::size_t> order(nodes.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, {}, [&](std::size_t node) { return sums[node] / counts[node]; });
        std::vector<FlowGraph::Node> sorted;
        std::vector<std::size_t> place(nodes.size());
        for (const std::size_t node : order) {
            place[node] = sorted.size();
            sorted.push_back(std::move(nodes[node]));
        }
        nodes = std::move(sorted);
        for (const auto& [ends, edge] : edges_) {
            graph_.edges[edge].other = place[ends.second];
        }
    }

private:
    FlowGraph& graph_;
    FlowGraph::Layer layer_;
    std::map<std::string, std::size_t> by_label_;
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> edges_;
};

std::vector<const CategoryInfo*> matching_categories(const Model& model, std::string_view search, OwnerId owner) {
    const auto owned = [&](SubscriberId id) { return model.subscriber(id)->owner == owner; };
    std::vector<const CategoryInfo*> found;
    for (const CategoryInfo& category : model.categories()) {
        const bool used = !category.active.empty() || !category.subscribers.empty();
        if (used && contains_ignoring_case(category.name, search) &&
            (owner == OwnerId::none || std::ranges::any_of(category.subscribers, owned))) {
            found.push_back(&category);
        }
    }
    return found;
}

} // namespace

FlowGraph build_flow_graph(const Model& model, std::string_view search, OwnerId owner) {
    FlowGraph graph;
    std::vector<const CategoryInfo*> shown = matching_categories(model, search, owner);
    if (shown.size() > FlowGraph::most_categories) {
        // By totals, not by rate, so that the graph does not reshuffle as the game runs.
        std::ranges::nth_element(shown, shown.begin() + FlowGraph::most_categories, std::greater{},
                                 [](const CategoryInfo* category) {
                                     return std::pair{category->totals.posted + category->totals.sent, category->id};
                                 });
        graph.categories_left_out = shown.size() - FlowGraph::most_categories;
        shown.resize(FlowGraph::most_categories);
    }
    std::ranges::sort(shown, {}, &CategoryInfo::name);

    std::map<CategoryId, std::size_t> places;
    LayerBuilder subscribers{graph, FlowGraph::subscribers};
    for (const CategoryInfo* category : shown) {
        const std::size_t place = places.size();
        places.emplace(category->id, place);
        graph.layers[FlowGraph::categories].push_back({category->name, category->id});
        for (const SubscriberId id : category->subscribers) {
            const SubscriberInfo& subscriber = *model.subscriber(id);
            if (owner != OwnerId::none && subscriber.owner != owner) {
                continue;
            }
            if (auto* node =
                    subscribers.join(place, format_subscriber(model, id), id, model.per_second(subscriber.rate))) {
                node->members.push_back(id);
            }
        }
    }
    subscribers.untangle();

    LayerBuilder sites{graph, FlowGraph::sites};
    for (const FlowEdge& flow : model.flows()) {
        if (const auto place = places.find(flow.category); place != places.end()) {
            sites.join(place->second, format_site(model, flow.site), flow.site, model.per_second(flow.rate));
        }
    }
    sites.untangle();
    return graph;
}

} // namespace evscope::ui
