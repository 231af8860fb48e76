// The graph that Flow draws: call sites, categories and subscribers, in an order that keeps edges from crossing.
#pragma once

#include <evscope/model.hpp>
#include <evscope/panel.hpp>

namespace evscope::ui {

struct FlowGraph {
    static constexpr std::size_t most_categories = 40;
    static constexpr std::size_t most_in_a_layer = 80;

    enum Layer : std::uint8_t { sites, categories, subscribers };

    struct Node {
        std::string label;
        Selection target;
        std::vector<SubscriberId> members; ///< Subscribers that share a name are one node.
    };
    /// Joins a category to a node of the layer on either side of it.
    struct Edge {
        std::size_t category = 0;
        Layer layer = sites;
        std::size_t other = 0;
        double per_second = 0;
    };

    std::array<std::vector<Node>, 3> layers;
    std::vector<Edge> edges;
    std::size_t categories_left_out = 0;
};

/// The busiest categories whose names contain `search`. With an owner, only those that it subscribes to.
FlowGraph build_flow_graph(const Model& model, std::string_view search, OwnerId owner);

} // namespace evscope::ui
