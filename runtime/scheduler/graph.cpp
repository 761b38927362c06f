#include "runtime/scheduler/graph.h"

#include <algorithm>
#include <utility>

#include "runtime/scheduler/tick_range.h"

namespace pwc::scheduler {
namespace {

// The store is asked about so many runs at once.
constexpr std::size_t keys_at_once = 1024;

// A hold says which of its products a producer holds back.
enum class Hold : std::uint8_t { None, UnlessExempt, All };

Hold hold_of(const Node& producer) {
  if (producer.is_registered() || producer.is_selected) {
    return producer.progress().state == State::Succeeded ? Hold::None : Hold::All;
  }
  return Hold::UnlessExempt;
}

bool applies_to(Hold hold, Exemption exemption) {
  return hold == Hold::All || (hold == Hold::UnlessExempt && exemption == Exemption::None);
}

// A path is looked for if the need's producers are actions that were left to another scheduler.
std::optional<std::string> flag_left_to_others(PlanCatalog& catalog, const plan::Need& need,
                                               const std::vector<plan::Run>& producers) {
  const auto is_left_to_others = [&](const plan::Run& run) {
    return catalog.action(run) != nullptr &&
           is_left_out(catalog.job_table(), catalog.job_record(run), catalog.plan(run),
                       catalog.local(run));
  };
  if (producers.empty() || !std::ranges::all_of(producers, is_left_to_others)) {
    return std::nullopt;
  }

  const plan::Run& last = producers.back();
  for (const plan::ProductName& made : plan::products_of(catalog.plan(last), catalog.local(last))) {
    if (made.text == need.name.text && !need.name.done_flag) {
      return plan::flag_path(need.as_written(), made.done_flag.value_or(""));
    }
  }
  return need.as_written();
}

void set_progress(Node& node, Progress progress) {
  if (node.own_progress) {
    *node.own_progress = std::move(progress);
  } else if (progress != Node::no_progress) {
    node.own_progress = std::make_unique<Progress>(std::move(progress));
  }
}

}  // namespace

std::vector<NodeId> Graph::select(std::span<const plan::Run> runs) {
  if (nodes_.size() == 0) {
    node_ids_.reserve(runs.size());
    product_ids_.reserve(runs.size());
  }

  std::vector<NodeId> added;
  for (const plan::Run& run : runs) {
    const NodeId id = add(run);

    // As a producer, it may have come from a plan that no longer defines it.
    if (!std::exchange(nodes_[id]->is_selected, true)) {
      nodes_[id]->run = run;
      added.push_back(id);
    }
  }
  read_new_nodes();

  for (const NodeId id : added) {
    if (nodes_[id]->progress().state == State::Waiting) {
      add_needs(id);
    }
    if (requests_.size() >= keys_at_once) {
      count_new_products();
    }
  }
  count_new_products();
  return added;
}

NodeId Graph::add(const plan::Run& run) {
  store::RunKey key = catalog_.key(run);
  if (const std::optional<NodeId> known = find(key)) {
    return *known;
  }

  const NodeId id = nodes_.add(std::make_unique<Node>());
  Node& node = *nodes_[id];
  node.run = run;
  node.key = std::move(key);
  node_ids_.emplace(NodeKey(node.key.slot, node.key.name), id);
  return id;
}

void Graph::read_new_nodes() {
  std::vector<store::RunKey> keys;

  while (read_nodes_ < nodes_.size()) {
    keys.resize(std::min(nodes_.size() - read_nodes_, keys_at_once));
    for (std::size_t index = 0; index < keys.size(); ++index) {
      keys[index] = nodes_[static_cast<NodeId>(read_nodes_ + index)]->key;
    }

    for (std::optional<Record>& record : history_.find_all(keys)) {
      Node& node = *nodes_[static_cast<NodeId>(read_nodes_++)];
      if (record) {
        node.row = record->row;
        set_progress(node, std::move(record->progress));
      }
    }
  }
}

void Graph::link(NodeId id) {
  if (!nodes_[id]->is_linked) {
    add_needs(id);
    count_new_products();
  }
}

std::vector<ProductId> Graph::find_products(std::span<const plan::Need> needs,
                                            const plan::Run& consumer) {
  std::vector<ProductId> found;
  for (const plan::Need& need : needs) {
    found.push_back(find_product(need, consumer));
    if (const std::optional<ProductId> foreign = products_[found.back()]->foreign) {
      found.push_back(*foreign);
    }
  }
  count_new_products();
  return found;
}

void Graph::add_needs(NodeId id) {
  if (std::exchange(nodes_[id]->is_linked, true)) {
    return;
  }

  const plan::Run& run = nodes_[id]->run;

  for (const plan::Need& need : catalog_.needs(run)) {
    const ProductId product = find_product(need, run);
    add_need(id, product);
    if (const std::optional<ProductId> foreign = products_[product]->foreign) {
      add_need(id, *foreign);
    }
  }
}

void Graph::add_need(NodeId consumer, ProductId id) {
  Product& product = *products_[id];
  if (!product.consumers.empty() && product.consumers.back() == consumer) {
    return;
  }

  product.consumers.push_back(consumer);
  nodes_[consumer]->needs.push_back(id);
  if (support::index_of(id) < counted_products_ && !product.is_met()) {
    ++nodes_[consumer]->unmet_needs;
  }
}

// The consumers of a day share a product, but for one that makes it too and so waits for less.
ProductId Graph::find_product(const plan::Need& need, const plan::Run& consumer) {
  if (need.is_rewritten) {
    return add_product(need, consumer);
  }

  const Cohort cohort(&catalog_.plan(consumer), consumer.moment.day,
                      exemptions_.is_before_project(consumer));

  if (need.is_data) {
    const DataKey key(need.written, need.name, cohort, catalog_.action(consumer) != nullptr);
    if (const auto known = data_ids_.find(key); known != data_ids_.end()) {
      return known->second;
    }

    const ProductId id = add_product(need, consumer);
    if (can_be_shared(id, consumer)) {
      data_ids_.emplace(key, id);
    }
    return id;
  }

  if (const auto known = product_ids_.find(ProductKey(need.as_written(), cohort));
      known != product_ids_.end()) {
    return known->second;
  }

  const ProductId id = add_product(need, consumer);
  if (can_be_shared(id, consumer)) {
    product_ids_.emplace(ProductKey(products_[id]->name, cohort), id);
  }
  return id;
}

bool Graph::can_be_shared(ProductId id, const plan::Run& consumer) const {
  const Product& product = *products_[id];

  return product.kind != Product::Kind::Made ||
         std::ranges::none_of(product.producers, [&](NodeId producer) {
           return exemptions_.depends_on_consumer(consumer, nodes_[producer]->run);
         });
}

ProductId Graph::add_product(const plan::Need& need, const plan::Run& consumer) {
  Product::Kind kind = Product::Kind::Made;
  std::vector<plan::Run> producers = catalog_.producers(need, consumer);
  std::string name = need.as_written();

  if (catalog_.action(consumer) != nullptr) {
    kind = Product::Kind::Input;
  } else if (std::optional<std::string> flag = flag_left_to_others(catalog_, need, producers)) {
    kind = Product::Kind::Path;
    name = std::move(*flag);
  } else if (producers.empty() && plan::is_awaited(catalog_.plan(consumer), name)) {
    kind = Product::Kind::Awaited;
  } else if (producers.empty() && need.is_data) {
    kind = Product::Kind::Path;
  } else if (producers.empty() && plan::is_external(catalog_.plan(consumer), name)) {
    kind = Product::Kind::External;
  } else if (producers.empty()) {
    producers = catalog_.producers_before_range(need, consumer);
    if (producers.empty()) {
      producers = catalog_.nearest_producers(need, consumer);
    }
    kind = producers.empty() ? Product::Kind::Unproduced : Product::Kind::Made;
  }

  // Nothing says that another plan is ever going to be registered for a date, so only its
  // registered runs count.
  std::optional<ProductId> foreign;
  if (auto others = catalog_.other_producers(need, consumer); !others.empty()) {
    foreign = add_product(name, Product::Kind::Foreign, {.producers = std::move(others)});
  }

  const ProductId id = add_product(std::move(name), kind, {need, consumer, std::move(producers)});
  products_[id]->foreign = foreign;
  return id;
}

ProductId Graph::add_product(std::string name, Product::Kind kind, ProductRequest request) {
  const ProductId id = products_.add(std::make_unique<Product>());
  Product& product = *products_[id];
  product.name = std::move(name);
  product.kind = kind;

  for (const plan::Run& run : request.producers) {
    product.producers.push_back(add(run));
  }
  requests_.push_back(std::move(request));
  return id;
}

void Graph::count_new_products() {
  read_new_nodes();

  for (const ProductRequest& request : requests_) {
    count_product(static_cast<ProductId>(counted_products_++), request);
  }
  requests_.clear();
}

Exemption Graph::find_exemption(Product::Kind kind, const ProductRequest& request,
                                const plan::Run& producer) {
  if (kind == Product::Kind::Foreign) {
    return Exemption::NotSelected;
  }
  return kind == Product::Kind::Made
             ? exemptions_.find(request.need, request.consumer, producer)
             : exemptions_.find_for_flag(request.need, request.consumer, producer);
}

void Graph::count_product(ProductId id, const ProductRequest& request) {
  Product& product = *products_[id];
  Assumption assumption{id};

  for (std::size_t index = 0; index < product.producers.size(); ++index) {
    const NodeId producer = product.producers[index];
    Node& node = *nodes_[producer];

    const Exemption exemption =
        hold_of(node) == Hold::UnlessExempt
            ? find_exemption(product.kind, request, request.producers[index])
            : Exemption::None;

    node.outputs.push_back({id, exemption});
    product.unmet_producers += applies_to(hold_of(node), exemption) ? 1 : 0;
    if (product.kind == Product::Kind::Made && exemption != Exemption::None &&
        !assumption.producer) {
      assumption = {id, producer, exemption};
    }
  }

  if (assumption.producer || product.kind == Product::Kind::External) {
    assumptions_.push_back(assumption);
  }
  if (!product.is_met()) {
    for (const NodeId consumer : product.consumers) {
      ++nodes_[consumer]->unmet_needs;
    }
  }
}

Exemption Graph::exemption(NodeId producer, ProductId product) const {
  const Node& node = *nodes_[producer];
  return node.is_registered()
             ? Exemption::None
             : std::ranges::find(node.outputs, product, &OutputEdge::product)->exemption;
}

bool Graph::holds_back(NodeId producer, ProductId product) const {
  return applies_to(hold_of(*nodes_[producer]), exemption(producer, product));
}

bool Graph::is_provided(NodeId consumer, ProductId product) const {
  return history_.is_provided(catalog_.job_record(nodes_[consumer]->run).project,
                              products_[product]->name);
}

std::optional<NodeId> Graph::find(const store::RunKey& key) const {
  const auto found = node_ids_.find(NodeKey(key.slot, key.name));
  return found == node_ids_.end() ? std::nullopt : std::optional(found->second);
}

std::string Graph::id_of(NodeId id) const {
  const Node& node = *nodes_[id];
  return catalog_.batch(node.run) != nullptr ? node.key.name : catalog_.id(node.run);
}

Record Graph::record(NodeId id) const {
  const Node& node = *nodes_[id];
  return {node.row,       node.key, id_of(id), catalog_.job_name(node.run), node.run.moment.day,
          node.progress()};
}

void Graph::update(NodeId id, RowId row, Progress progress, std::vector<NodeId>& affected) {
  Node& node = *nodes_[id];
  const Hold before = hold_of(node);
  node.row = row;
  set_progress(node, std::move(progress));

  const Hold after = hold_of(node);
  if (after == before) {
    return;
  }

  for (const auto [product, exemption] : node.outputs) {
    const bool holds = applies_to(after, exemption);
    if (holds != applies_to(before, exemption)) {
      count_producer(product, holds, affected);
    }
  }
}

void Graph::count_producer(ProductId id, bool holds, std::vector<NodeId>& affected) {
  Product& product = *products_[id];
  const bool has_flipped = holds ? product.unmet_producers++ == 0 : --product.unmet_producers == 0;
  if (!has_flipped) {
    return;
  }

  for (const NodeId consumer : product.consumers) {
    std::uint32_t& unmet = nodes_[consumer]->unmet_needs;
    if (holds ? unmet++ == 0 : --unmet == 0) {
      affected.push_back(consumer);
    }
  }
}

std::vector<Blocker> blockers_of(const Graph& graph, ProductId id) {
  if (graph[id].kind == Product::Kind::Unproduced) {
    return {{id}};
  }

  std::vector<Blocker> blockers;
  for (const NodeId producer : graph[id].producers) {
    if (graph.holds_back(producer, id)) {
      blockers.push_back({id, producer});
    }
  }
  return blockers;
}

}  // namespace pwc::scheduler
