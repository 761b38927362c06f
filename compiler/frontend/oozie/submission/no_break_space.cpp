#include "compiler/frontend/oozie/submission/no_break_space.h"

#include <algorithm>
#include <array>
#include <string>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "compiler/frontend/oozie/rules/rules.h"

namespace pwc::frontend::oozie {
namespace {

struct FalseSpace {
  std::string_view bytes;
  std::string_view name;
};

constexpr auto false_spaces = std::to_array<FalseSpace>({
    {"\u00A0", "a no-break space (U+00A0)"},
    {"\u2007", "a figure space (U+2007)"},
    {"\u200B", "a zero-width space (U+200B)"},
    {"\u202F", "a narrow no-break space (U+202F)"},
    {"\u3000", "an ideographic space (U+3000)"},
});

std::string without(const std::string& text, std::string_view bytes) {
  return absl::StrReplaceAll(text, {{{bytes.data(), bytes.size()}, ""}});
}

// Between the words of Japanese or French prose, such spaces are there on purpose.
bool is_suspect_in_value(std::string_view value, const FalseSpace& space) {
  return value.starts_with(space.bytes) || value.ends_with(space.bytes) ||
         (&space == false_spaces.data() && value.find(space.bytes) != std::string_view::npos &&
          std::ranges::all_of(without(std::string(value), space.bytes),
                              [](unsigned char byte) { return byte < 0x80; }));
}

source::Location narrowed(source::Location location, std::string_view bytes,
                          const source::Files& files) {
  location.begin += static_cast<std::uint32_t>(files.text(location).find(bytes));
  location.end = location.begin + static_cast<std::uint32_t>(bytes.size());
  return location;
}

// False spaces at the two ends of a key or value can only be meant as spaces, unless they are all
// of it, as a delimiter is. Any others are replaced only if the ends have none.
diagnostics::Fix replace_with_spaces(source::Location location, const FalseSpace& space,
                                     const source::Files& files) {
  const std::string_view text = files.text(location);
  const std::size_t size = space.bytes.size();

  std::size_t begin = 0;
  std::size_t end = text.size();
  while (text.substr(begin).starts_with(space.bytes)) {
    begin += size;
  }
  while (text.substr(0, end).ends_with(space.bytes)) {
    end -= size;
  }

  const bool is_at_ends = begin > 0 || end < text.size();
  diagnostics::Fix fix{.title = fmt::format("replace {} with an ordinary space", space.name),
                       .safety = is_at_ends && begin < end ? diagnostics::Safety::Safe
                                                           : diagnostics::Safety::Unsafe};

  for (std::size_t at = text.find(space.bytes); at != text.npos;
       at = text.find(space.bytes, at + size)) {
    if (!is_at_ends || at < begin || at >= end) {
      const auto offset = static_cast<std::uint32_t>(location.begin + at);
      fix.edits.push_back({{location.file, offset, static_cast<std::uint32_t>(offset + size)},
                           std::string(space.bytes),
                           " "});
    }
  }
  return fix;
}

}  // namespace

void check_no_break_space(const PropertyLine& line, const source::Files& files,
                          std::vector<MissingVariable>& missing, diagnostics::Diagnostics& out) {
  // The source text is searched, since a `\u00A0` that is written out is meant.
  const std::string_view key = files.text(line.key_location);
  const std::string_view value = files.text(line.value_location);
  if (!has_no_break_space(key) && !has_no_break_space(value)) {
    return;
  }

  for (const FalseSpace& space : false_spaces) {
    const std::string name = without(line.key, space.bytes);

    // A line of nothing else, or a comment indented with one, sets nothing that is read.
    if (name.empty() ? line.value.empty() || line.value.starts_with('#') : name.starts_with('#')) {
      return;
    }

    if (key.find(space.bytes) != std::string_view::npos) {
      const auto is_hidden = [&](const MissingVariable& variable) { return variable.name == name; };
      const bool is_needed = std::erase_if(missing, is_hidden) > 0;

      out.report(is_needed ? diagnostics::rules::undefined_variable
                           : diagnostics::rules::no_break_space,
                 narrowed(line.key_location, space.bytes, files),
                 fmt::format("`{}` has no value, since {} is part of this key", name, space.name))
          .help("replace it with an ordinary space")
          .fixes.push_back(replace_with_spaces(line.key_location, space, files));
      return;
    }

    if (is_suspect_in_value(value, space)) {
      out.report(diagnostics::rules::no_break_space,
                 narrowed(line.value_location, space.bytes, files),
                 fmt::format("{} is part of the value of `{}`", space.name, name))
          .help("replace it with an ordinary space, or write it as an escape if it is meant")
          .fixes.push_back(replace_with_spaces(line.value_location, space, files));
      return;
    }
  }
}

bool has_no_break_space(std::string_view text) {
  return std::ranges::any_of(false_spaces, [&](const FalseSpace& space) {
    return text.find(space.bytes) != std::string_view::npos;
  });
}

}  // namespace pwc::frontend::oozie
