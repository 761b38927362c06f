#include "runtime/operations/graph_around.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "runtime/operations/lookup.h"
#include "runtime/operations/neighbourhood.h"
#include "runtime/store/clocks.h"

namespace pwc::operations {
namespace {

constexpr std::size_t max_nodes_on_a_side = 40;
constexpr std::size_t max_neighbours_of_centre = 8;
constexpr std::size_t max_neighbours_of_others = 4;

std::unique_ptr<Neighbourhood> neighbourhood_of(StatusReader& reader, const GraphCentre& centre) {
  if (centre.is_job) {
    return neighbourhood_of_job(reader, centre.name, centre.date);
  }

  const time::DateRange dates =
      centre.date ? time::DateRange{*centre.date, *centre.date} : store::all_dates;
  return neighbourhood_of_run(reader, {centre.name, dates});
}

DetailedNode with_details(const GraphNode& node, StatusReader& reader) {
  const bool is_registered = node.run && node.run->row != store::RowId::None;
  return {node, is_registered ? std::optional(reader.status_of(*node.run)) : std::nullopt};
}

class GraphChooser {
 public:
  GraphChooser(Neighbourhood& all, StatusReader& reader) : all_(all), reader_(reader) {
    show(Id::Centre);
  }

  GraphAround choose(GraphDepths depths) {
    follow(Side::Upstream, depths.upstream);
    follow(Side::Downstream, depths.downstream);
    add_edges();
    add_rests();

    for (const Id id : shown_) {
      const std::size_t upstream = all_.links(id, Side::Upstream).size();
      const std::size_t downstream = all_.links(id, Side::Downstream).size();
      graph_.nodes.push_back({with_details(all_[id], reader_), upstream, downstream});
    }

    graph_.date = all_.date();
    graph_.is_cut_short = all_.is_cut_short();
    return std::move(graph_);
  }

 private:
  using Id = Neighbourhood::Id;

  void show(Id id) {
    if (positions_.try_emplace(id, shown_.size()).second) {
      shown_.push_back(id);
    }
  }

  void follow(Side side, std::size_t max_depth) {
    const std::size_t max_shown = shown_.size() + max_nodes_on_a_side;

    // Each entry says whether the node is settled, and how deep it is.
    std::set<std::tuple<bool, std::size_t, std::size_t>> pending{{false, 0, 0}};
    std::set<Id> seen{Id::Centre};

    while (!pending.empty()) {
      const auto [is_settled, depth, position] = pending.extract(pending.begin()).value();
      const Id id = shown_[position];
      if (depth == max_depth || all_.links(id, side).empty()) {
        continue;
      }
      if (shown_.size() >= max_shown) {
        graph_.is_full = true;
        return;
      }

      followed_.emplace_back(id, side);
      for (const Id next : pick(all_.links(id, side),
                                depth == 0 ? max_neighbours_of_centre : max_neighbours_of_others)) {
        show(next);
        if (seen.insert(next).second) {
          pending.emplace(all_[next].standing > Standing::Waiting, depth + 1, positions_.at(next));
        }
      }
    }
  }

  // Of too many, those that worry are picked, and then one of each family.
  std::vector<Id> pick(const std::vector<Neighbourhood::Link>& links, std::size_t most) const {
    // To sum up a single node takes as much room as to show it.
    const bool do_all_fit = links.size() <= most + 1;

    std::vector<Id> picked;
    std::set<std::string_view> families;

    for (const Neighbourhood::Link& link : links) {
      const GraphNode& node = all_[link.node];
      const bool has_room = picked.size() < most;
      const bool is_news = has_room && (families.insert(node.family).second || node.is_worrying());

      if (do_all_fit || is_news || positions_.contains(link.node)) {
        picked.push_back(link.node);
      }
    }
    return picked;
  }

  void add_edges() {
    for (const Id id : shown_) {
      for (const Neighbourhood::Link& link : all_.links(id, Side::Upstream)) {
        if (const auto from = positions_.find(link.node); from != positions_.end()) {
          graph_.edges.push_back({from->second, positions_.at(id), link.products});
        }
      }
    }
  }

  // The producers of one product mostly have the same consumers, and so share a rest.
  void add_rests() {
    std::map<std::pair<Side, std::set<Id>>, std::size_t> known;

    for (const auto& [id, side] : followed_) {
      GraphAround::Rest rest{side};
      std::set<Id> members;

      for (const Neighbourhood::Link& link : all_.links(id, side)) {
        if (!positions_.contains(link.node)) {
          members.insert(link.node);
          ++rest.counts[all_[link.node].standing];
        }
      }
      if (members.empty()) {
        continue;
      }

      const auto [entry, is_new] = known.try_emplace({side, std::move(members)}, known.size());
      if (is_new) {
        graph_.rests.push_back(std::move(rest));
      }
      graph_.rests[entry->second].owners.push_back(positions_.at(id));
    }
  }

  Neighbourhood& all_;
  StatusReader& reader_;
  std::vector<Id> shown_;
  std::map<Id, std::size_t> positions_;
  std::vector<std::pair<Id, Side>> followed_;
  GraphAround graph_;
};

}  // namespace

GraphAround graph_around(const Context& context, const GraphCentre& centre, GraphDepths depths) {
  const auto store = open_existing_store(context, store::Purpose::Read);
  const store::Transaction reading(*store, store::Store::Access::Read);

  StatusReader reader(*store, store::wall_time());
  const std::unique_ptr<Neighbourhood> all = neighbourhood_of(reader, centre);
  return GraphChooser(*all, reader).choose(depths);
}

Neighbours neighbours_of(const Context& context, const GraphCentre& centre, Side side,
                         const std::function<bool(const GraphNode&)>& is_listed) {
  const auto store = open_existing_store(context, store::Purpose::Read);
  const store::Transaction reading(*store, store::Store::Access::Read);

  StatusReader reader(*store, store::wall_time());
  const std::unique_ptr<Neighbourhood> all = neighbourhood_of(reader, centre);

  Neighbours neighbours;
  for (const Neighbourhood::Link& link : all->links(Neighbourhood::Id::Centre, side)) {
    const GraphNode& node = (*all)[link.node];
    ++neighbours.counts[node.standing];
    if (is_listed(node)) {
      neighbours.listed.push_back({with_details(node, reader), link.products});
    }
  }
  return neighbours;
}

}  // namespace pwc::operations
