#include "compiler/secrets/collector.h"

#include <algorithm>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <fmt/core.h>
#include <xxhash.h>

#include "compiler/secrets/commands.h"
#include "compiler/secrets/rules.h"
#include "runtime/el/calls.h"
#include "runtime/el/secrets.h"

namespace pwc::secrets {
namespace {

// A shell allows no other letters in a variable's name, so a hash tells those apart.
std::string in_capitals(std::string_view text) {
  std::string capitals;
  for (const char byte : text) {
    if (absl::ascii_isalnum(byte)) {
      capitals += absl::ascii_toupper(byte);
    } else if (!capitals.empty() && !capitals.ends_with('_')) {
      capitals += '_';
    }
  }

  if (!std::ranges::all_of(text, absl::ascii_isascii)) {
    capitals += fmt::format("{:08X}", XXH32(text.data(), text.size(), 0));
  }
  return capitals.substr(0, capitals.find_last_not_of('_') + 1);
}

// A job, its workflow and its one action often have the same name, which then stands once.
std::string variable_for(const Secret& secret) {
  std::vector<std::string> parts;
  for (const std::string& part : secret.scope) {
    std::string capitals = in_capitals(part);
    if (!capitals.empty() && (parts.empty() || parts.back() != capitals)) {
      parts.push_back(std::move(capitals));
    }
  }

  parts.push_back(in_capitals(secret.name));
  return std::string(el::secret_prefix) + absl::StrJoin(parts, "__");
}

bool has_property(const ir::LearntProperties& learnt, const std::string& name,
                  source::Location place) {
  return place.has_place() ? learnt.places.contains(place) : learnt.names.contains(name);
}

}  // namespace

bool is_same_place(source::Location one, source::Location other) {
  return one == other || (one.file == other.file && one.begin < other.end && other.begin < one.end);
}

void Collector::learn(const std::string& name, source::Location place) {
  if (place.has_place()) {
    unit_.secrets.learnt.places.insert(place);
  } else {
    unit_.secrets.learnt.names.insert(name);
  }
}

Finds Collector::find_in_property(const std::string& name, std::string_view value,
                                  source::Location place) const {
  const bool is_learnt = has_property(learnt_.properties, name, place) ||
                         has_property(unit_.secrets.learnt, name, place);
  if (is_learnt && is_spelt_out(value) && !names.is_excluded(name)) {
    return {{name, value}};
  }
  return find_in_setting(names, name, value);
}

ir::Text Collector::leave_out(Secret secret) {
  const bool is_shared = names.is_shared(secret.name);
  if (is_shared) {
    secret.scope.clear();
  }

  const std::string variable = free_variable_for(secret);
  owners_.try_emplace(variable, secret);

  // The linker replaces the note if the variable turns out to be another secret's.
  if (left_out_.emplace(variable, secret.place, secret.value).second) {
    unit_.secrets.values.emplace(secret.place, secret.value);
    unit_.secrets.variables.push_back(
        {variable, secret.name, secret.value, secret.place, is_shared, unit_.findings.size()});
    unit_.findings.report(diagnostics::rules::secret_left_out, secret.place,
                          fmt::format("`{}` stays out of the plan, and a run takes it from `{}`",
                                      secret.name, variable));
  }
  return unit_.program.texts().call(el::Function::Secret, {variable});
}

// Namesakes in one action or file are numbered. Those of two jobs or files cannot be, since the
// variable of one would then depend on the other.
std::string Collector::free_variable_for(const Secret& secret) const {
  const auto is_taken = [&](const std::string& variable) {
    const Secret* owner = owner_of(variable);
    if (owner == nullptr || secret.scope.empty()) {
      return false;
    }

    const Secret& other = *owner;
    return other.scope == secret.scope && (secret.scope.size() > 1 || other.name == secret.name) &&
           other.place.file == secret.place.file && !is_same_place(other.place, secret.place);
  };

  const std::string wanted = variable_for(secret);
  std::string variable = wanted;
  for (int number = 2; is_taken(variable); ++number) {
    variable = fmt::format("{}_{}", wanted, number);
  }
  return variable;
}

const Secret* Collector::owner_of(const std::string& variable) const {
  if (const Secret* first = earlier_ != nullptr ? earlier_->owner_of(variable) : nullptr) {
    return first;
  }

  const auto entry = owners_.find(variable);
  return entry != owners_.end() ? &entry->second : nullptr;
}

void Collector::keep_file_out(const Found& found, source::Location place) {
  unit_.secrets.values.emplace(place, found.value);
  if (pointed_out_.emplace(found.name, place).second) {
    unit_.findings.report(
        diagnostics::rules::secret_left_out, place,
        fmt::format("this file stays out of the plan for its `{}`, and a run fetches it "
                    "from where the application is deployed",
                    found.name));
  }
}

void Collector::point_out(const Found& found, source::Location place) {
  unit_.secrets.values.emplace(place, found.value);
  if (!pointed_out_.emplace(found.name, place).second) {
    return;
  }

  unit_.findings
      .report(diagnostics::rules::secret_in_plan, place,
              fmt::format("this `{}` goes into the plan as it is written", found.name))
      .note("pwc rewrites no script, query or program of `pwc.toml`")
      .help("have it read the value from a variable or a file when it runs");
}

std::set<std::string> Collector::left_out_at(source::Location place) const {
  const auto entry = learnt_.left_out.find(place);
  return place.has_place() && entry != learnt_.left_out.end() ? entry->second
                                                              : std::set<std::string>();
}

void number_namesakes(Finds& finds) {
  std::map<std::string, int> counts;

  for (Found& found : finds) {
    if (!found.is_in_comment && !found.is_in_script) {
      const int number = ++counts[in_capitals(found.name)];
      found.name += number == 1 ? "" : fmt::format(" {}", number);
    }
  }
}

ir::Text replace_finds(const ir::Text& text, std::string_view searched, const Finds& finds,
                       const std::function<ir::Text(const Found&)>& stand_in) {
  const ir::MaskedText masked(text);
  ir::Text result;
  std::size_t done = 0;

  for (const Found& found : finds) {
    const std::size_t begin = found.value.data() - searched.data();
    result.append(masked.slice(done, begin)).append(stand_in(found));
    done = begin + found.value.size();
  }
  return result.append(masked.slice(done));
}

}  // namespace pwc::secrets
