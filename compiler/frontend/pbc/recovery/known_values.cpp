#include "compiler/frontend/pbc/recovery/known_values.h"

#include <string>
#include <variant>

#include <absl/cleanup/cleanup.h>

#include "compiler/frontend/pbc/ruby/objects.h"
#include "compiler/frontend/pbc/syntax/characters.h"

namespace pwc::frontend::pbc {

NamePatterns* KnownValues::patterns_kept_for(const ast::Local& local) {
  const std::size_t count = scope.functions.size();
  return local.depth < count ? &scope.functions[count - 1 - local.depth][local.slot] : nullptr;
}

LazyValue* KnownValues::slot_of(const ast::Local& local) const {
  Frame* frame = local.depth >= scope.functions.size() ? scope.frame : nullptr;
  for (std::size_t depth = scope.functions.size(); frame != nullptr && depth < local.depth;
       ++depth) {
    frame = frame->outer.get();
  }
  return frame != nullptr ? &frame->slots[local.slot] : nullptr;
}

std::optional<Value> KnownValues::value_of(const ast::Node& node) const {
  if (const auto* local = std::get_if<ast::Local>(&node.kind)) {
    LazyValue* slot = slot_of(*local);
    const bool is_known =
        slot != nullptr && slot->plain() != nullptr && !effects_.locals.contains(slot);
    return is_known ? std::optional(*slot->plain()) : std::nullopt;
  }

  const auto* constant = std::get_if<ast::Constant>(&node.kind);
  if (constant == nullptr || constant->owner != nullptr || scope.frame == nullptr ||
      effects_.names.contains(constant->name)) {
    return std::nullopt;
  }

  for (const Nesting* around = scope.frame->nesting.get(); around != nullptr;
       around = around->outer.get()) {
    if (const auto found = around->module->constants.find(constant->name);
        found != around->module->constants.end()) {
      return found->second;
    }
  }
  return std::nullopt;
}

NamePatterns KnownValues::patterns_for_all(std::span<const ast::Expr> nodes) {
  NamePatterns all;
  for (const ast::Expr node : nodes) {
    const NamePatterns patterns = patterns_for(node);
    all.insert(all.end(), patterns.begin(), patterns.end());
  }
  return all;
}

NamePatterns KnownValues::patterns_for(ast::Expr node) {
  if (node == nullptr || --surroundings_.steps_left < 0) {
    return {"*"};
  }

  if (const std::optional<Value> value = value_of(*node)) {
    NamePatterns patterns = patterns_for_value(*value);
    surroundings_.steps_left -= std::ssize(patterns);
    return patterns;
  }
  return std::visit([&](const auto& kind) { return patterns_for_kind(kind); }, node->kind);
}

NamePatterns KnownValues::patterns_for_kind(const ast::Global& global) {
  return {pattern_for_word(global.name)};
}

NamePatterns KnownValues::patterns_for_kind(const ast::Local& local) {
  const NamePatterns* patterns = patterns_kept_for(local);
  if (patterns == nullptr || patterns->empty()) {
    return {"*"};
  }

  surroundings_.steps_left -= std::ssize(*patterns);
  return *patterns;
}

NamePatterns KnownValues::patterns_for_kind(const ast::Array& list) {
  return patterns_for_all(list.elements);
}

NamePatterns KnownValues::patterns_for_kind(const ast::Symbol& symbol) {
  return patterns_for_kind(symbol.name);
}

NamePatterns KnownValues::patterns_for_kind(const ast::String& string) {
  constexpr std::size_t longest_part = 200;
  std::string text;

  for (const auto& part : string.parts) {
    if (const auto* plain = std::get_if<std::string>(&part)) {
      text += *plain;
      continue;
    }

    // A list's text is not that of its one name, but no product is named so.
    const auto* code = std::get_if<ast::Expr>(&part);
    const NamePatterns inner = patterns_for(code != nullptr ? *code : nullptr);
    text += inner.size() == 1 && inner.front().size() <= longest_part ? inner.front() : "*";
  }
  return {pattern_for_text(text)};
}

NamePatterns KnownValues::patterns_for_kind(const ast::Call& call) {
  if (call.receiver == nullptr) {
    return {pattern_for_word(call.name)};
  }

  const ast::Function* block = call.arguments.block;
  if (block == nullptr || !syntax::is_among(call.name, {"map", "collect", "flat_map"})) {
    return {"*"};
  }

  scope.functions.emplace_back(block->locals.size());
  const absl::Cleanup leave = [&] { scope.functions.pop_back(); };
  return patterns_for(block->body);
}

}  // namespace pwc::frontend::pbc
