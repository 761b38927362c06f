#include <algorithm>
#include <unordered_map>

#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc {
namespace {

// Fewer entries are quicker to search than to index.
constexpr std::size_t indexed_size = 8;

constexpr std::size_t mixing_prime = 1'000'003;

std::optional<std::size_t> hash_number(ir::Number number) {
  return number.constant();
}

std::optional<std::size_t> hash_text(Machine& machine, const ir::Text& text) {
  machine.spend(std::ssize(text.literals()) / Budget::copied_bytes_per_step);
  return text.is_constant() ? std::optional(std::hash<std::string>{}(*text.constant()))
                            : std::nullopt;
}

// Keys that are `eql?` hash alike. A key that may depend on the date has no hash.
std::optional<std::size_t> hash_key(Machine& machine, const Value& key) {
  if (const auto* string = key.as<String>()) {
    return hash_text(machine, string->text);
  }
  if (const auto* symbol = key.as<Symbol>()) {
    return hash_text(machine, symbol->text);
  }
  if (const auto* integer = key.as<Integer>()) {
    return hash_number(*integer);
  }
  if (const auto* date = key.as<Date>()) {
    return hash_number(date->day);
  }

  auto* array = key.as<Array>();
  if (array == nullptr) {
    return 0;
  }

  const Machine::NestingLevel level(machine);
  std::size_t combined = 1;
  for (const Value& element : array->items(machine)) {
    machine.spend(1);

    const std::optional<std::size_t> part = hash_key(machine, element);
    if (!part) {
      return std::nullopt;
    }
    combined = combined * mixing_prime + *part;
  }
  return combined;
}

}  // namespace

// The index knows entries by tickets, which stay the same when an earlier entry is erased.
struct Hash::Index {
  using Tickets = std::vector<std::size_t>;

  std::unordered_map<std::size_t, Tickets> by_hash;
  Tickets unhashed;

  // Each of the first so many entries has its ticket here, in ascending order.
  Tickets in_use;
  std::size_t next_ticket = 0;

  // The tickets of erased entries are forgotten on the way.
  void add_positions(Tickets& tickets, std::vector<std::size_t>& positions) const {
    std::erase_if(tickets,
                  [&](std::size_t ticket) { return !std::ranges::binary_search(in_use, ticket); });

    for (const std::size_t ticket : tickets) {
      positions.push_back(std::ranges::lower_bound(in_use, ticket) - in_use.begin());
    }
  }
};

Hash::Hash() : Object(own_tag) {}

Hash::~Hash() = default;

std::optional<Value> Hash::find(Machine& machine, const Value& key) const {
  const std::optional<std::size_t> position = position_of(machine, key);
  return position ? std::optional(entries_[*position].value) : std::nullopt;
}

void Hash::store(Machine& machine, const Value& key, const Value& value) {
  machine.will_change(*this);

  if (const std::optional<std::size_t> position = position_of(machine, key)) {
    entries_[*position].value = value;
    return;
  }

  Entry entry{key, value};
  if (const auto* string = key.as<String>(); string != nullptr && !string->is_frozen) {
    String& copy = machine.string(string->text);
    copy.origin = string->origin;
    copy.is_frozen = true;
    entry.key = copy;
  }

  // The room is for the key, the value and their share of the index.
  machine.reserve_elements(entries_.size() + 1, 5);
  entries_.push_back(entry);
}

std::optional<Value> Hash::erase(Machine& machine, const Value& key) {
  machine.will_change(*this);

  const std::optional<std::size_t> position = position_of(machine, key);
  if (!position) {
    return std::nullopt;
  }

  const Value value = entries_[*position].value;
  machine.spend(std::ssize(entries_) / Budget::units_per_step);
  entries_.erase(entries_.begin() + static_cast<std::ptrdiff_t>(*position));
  if (index_ && *position < index_->in_use.size()) {
    index_->in_use.erase(index_->in_use.begin() + static_cast<std::ptrdiff_t>(*position));
  }
  return value;
}

void Hash::clear(Machine& machine) {
  machine.will_change(*this);
  entries_.clear();
  index_.reset();
}

std::optional<std::size_t> Hash::position_of(Machine& machine, const Value& key) const {
  // A user's `eql?` could change the hash.
  const auto holds_key = [&](std::size_t position) {
    machine.spend(1);
    return position < entries_.size() && is_same_key(machine, key, Value(entries_[position].key)) &&
           position < entries_.size();
  };

  const auto hash = entries_.size() < indexed_size ? std::nullopt : hash_key(machine, key);
  if (!hash) {
    for (std::size_t position = 0; position < entries_.size(); ++position) {
      if (holds_key(position)) {
        return position;
      }
    }
    return std::nullopt;
  }

  extend_index(machine);
  std::vector<std::size_t> candidates;
  if (const auto found = index_->by_hash.find(*hash); found != index_->by_hash.end()) {
    index_->add_positions(found->second, candidates);
  }
  index_->add_positions(index_->unhashed, candidates);

  const auto found = std::ranges::find_if(candidates, holds_key);
  return found != candidates.end() ? std::optional(*found) : std::nullopt;
}

void Hash::extend_index(Machine& machine) const {
  if (!index_) {
    index_ = std::make_unique<Index>();
  }

  while (index_->in_use.size() < entries_.size()) {
    machine.spend(1);

    const std::optional<std::size_t> hash = hash_key(machine, entries_[index_->in_use.size()].key);
    (hash ? index_->by_hash[*hash] : index_->unhashed).push_back(index_->next_ticket);
    index_->in_use.push_back(index_->next_ticket++);
  }
}

}  // namespace pwc::frontend::pbc
