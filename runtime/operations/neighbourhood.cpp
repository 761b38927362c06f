#include "runtime/operations/neighbourhood.h"

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include <fmt/core.h>

#include "runtime/plan/describe.h"
#include "runtime/plan/readiness.h"

namespace pwc::operations {
namespace {

Standing standing_of(store::State state) {
  const auto* name = std::ranges::find(standing_names, store::name_of(state));
  return static_cast<Standing>(name - standing_names.begin());
}

}  // namespace

const std::vector<Neighbourhood::Link>& Neighbourhood::links(Id id, Side side) {
  const auto [entry, is_new] = links_.try_emplace({id, side});
  std::vector<Link>& links = entry->second;
  if (!is_new || node(id).kind == GraphNode::Kind::Data) {
    return links;
  }

  for (auto& [other, products] : side == Side::Upstream ? find_upstream(id) : find_downstream(id)) {
    std::ranges::sort(products);
    products.erase(std::unique(products.begin(), products.end()), products.end());
    links.push_back({other, std::move(products)});
  }

  const time::Day day = node(id).run ? node(id).run->date : date();
  std::ranges::sort(links, {}, [&](const Link& link) {
    const GraphNode& other = node(link.node);
    return std::tuple(other.rank(), other.run ? std::abs(other.run->date - day) : 0,
                      other.run ? other.run->key.slot : 0, std::string_view(other.name));
  });
  return links;
}

Neighbourhood::Id Neighbourhood::add(GraphNode node) {
  nodes_.push_back(std::move(node));
  return static_cast<Id>(nodes_.size() - 1);
}

GraphNode Neighbourhood::run_node(store::Record record) {
  GraphNode made{GraphNode::Kind::Run, record.id, record.job};

  if (record.row != store::RowId::None) {
    const store::JobRecord* job = catalog_.job_table().job(record.job);
    const store::State state = record.progress.state;
    const bool is_paused = state == store::State::Waiting && job != nullptr && job->is_paused;

    made.standing = is_paused ? Standing::Paused : standing_of(state);
    made.is_late = state != store::State::Succeeded && reader_.first_miss(record).has_value();
  } else if (history_.is_pruned(record.key, record.date)) {
    made.standing = Standing::Succeeded;
    made.exemption = ExemptRun{record.id, scheduler::Exemption::Pruned};
  }

  made.run = std::move(record);
  return made;
}

Neighbourhood::Id Neighbourhood::data_node(const std::string& name, std::string family,
                                           DataSource source) {
  const auto [entry, is_new] = data_nodes_.try_emplace(name);
  if (is_new) {
    entry->second =
        add({.kind = GraphNode::Kind::Data,
             .name = name,
             .family = std::move(family),
             .standing = source == DataSource::Nowhere ? Standing::Missing : Standing::Outside,
             .source = source});
  }
  return entry->second;
}

std::optional<DataSource> Neighbourhood::source_of(const scheduler::Product& product) {
  using Kind = scheduler::Product::Kind;

  if (!product.producers.empty() || product.foreign) {
    return std::nullopt;
  }

  switch (product.kind) {
    case Kind::Awaited:
      return DataSource::Awaited;
    case Kind::External:
      return DataSource::External;
    case Kind::Unproduced:
      return DataSource::Nowhere;
    default:
      return DataSource::LookedFor;
  }
}

void Neighbourhood::add_picked_inputs(const plan::Run& run, Found& found) {
  const plan::Action* action = catalog_.action(run);
  if (action == nullptr) {
    return;
  }

  const plan::Expressions& expressions = catalog_.plan(run).expressions;
  for (const plan::Event& input : action->inputs) {
    for (const plan::Search& search : input.searches) {
      const std::string name =
          fmt::format("{} of {}", plan::describe(expressions, search, run.moment),
                      plan::describe(expressions, search.uri));
      found[data_node(name, name, DataSource::Picked)];
    }
  }
}

NeedIndex& Neighbourhood::need_index() {
  return need_index_ ? *need_index_ : need_index_.emplace(catalog_);
}

}  // namespace pwc::operations
