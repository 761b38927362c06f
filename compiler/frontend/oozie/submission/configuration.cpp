#include "compiler/frontend/oozie/submission/configuration.h"

#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/frontend/oozie/el/symbolic.h"
#include "compiler/frontend/oozie/el/value.h"
#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/ir/without_holes.h"

namespace pwc::frontend::oozie {
namespace {

struct Substitution {
  std::string name;
  Setting result;

  // The trail has the names that were put in, in order.
  std::vector<std::string> trail;

  // A value fails once it has taken this many.
  std::size_t depth = 0;

  bool is_too_long() const { return result.value.literals().size() > el::max_text_size; }

  bool has_failed() const { return trail.size() >= depth || is_too_long(); }

  bool is_loop() const { return std::ranges::find(trail, name) != trail.end(); }
};

Substitution substitute(const std::string& name, const Setting& setting,
                        const Configuration& configuration, std::size_t depth, Budget& budget) {
  Substitution done{.name = name, .result = setting, .depth = depth};
  ir::Text& value = done.result.value;
  std::size_t from = 0;

  while (!done.has_failed()) {
    const Placeholder next = find_placeholder(ir::without_holes(value), from);
    const Setting* named = next.is_found() ? configuration.find(next.name) : nullptr;

    // Oozie's client always supplies the user's name, so the names after it are filled in too.
    if (named == nullptr && next.name == "user.name") {
      from = next.end;
      continue;
    }
    if (named == nullptr) {
      break;
    }

    // A value that only passes another on was written where that one was.
    if (next.begin == 0 && next.end == value.literals().size() && named->location.has_place()) {
      done.result.location = named->location;
    }

    done.trail.emplace_back(next.name);
    done.result.is_known = done.result.is_known && named->is_known;
    from = named->is_known ? from : next.begin + named->value.literals().size();
    value = el::splice(value, next.begin, next.end, named->value);
    budget.spend(cost::operation + cost::of_text(value));
  }
  return done;
}

void report_failure(Substitution failure, source::Location place, diagnostics::Diagnostics& out) {
  const diagnostics::Rule& rule = diagnostics::rules::property_loop;

  if (failure.is_loop()) {
    failure.trail.erase(std::ranges::find(failure.trail, failure.name) + 1, failure.trail.end());
    out.report(rule, place,
               fmt::format("`{0}` refers to itself: {0} -> {1}", failure.name,
                           fmt::join(failure.trail, " -> ")))
        .help("give one of these a value that does not depend on the others");
  } else if (failure.is_too_long()) {
    out.report(rule, place, fmt::format("`{}` grows to more than 1 MiB", failure.name));
  } else {
    out.report(rule, place,
               fmt::format("`{}` needs more than the {} substitutions that Oozie makes",
                           failure.name, failure.depth - 1))
        .help("if your server makes more, set `substitution_depth` under `[server]` in pwc.toml");
  }
}

// All that refers to a loop fails with it, and only the loop is the mistake.
void report_failures(const std::vector<Substitution>& changes, const Configuration& configuration,
                     diagnostics::Diagnostics& out) {
  std::set<std::string> blamed;
  const auto is_blamed = [&](const std::string& name) { return blamed.contains(name); };

  for (const bool wants_loops : {true, false}) {
    for (const Substitution& change : changes) {
      if (!change.has_failed() || change.is_loop() != wants_loops) {
        continue;
      }

      if (!is_blamed(change.name) && std::ranges::none_of(change.trail, is_blamed)) {
        report_failure(change, configuration.find(change.name)->location, out);
      }
      blamed.insert(change.name);
      blamed.insert(change.trail.begin(), change.trail.end());
    }
  }
}

}  // namespace

Setting unknown_setting(const std::string& name) {
  return {.value = "${" + name + "}", .is_known = false};
}

Configuration Configuration::open() {
  Configuration configuration;
  configuration.is_open_ = true;
  return configuration;
}

const Setting* Configuration::find(std::string_view name) const {
  static const Setting unknown{.is_known = false};

  if (const auto found = settings_.find(name); found != settings_.end()) {
    return &found->second;
  }
  return is_open_ ? &unknown : nullptr;
}

void Configuration::set(const std::string& name, Setting setting) {
  if (setting.is_known && setting.value == ir::Text()) {
    emptied_[name] = setting.location;
    return;
  }

  // All that a job sets has a place. Without one, it is the project's default that is rewritten, as
  // when its secret is left out.
  if (setting.location.has_place() || !is_project_default(name)) {
    withdraw_project_default(name);
  }
  settings_[name] = std::move(setting);
}

void Configuration::set_default(const std::string& name, Setting setting) {
  if (is_project_default(name)) {
    unset(name);
  }
  settings_.emplace(name, std::move(setting));
}

void Configuration::unset(const std::string& name) {
  withdraw_project_default(name);
  settings_.erase(name);
}

void Configuration::set_project_default(const std::string& name, Setting setting) {
  if (setting.value != ir::Text() && settings_.emplace(name, std::move(setting)).second) {
    project_defaults_.insert(name);
  }
}

void Configuration::withdraw_project_default(const std::string& name) {
  provisional_.erase(name);
  if (project_defaults_.erase(name) == 0) {
    return;
  }

  std::erase_if(provisional_, [&](const auto& entry) {
    const bool has_it = entry.second.defaults.contains(name);
    if (has_it) {
      settings_[entry.first] = entry.second.original;
    }
    return has_it;
  });
}

void Configuration::note_defaults_in(const std::string& name,
                                     const std::vector<std::string>& substituted) {
  std::set<std::string> defaults;

  for (const std::string& other : substituted) {
    if (is_project_default(other)) {
      defaults.insert(other);
    }
    if (const auto found = provisional_.find(other); found != provisional_.end()) {
      defaults.insert(found->second.defaults.begin(), found->second.defaults.end());
    }
  }

  if (!defaults.empty()) {
    provisional_.try_emplace(name, ValueBeforeDefaults{settings_[name]})
        .first->second.defaults.merge(defaults);
  }
}

source::Location Configuration::emptied_at(const std::string& name) const {
  const auto found = emptied_.find(name);
  return found == emptied_.end() ? source::Location() : found->second;
}

void Configuration::resolve(const project::ServerSettings& server, Budget& budget,
                            diagnostics::Diagnostics& out) {
  const auto depth = static_cast<std::size_t>(server.substitution_depth);

  std::vector<Substitution> changes;
  for (const auto& [name, setting] : settings_) {
    if (setting.is_known && find_placeholder(ir::without_holes(setting.value)).is_found()) {
      changes.push_back(substitute(name, setting, *this, depth, budget));
    }
  }
  report_failures(changes, *this, out);

  for (Substitution& change : changes) {
    note_defaults_in(change.name, change.trail);
    settings_[change.name] =
        change.has_failed() ? unknown_setting(change.name) : std::move(change.result);
  }
}

void Configuration::import_values(ir::Importer& importer) {
  for (auto& [name, setting] : settings_) {
    setting.value = importer.copy(std::move(setting.value));
  }
  for (auto& [name, provisional] : provisional_) {
    provisional.original.value = importer.copy(std::move(provisional.original.value));
  }
}

std::size_t Configuration::steps() const {
  std::size_t total = cost::value * (settings_.size() + emptied_.size() + provisional_.size());
  for (const auto& [name, setting] : settings_) {
    total += cost::of_bytes(name.size()) + cost::of_text(setting.value);
  }
  return total;
}

bool Placeholder::is_expression() const {
  const std::size_t dash = name.find('-');
  return name.find_first_of("(+*/%?=<>") != name.npos ||
         (dash != name.npos && is_time_field(name.substr(0, dash)));
}

Placeholder find_placeholder(std::string_view text, std::size_t from) {
  for (std::size_t begin = text.find("${", from); begin != text.npos;
       begin = text.find("${", begin + 1)) {
    const std::size_t stop = text.find_first_of("}$ ", begin + 2);
    if (stop != text.npos && text[stop] == '}' && stop > begin + 2) {
      return {text.substr(begin + 2, stop - begin - 2), begin, stop + 1};
    }
  }
  return {};
}

std::string_view pattern_of_time_field(std::string_view name) {
  const auto* found =
      std::ranges::find(time_fields, name, &decltype(time_fields)::value_type::first);
  return found == time_fields.end() ? "" : found->second;
}

}  // namespace pwc::frontend::oozie
