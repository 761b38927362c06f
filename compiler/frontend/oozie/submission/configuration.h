// A job's properties are layered on the way from its properties file to a workflow.

#pragma once

#include <array>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/frontend/oozie/submission/budget.h"
#include "compiler/ir/importer.h"
#include "compiler/ir/text.h"
#include "compiler/project/settings.h"
#include "compiler/source/location.h"

namespace pwc::frontend::oozie {

// A stock server refuses more substitutions than this in one value.
constexpr std::size_t max_substitutions = 19;

struct Setting {
  ir::Text value;

  // The location is where the value was written, and has no place for `-D`.
  source::Location location;

  // If the value is unknown, the cause has been dealt with, and `value` has the known parts.
  bool is_known = true;

  // The value stands here in the entry that sets it, also if it only passes another value on.
  source::Location written = location;
};

// The value stands for that of a property which has none.
Setting unknown_setting(const std::string& name);

class Configuration {
 public:
  using Settings = std::map<std::string, Setting, std::less<>>;

  // A workflow that nothing starts has every name set, to an unknown value.
  static Configuration open();

  bool is_open() const { return is_open_; }

  const Setting* find(std::string_view name) const;

  const Settings& settings() const { return settings_; }

  // As in Oozie, an empty value sets nothing.
  void set(const std::string& name, Setting setting);

  void set_default(const std::string& name, Setting setting);
  void unset(const std::string& name);

  // A value from `[default_properties]` gives way to any that the job sets later, even as a
  // default. The values that it has gone into are then substituted anew.
  void set_project_default(const std::string& name, Setting setting);

  bool is_project_default(const std::string& name) const {
    return project_defaults_.contains(name);
  }

  // The result is where the name was given an empty value, if anywhere.
  source::Location emptied_at(const std::string& name) const;

  // In each value, every `${name}` is replaced, from the left, up to the first name that is not
  // set.
  void resolve(const project::ServerSettings& server, Budget& budget,
               diagnostics::Diagnostics& out);

  // This makes the holes of the values those of the importer's program.
  void import_values(ir::Importer& importer);

  // What a copy of it takes from the budget.
  std::size_t steps() const;

 private:
  // A value is kept as it was before the project's defaults went into it.
  struct ValueBeforeDefaults {
    Setting original;
    std::set<std::string> defaults;
  };

  void note_defaults_in(const std::string& name, const std::vector<std::string>& substituted);

  // This must be called when the job sets or unsets the name.
  void withdraw_project_default(const std::string& name);

  Settings settings_;
  std::map<std::string, source::Location> emptied_;
  std::set<std::string> project_defaults_;
  std::map<std::string, ValueBeforeDefaults> provisional_;
  bool is_open_ = false;
};

// A placeholder is a `${name}` in a property's value. It is replaced as text, and is no expression.
struct Placeholder {
  std::string_view name;
  std::size_t begin = std::string::npos;
  std::size_t end = std::string::npos;

  bool is_found() const { return begin != std::string::npos; }

  // No property is named like that.
  bool is_expression() const;
};

Placeholder find_placeholder(std::string_view text, std::size_t from = 0);

// Each time field of a URI template is paired with the date pattern that writes it.
inline constexpr auto time_fields = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"YEAR", "yyyy"}, {"MONTH", "MM"}, {"DAY", "dd"}, {"HOUR", "HH"}, {"MINUTE", "mm"}});

// The pattern is empty for any other name.
std::string_view pattern_of_time_field(std::string_view name);

inline bool is_time_field(std::string_view name) {
  return !pattern_of_time_field(name).empty();
}

}  // namespace pwc::frontend::oozie
