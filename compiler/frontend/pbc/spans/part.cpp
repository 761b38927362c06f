#include "compiler/frontend/pbc/spans/part.h"

#include <algorithm>
#include <utility>

#include "compiler/frontend/pbc/spans/symbolic_loop.h"

namespace pwc::frontend::pbc::spans {

std::optional<Value> Part::element() const {
  return value_.is<Comprehension>() ? std::nullopt : std::optional(value_);
}

Array& Part::to_array(Machine& machine) const {
  Array& array = machine.array({value_});
  Comprehension::parts_of(array).has_spans = value_.is<Comprehension>();
  return array;
}

std::optional<source::Location> Part::origin() const {
  const auto* comprehension = value_.as<Comprehension>();
  const auto* string =
      (comprehension != nullptr ? comprehension->group.front() : value_).as<String>();
  return string != nullptr ? std::optional(string->origin) : std::nullopt;
}

void Part::add_after_loop(Machine& machine, const void* list, std::size_t site, Adder add) const {
  running_loop(machine)->add(list, site, value_,
                             [add = std::move(add)](const Value& whole) { add(Part(whole)); });
}

plan::List Part::entries(Machine& machine, const TextStore& store) const {
  const auto* comprehension = value_.as<Comprehension>();
  if (comprehension == nullptr) {
    return {{store(value_)}};
  }

  ir::Texts& texts = machine.texts();
  const auto [first, last, step] = range_of(*comprehension);

  // With a text for each of the alternatives, the plan can choose.
  if (const auto* several = comprehension->group.front().as<Alternatives>()) {
    std::vector<ir::Text> options;
    for (const Value& option : several->options) {
      options.push_back(texts.load(store(option)));
    }
    return {{texts.store(texts.choice(several->index, options)), texts.span(first, last, step)}};
  }

  plan::List entries;
  const plan::Span items = texts.span(first, last, step);
  for (const Value& value : comprehension->group) {
    entries.push_back({store(value), items});
  }
  return entries;
}

std::vector<Part> parts_of(Array& array) {
  const std::vector<Value>& values = parts(array);
  return std::vector<Part>(values.begin(), values.end());
}

std::vector<Part> parts_in_order(Machine& machine, Array& array) {
  // Entries come one after another, so a group of several values would lose its order.
  const auto interleaves = [](const Value& part) {
    return part.is<Comprehension>() && part.as<Comprehension>()->group.size() > 1;
  };
  if (std::ranges::any_of(parts(array), interleaves)) {
    array.items(machine);
  }
  return parts_of(array);
}

}  // namespace pwc::frontend::pbc::spans
