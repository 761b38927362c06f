#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/diagnostics/catalogue.h"
#include "compiler/diagnostics/diagnostics.h"
#include "compiler/project/toml.h"
#include "compiler/source/file_system.h"
#include "runtime/time/civil.h"

namespace pwc::project {

// All values of one `pwc.toml` are checked against this, and report to it.
struct SettingContext {
  const source::FileSystem& file_system;
  diagnostics::Catalogue catalogue;
  diagnostics::Diagnostics& out;
};

// A setting is one value of `pwc.toml`. Asked for what it is not, it reports that and gives
// nothing.
class Setting {
 public:
  // `name` is the dotted key.
  Setting(const TomlValue& value, std::string name, const SettingContext& context)
      : value_(&value), name_(std::move(name)), context_(&context) {}

  const SettingContext& context() const { return *context_; }

  const std::string& key() const { return value_->key; }

  const std::string& name() const { return name_; }

  source::Location place() const { return value_->location; }

  source::Location key_place() const { return value_->key_location; }

  bool is_empty_list() const {
    return value_->type == TomlValue::Type::List && value_->members.empty();
  }

  bool is_table() const { return value_->type == TomlValue::Type::Table; }

  bool is_false() const {
    return value_->type == TomlValue::Type::Other && value_->text == "false";
  }

  std::optional<std::string> string() const;
  std::optional<std::int64_t> integer(std::int64_t least, std::int64_t most) const;
  std::optional<time::Day> date() const;

  // A string such as "1d6h" is read as a number of seconds.
  std::optional<std::int64_t> duration() const;

  // A string gives its content, and any other single value comes as it is written.
  std::optional<std::string> text() const;

  // The result is the position of the value among `words`.
  std::optional<std::size_t> one_of(const std::vector<std::string>& words) const;

  // A command is a program alone, or a list of a program and its first arguments.
  std::vector<std::string> command() const;

  // The value must be a list of strings.
  std::vector<std::string> strings() const;

  std::vector<Setting> list() const;
  std::vector<Setting> table() const;

  // A value that is no list is its own one item.
  std::vector<Setting> one_or_many() const;

  std::optional<Setting> member(std::string_view key) const;

  diagnostics::Diagnostic& report(std::string message) const;
  diagnostics::Diagnostic& report_key(std::string message) const;

 private:
  std::string name_of_member(const std::string& key) const;
  std::nullopt_t refuse(std::string_view expected) const;

  const TomlValue* value_;
  std::string name_;
  const SettingContext* context_;
};

struct Settings;

struct Key {
  std::string_view name;
  void (*read)(const Setting&, Settings&);
};

// The members are read in the order of `keys`. The result is false if the value is no table, or has
// a key that is not among them.
bool read_keys(const Setting& table, std::span<const Key> keys, Settings& settings);

}  // namespace pwc::project
