#include "runtime/scheduler/graph.h"

#include <algorithm>
#include <utility>

#include "runtime/plan/evaluate.h"
#include "runtime/plan/producers.h"

namespace pwc::scheduler {

std::vector<NodeId> Graph::select(std::span<const plan::Run> runs) {
  if (nodes_.size() == 0) {
    node_ids_.reserve(runs.size());
  }

  std::vector<NodeId> added;
  for (const plan::Run& run : runs) {
    const NodeId id = add(run);

    // As a producer, it may have come from a plan that no longer defines it.
    if (!std::exchange(nodes_[id].is_selected, true)) {
      nodes_[id].run = run;
      added.push_back(id);
    }
  }
  read_new_nodes();

  for (const NodeId id : added) {
    if (nodes_[id].progress.state == State::Waiting) {
      add_needs(id);
    }
  }
  count_new_products();
  return added;
}

NodeId Graph::add(const plan::Run& run) {
  const auto [entry, is_new] = node_ids_.try_emplace(catalog_.key(run));
  if (is_new) {
    entry->second = nodes_.add({.run = run});
    unread_keys_.push_back(entry->first);
  }
  return entry->second;
}

void Graph::read_new_nodes() {
  constexpr std::size_t keys_at_once = 4096;
  const std::vector<store::RunKey> keys = std::exchange(unread_keys_, {});
  std::size_t index = nodes_.size() - keys.size();

  for (std::span rest(keys); !rest.empty();) {
    const std::span batch = rest.first(std::min(rest.size(), keys_at_once));
    rest = rest.subspan(batch.size());

    for (std::optional<Record>& record : history_.find_all(batch)) {
      Node& node = nodes_[static_cast<NodeId>(index++)];
      if (record) {
        node.row = record->row;
        node.progress = std::move(record->progress);
      } else {
        node.excuse = excuse_for(node.run);
      }
    }
  }
}

Excuse Graph::excuse_for(const plan::Run& run) const {
  if (run.moment.day < history_.first_date(catalog_.job_name(run))) {
    return Excuse::BeforeFirstDate;
  }
  if (history_.is_pruned(run.moment.day)) {
    return Excuse::Pruned;
  }
  return is_isolated_ ? Excuse::NotSelected : Excuse::None;
}

void Graph::link(NodeId id) {
  if (!nodes_[id].is_linked) {
    add_needs(id);
    count_new_products();
  }
}

void Graph::add_needs(NodeId id) {
  if (std::exchange(nodes_[id].is_linked, true)) {
    return;
  }

  const plan::Run run = nodes_[id].run;
  const plan::Expressions& expressions = catalog_.plan(run).expressions;

  for (std::string& name : plan::render(expressions, catalog_.job(run).needs, run.moment)) {
    const ProductId product = find_product(std::move(name), run);
    add_need(id, product);
    if (const std::optional<ProductId> twin = products_[product].twin) {
      add_need(id, *twin);
    }
  }
}

void Graph::add_need(NodeId consumer, ProductId id) {
  Product& product = products_[id];
  if (!product.consumers.empty() && product.consumers.back() == consumer) {
    return;
  }

  product.consumers.push_back(consumer);
  nodes_[consumer].needs.push_back(id);
  if (plan::index_of(id) < counted_products_ && !product.is_met()) {
    ++nodes_[consumer].unmet_needs;
  }
}

ProductId Graph::find_product(std::string name, const plan::Run& consumer) {
  const plan::Plan& plan = catalog_.plan(consumer);
  const bool is_input = catalog_.action(consumer) != nullptr;

  const auto [entry, is_new] =
      product_ids_.try_emplace({name, consumer.moment.day, is_input, &plan});
  if (!is_new) {
    return entry->second;
  }

  Product product{.name = std::move(name)};
  std::vector<plan::Run> producers = catalog_.producers(product.name, consumer);

  if (is_input) {
    product.kind = Product::Kind::Input;
  } else if (producers.empty() && plan::is_uri(product.name)) {
    product.kind = Product::Kind::Path;
  } else if (producers.empty() && plan::is_external(plan, product.name)) {
    product.kind = Product::Kind::External;
  } else if (producers.empty()) {
    producers = catalog_.producers_before_range(product.name, consumer);
    if (producers.empty()) {
      producers = catalog_.nearest_producers(product.name, consumer);
    }
    product.kind = producers.empty() ? Product::Kind::Unproduced : Product::Kind::Made;
  }

  // Another plan may still hold a job that its project has dropped, so only its registered runs
  // count.
  const std::vector<plan::Run> others = catalog_.other_producers(product.name, consumer);
  if (!others.empty()) {
    product.twin = add_product({.name = product.name, .kind = Product::Kind::Input}, others);
  }

  entry->second = add_product(std::move(product), producers);
  return entry->second;
}

ProductId Graph::add_product(Product product, const std::vector<plan::Run>& producers) {
  const auto id = static_cast<ProductId>(products_.size());

  for (const plan::Run& run : producers) {
    const NodeId producer = add(run);
    nodes_[producer].products.push_back(id);
    product.producers.push_back(producer);
  }
  return products_.add(std::move(product));
}

void Graph::count_new_products() {
  read_new_nodes();

  for (; counted_products_ < products_.size(); ++counted_products_) {
    const auto id = static_cast<ProductId>(counted_products_);
    Product& product = products_[id];

    bool is_assumed = product.kind == Product::Kind::External;
    for (const NodeId producer : product.producers) {
      const Node& node = nodes_[producer];
      const bool holds = holds_back(node, product);

      product.unmet_producers += holds ? 1 : 0;
      is_assumed =
          is_assumed || (product.kind != Product::Kind::Input && !holds && !node.is_registered());
    }

    if (is_assumed) {
      assumptions_.push_back(id);
    }
    for (const NodeId consumer : product.consumers) {
      nodes_[consumer].unmet_needs += product.is_met() ? 0 : 1;
    }
  }
}

bool Graph::holds_back(const Node& producer, const Product& product) {
  if (producer.is_registered() || producer.is_selected) {
    return producer.progress.state != State::Succeeded;
  }
  return product.kind == Product::Kind::Made && producer.excuse == Excuse::None;
}

std::optional<NodeId> Graph::find(const store::RunKey& key) const {
  const auto found = node_ids_.find(key);
  return found == node_ids_.end() ? std::nullopt : std::optional(found->second);
}

Record Graph::record(NodeId id) const {
  Record record = catalog_.record(nodes_[id].run);
  record.row = nodes_[id].row;
  record.progress = nodes_[id].progress;
  return record;
}

void Graph::update(NodeId id, RowId row, Progress progress, std::vector<NodeId>& affected) {
  Node& node = nodes_[id];
  const Node before{.row = node.row,
                    .progress = {.state = node.progress.state},
                    .is_selected = node.is_selected,
                    .excuse = node.excuse};
  node.row = row;
  node.progress = std::move(progress);

  for (const ProductId product : node.products) {
    const bool holds = holds_back(node, products_[product]);
    if (holds != holds_back(before, products_[product])) {
      count_producer(product, holds, affected);
    }
  }
}

void Graph::count_producer(ProductId id, bool holds, std::vector<NodeId>& affected) {
  Product& product = products_[id];
  const bool has_flipped = holds ? product.unmet_producers++ == 0 : --product.unmet_producers == 0;
  if (!has_flipped) {
    return;
  }

  for (const NodeId consumer : product.consumers) {
    std::uint32_t& unmet = nodes_[consumer].unmet_needs;
    if (holds ? unmet++ == 0 : --unmet == 0) {
      affected.push_back(consumer);
    }
  }
}

}  // namespace pwc::scheduler
