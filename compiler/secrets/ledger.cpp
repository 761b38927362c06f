#include "compiler/secrets/ledger.h"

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

// A search of a file gives the place of the value, and a search of a property that of all its text.
bool is_same_place(source::Span one, source::Span other) {
  return one == other || (one.file == other.file && one.begin < other.end && other.begin < one.end);
}

}  // namespace

void LearntProperties::add(const std::string& name, source::Span place) {
  if (place.has_place()) {
    places_.insert(place);
  } else {
    names_.insert(name);
  }
}

bool LearntProperties::contains(const std::string& name, source::Span place) const {
  return place.has_place() ? places_.contains(place) : names_.contains(name);
}

Finds Ledger::find_in_property(const std::string& name, std::string_view value,
                               source::Span place) const {
  if (learnt.contains(name, place) && is_spelt_out(value) && !names.is_excluded(name)) {
    return {{name, value}};
  }
  return find_in_setting(names, name, value);
}

ir::Text Ledger::leave_out(Secret secret) {
  const bool is_shared = names.is_shared(secret.name);
  if (is_shared) {
    secret.scope.clear();
  }

  const std::string variable = free_variable_for(secret);
  const Secret& first = left_out_.try_emplace(variable, secret).first->second;
  left_out_by_place_[secret.place].insert(secret.value);
  keep_value(secret.place, secret.value);

  // Sources often hold the same dummy for two passwords, so equal values prove nothing.
  if (first.value != secret.value || (!is_shared && !is_same_place(first.place, secret.place))) {
    out_.report(diagnostics::rules::secret_clash, secret.place,
                fmt::format("two different secrets would both come from `{}`", variable))
        .note(first.place, fmt::format("the other is `{}`", first.name))
        .help("rename one of the jobs, workflows or properties that the variable is named after")
        .help("if both are one secret, list its name under `shared` in `[secrets]`");
  } else if (reported_.emplace(variable, secret.place).second) {
    out_.report(diagnostics::rules::secret_left_out, secret.place,
                fmt::format("`{}` stays out of the plan, and a run takes it from `{}`", secret.name,
                            variable));
  }
  return texts_.call(el::Function::Secret, {variable});
}

// Namesakes in one action or file are numbered. Those of two jobs or files cannot be, since the
// variable of one would then depend on the other.
std::string Ledger::free_variable_for(const Secret& secret) const {
  const auto is_taken = [&](const std::string& variable) {
    const auto entry = left_out_.find(variable);
    if (entry == left_out_.end() || secret.scope.empty()) {
      return false;
    }

    const Secret& other = entry->second;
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

void Ledger::keep_file_out(const Found& found, source::Span place) {
  keep_value(place, found.value);
  if (reported_.emplace(found.name, place).second) {
    out_.report(diagnostics::rules::secret_left_out, place,
                fmt::format("this file stays out of the plan for its `{}`, and a run fetches it "
                            "from where the application is deployed",
                            found.name));
  }
}

void Ledger::point_out(const Found& found, source::Span place) {
  keep_value(place, found.value);
  if (!reported_.emplace(found.name, place).second) {
    return;
  }

  out_.report(diagnostics::rules::secret_in_plan, place,
              fmt::format("this `{}` goes into the plan as it is written", found.name))
      .note("pwc rewrites no script, query or program of `pwc.toml`")
      .help("have it read the value from a variable or a file when it runs");
}

std::map<std::string, std::string> Ledger::variables() const {
  std::map<std::string, std::string> values;
  for (const auto& [variable, secret] : left_out_) {
    values.emplace(variable, secret.value);
  }
  return values;
}

std::set<std::string> Ledger::left_out_at(source::Span place) const {
  const auto entry = left_out_by_place_.find(place);
  return place.has_place() && entry != left_out_by_place_.end() ? entry->second
                                                                : std::set<std::string>();
}

void Ledger::keep_value(source::Span place, std::string_view value) {
  const auto [first, last] = values_.equal_range(place);
  if (std::none_of(first, last, [&](const auto& kept) { return kept.second == value; })) {
    values_.emplace(place, value);
  }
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
