#include <algorithm>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc {

std::span<const Value> Array::leading_items() const {
  const std::vector<Value>& parts = parts_.values;
  if (!has_spans()) {
    return parts;
  }
  return {parts.begin(), std::ranges::find_if(parts, &Value::is<LazyElements>)};
}

std::vector<Value> Array::possible_items() const {
  if (!has_spans()) {
    return parts_.values;
  }

  std::vector<Value> values;
  for (const Value& part : parts_.values) {
    if (const auto* span = part.as<LazyElements>()) {
      values.insert(values.end(), span->possible_values().begin(), span->possible_values().end());
    } else {
      values.push_back(part);
    }
  }
  return values;
}

bool Array::is_empty() {
  refresh();
  return parts_.values.empty();
}

void Array::refresh() {
  if (!has_spans()) {
    return;
  }

  bool has_unrolled = false;
  for (const Value& part : parts_.values) {
    const auto* span = part.as<LazyElements>();
    if (span != nullptr && span->possible_values().empty()) {
      throw SpanEscape{};
    }
    has_unrolled |= span != nullptr && span->is_unrolled();
  }

  if (has_unrolled) {
    splice_unrolled();
  }
}

void Array::unroll(Machine& machine) {
  for (const Value& part : parts_.values) {
    if (auto* span = part.as<LazyElements>()) {
      span->unroll(machine);
    }
  }
  refresh();
}

void Array::splice_unrolled() {
  ArrayParts spliced;

  for (const Value& part : parts_.values) {
    const auto* span = part.as<LazyElements>();
    if (span != nullptr && span->unrolled_) {
      spliced.values.insert(spliced.values.end(), span->unrolled_->begin(), span->unrolled_->end());
    } else {
      spliced.values.push_back(part);
      spliced.has_spans |= span != nullptr;
    }
  }
  parts_ = std::move(spliced);
}

const std::vector<Value>& LazyElements::unroll(Machine& machine) {
  if (!unrolled_) {
    // In a loop over a span, the elements would count as made by its body, and be copied for each
    // of its items.
    machine.will_change(serial);
    unrolled_ = make_elements(machine);
  }
  return *unrolled_;
}

}  // namespace pwc::frontend::pbc
