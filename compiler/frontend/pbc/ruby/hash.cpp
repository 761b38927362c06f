#include <algorithm>
#include <unordered_map>

#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc {
namespace {

// Fewer entries are quicker to search than to index.
constexpr std::size_t indexed_size = 8;

constexpr std::size_t mixing_prime = 1'000'003;

std::optional<std::size_t> hash_number(ir::Number number) {
  return number.is_constant() ? std::optional<std::size_t>(number.offset) : std::nullopt;
}

std::optional<std::size_t> hash_text(const ir::Text& text) {
  return text.is_constant() ? std::optional(std::hash<std::string>{}(text.literal()))
                            : std::nullopt;
}

// Equal for keys that are `eql?`. Nothing for a key that may depend on the date.
std::optional<std::size_t> hash_key(Machine& machine, const Value& key) {
  if (const auto* string = key.as<String>()) {
    return hash_text(string->text);
  }
  if (const auto* symbol = key.as<Symbol>()) {
    return hash_text(symbol->text);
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

  const Machine::Descent descent(machine);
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

// Covers the first `size` entries.
struct Hash::Index {
  std::unordered_map<std::size_t, std::vector<std::size_t>> by_hash;
  std::vector<std::size_t> unhashed;
  std::size_t size = 0;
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

  // The key, the value and their share of the index.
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
  index_.reset();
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
  std::vector<std::size_t> candidates = index_->unhashed;
  if (const auto found = index_->by_hash.find(*hash); found != index_->by_hash.end()) {
    candidates.insert(candidates.begin(), found->second.begin(), found->second.end());
  }

  const auto found = std::ranges::find_if(candidates, holds_key);
  return found != candidates.end() ? std::optional(*found) : std::nullopt;
}

void Hash::extend_index(Machine& machine) const {
  if (!index_) {
    index_ = std::make_unique<Index>();
  }

  for (; index_->size < entries_.size(); ++index_->size) {
    machine.spend(1);

    const std::optional<std::size_t> hash = hash_key(machine, entries_[index_->size].key);
    (hash ? index_->by_hash[*hash] : index_->unhashed).push_back(index_->size);
  }
}

}  // namespace pwc::frontend::pbc
