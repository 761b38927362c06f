#include "compiler/project/toml.h"

#include <algorithm>

#include <fmt/core.h>
#include <toml++/toml.h>

#include "compiler/diagnostics/rules.h"
#include "runtime/support/utf8.h"

namespace pwc::project {
namespace {

// toml++ bounds the nesting of values, but recurses once for each part of a dotted key.
constexpr std::ptrdiff_t max_dots_in_line = 1000;

class TomlReader {
 public:
  TomlReader(const source::Files& files, source::FileId id)
      : file_(files[id]), id_(id), character_starts_(support::character_starts(file_.text)) {}

  source::Location location_of(const toml::source_region& region) const {
    const std::uint32_t begin = offset_of(region.begin);
    return {id_, begin, std::max(begin, offset_of(region.end))};
  }

  TomlValue convert(const toml::node& node) const {
    TomlValue value{.location = location_of(node.source())};

    if (const auto* table = node.as_table()) {
      value.type = TomlValue::Type::Table;
      for (const auto& [key, member] : *table) {
        TomlValue& converted = value.members.emplace_back(convert(member));
        converted.key = key.str();
        converted.key_location = location_of(key.source());
      }
    } else if (const auto* list = node.as_array()) {
      value.type = TomlValue::Type::List;
      for (const toml::node& member : *list) {
        value.members.push_back(convert(member));
      }
    } else if (const auto* string = node.as_string()) {
      value.type = TomlValue::Type::String;
      value.text = string->get();
    } else {
      convert_literal(node, value);
    }
    return value;
  }

 private:
  void convert_literal(const toml::node& node, TomlValue& value) const {
    value.text = file_.text.substr(value.location.begin, value.location.end - value.location.begin);

    if (const auto* integer = node.as_integer()) {
      value.type = TomlValue::Type::Integer;
      value.integer = integer->get();
    }
  }

  // toml++ counts columns in characters.
  std::uint32_t offset_of(toml::source_position position) const {
    const std::size_t line = std::clamp<std::size_t>(position.line, 1, file_.line_starts.size());
    const auto line_start =
        std::ranges::lower_bound(character_starts_, file_.line_starts[line - 1]);
    const std::ptrdiff_t characters_left = character_starts_.end() - line_start;

    return line_start[std::clamp<std::ptrdiff_t>(position.column, 1, characters_left) - 1];
  }

  const source::File& file_;
  source::FileId id_;

  // The last is the end of the text.
  std::vector<std::uint32_t> character_starts_;
};

bool check_key_depth(const source::File& file, source::FileId id, diagnostics::Diagnostics& out) {
  for (std::uint32_t line = 1; line <= file.line_starts.size(); ++line) {
    if (std::ranges::count(file.line(line), '.') > max_dots_in_line) {
      const std::uint32_t start = file.line_starts[line - 1];
      out.report(diagnostics::rules::limit, {id, start, start},
                 fmt::format("this line has more than {} dots", max_dots_in_line))
          .help("break a long list into several lines");
      return false;
    }
  }
  return true;
}

}  // namespace

std::optional<TomlValue> parse_toml(const source::Files& files, source::FileId file,
                                    diagnostics::Diagnostics& out) {
  if (!diagnostics::check_usable(files, file, out) || !check_key_depth(files[file], file, out)) {
    return std::nullopt;
  }

  const TomlReader reader(files, file);
  try {
    return reader.convert(toml::parse(files[file].text));
  } catch (const toml::parse_error& error) {
    out.report(diagnostics::rules::syntax, reader.location_of(error.source()),
               "this is not valid TOML")
        .note(std::string(error.description()));
    return std::nullopt;
  }
}

}  // namespace pwc::project
