#include "compiler/frontend/pbc/syntax/scopes.h"

namespace pwc::frontend::pbc::syntax {

void Scopes::open_top(const Code& code) {
  for (auto names = code.outer_locals.rbegin(); names != code.outer_locals.rend(); ++names) {
    Open& outer = open_.emplace_back(Open{.kind = Kind::Block});
    for (std::uint32_t slot = 0; slot < names->size(); ++slot) {
      outer.slots.try_emplace((*names)[slot], slot);
    }
  }

  open(Kind::Block);
  note_parameters();
  for (const std::string& name : code.locals) {
    add(name);
  }
}

std::uint32_t Scopes::open(Kind kind) {
  const auto index = static_cast<std::uint32_t>(all_.size());
  all_.emplace_back();
  open_.push_back({.index = index, .kind = kind, .takes_numbered = kind == Kind::Block});
  return index;
}

void Scopes::close() {
  open_.pop_back();
}

std::optional<ast::Local> Scopes::find(std::string_view name) {
  std::uint32_t depth = 0;

  for (auto scope = open_.rbegin(); scope != open_.rend(); ++scope, ++depth) {
    if (const auto found = scope->slots.find(name); found != scope->slots.end()) {
      return ast::Local{depth, found->second};
    }
    if (scope->kind == Kind::Closed) {
      break;
    }
  }

  const bool is_numbered = name.size() == 2 && name[0] == '_' && name[1] >= '1' && name[1] <= '9';
  if (is_numbered && open_.back().takes_numbered) {
    return numbered(static_cast<std::size_t>(name[1] - '0'));
  }

  return std::nullopt;
}

bool Scopes::is_in_innermost(std::string_view name) const {
  return open_.back().slots.contains(name);
}

ast::Local Scopes::assign(std::string_view name) {
  const std::optional<ast::Local> known = find(name);
  return known ? *known : add(name);
}

ast::Local Scopes::add(std::string_view name) {
  Open& scope = open_.back();
  std::vector<std::string>& locals = all_[scope.index].locals;

  const auto slot = static_cast<std::uint32_t>(locals.size());
  locals.emplace_back(name);
  scope.slots.try_emplace(name, slot);
  return {0, slot};
}

ast::Local Scopes::numbered(std::size_t number) {
  Scope& scope = all_[open_.back().index];
  while (scope.numbered.size() < number) {
    scope.numbered.push_back(static_cast<std::uint32_t>(scope.locals.size()));
    scope.locals.push_back("_" + std::to_string(scope.numbered.size()));
  }
  return {0, scope.numbered[number - 1]};
}

}  // namespace pwc::frontend::pbc::syntax
