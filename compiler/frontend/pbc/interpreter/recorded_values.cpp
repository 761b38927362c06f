#include "compiler/frontend/pbc/interpreter/recorded_values.h"

#include <optional>
#include <utility>

#include "compiler/frontend/pbc/ruby/session.h"
#include "compiler/frontend/pbc/spans/variables.h"
#include "compiler/ir/symbols.h"

namespace pwc::frontend::pbc {
namespace {

constexpr std::size_t most_items_recorded = 20;

std::optional<ir::Text> scalar_as_text(Machine& machine, const Value& value) {
  if (const auto* string = value.as<String>()) {
    return string->text;
  }
  if (const auto* symbol = value.as<Symbol>()) {
    return ":" + symbol->text;
  }
  if (const auto* integer = value.as<Integer>()) {
    return machine.texts().digits(*integer);
  }
  if (const auto* date = value.as<Date>()) {
    return machine.texts().date(date->day);
  }
  return std::nullopt;
}

std::optional<ir::Text> value_as_text(Machine& machine, const Value& value) {
  const auto* array = value.as<Array>();
  if (array == nullptr) {
    return scalar_as_text(machine, value);
  }
  if (array->has_spans() || array->leading_items().size() > most_items_recorded) {
    return std::nullopt;
  }

  ir::Text list = "[";
  std::string_view separator;
  for (const Value& item : array->leading_items()) {
    const std::optional<ir::Text> text = scalar_as_text(machine, item);
    if (!text) {
      return std::nullopt;
    }
    list.append_literal(std::exchange(separator, ", ")).append(*text);
  }
  return list + "]";
}

// The result is nowhere for a node whose value is plain to see, or is of no interest.
source::Location place_to_record(const ast::Node& node) {
  if (const auto* assignment = std::get_if<ast::Assign>(&node.kind)) {
    return assignment->target->location;
  }

  const auto* string = std::get_if<ast::String>(&node.kind);
  const auto* call = std::get_if<ast::Call>(&node.kind);
  const bool is_wanted = (string != nullptr && string->parts.size() > 1) ||
                         (call != nullptr && call->arguments.block == nullptr) ||
                         std::holds_alternative<ast::Local>(node.kind) ||
                         std::holds_alternative<ast::InstanceVariable>(node.kind) ||
                         std::holds_alternative<ast::Global>(node.kind) ||
                         std::holds_alternative<ast::Constant>(node.kind);
  return is_wanted ? node.location : source::Location();
}

}  // namespace

// Within a loop over a span, one value stands for many.
void record_value(Machine& machine, const ast::Node& node, const LazyValue& value) {
  const source::Location place = place_to_record(node);
  ir::Symbols& symbols = *machine.session().context.symbols;

  if (!symbols.has_room_at(place) || value.plain() == nullptr || spans::is_in_loop(machine)) {
    return;
  }
  if (const std::optional<ir::Text> text = value_as_text(machine, *value.plain())) {
    symbols.add_value(place, *text, &machine.witness().live());
  }
}

}  // namespace pwc::frontend::pbc
