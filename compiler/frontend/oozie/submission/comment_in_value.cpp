#include "compiler/frontend/oozie/submission/comment_in_value.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "compiler/frontend/oozie/rules/rules.h"

namespace pwc::frontend::oozie {

// Prose and lists may have a `#` of their own, as in `Build #5` or `#ops #data`. So one counts only
// after a single word, and before no number.
void check_comment_in_value(const PropertyLine& line, const source::Files& files,
                            diagnostics::Diagnostics& out) {
  if (line.value.find('#') == std::string::npos || !line.value_location.has_place()) {
    return;
  }

  const std::string_view value = files.text(line.value_location);
  const std::size_t gap = value.find_first_of(" \t");
  const std::size_t mark = value.find_first_not_of(" \t", gap);
  if (mark == value.npos || value[mark] != '#' || value.starts_with('#') ||
      value.find('\n') != value.npos) {
    return;
  }

  const std::string_view comment = value.substr(mark);
  const std::size_t first_letter = comment.find_first_not_of("# ");
  if (first_letter == comment.npos || absl::ascii_isdigit(comment[1]) || comment[1] == '$') {
    return;
  }

  const auto from = [&](std::size_t offset) {
    source::Location rest = line.value_location;
    rest.begin += static_cast<std::uint32_t>(offset);
    return rest;
  };
  const source::Location start{line.key_location.file, line.key_location.begin,
                               line.key_location.begin};

  constexpr const char* help = "move it to a line of its own";
  out.report(diagnostics::rules::comment_in_value, from(mark),
             fmt::format("this is no comment, but part of the value of `{}`", line.key))
      .help(help)
      .fixes.push_back({help,
                        {{start, "", std::string(comment) + "\n"},
                         {from(gap), std::string(value.substr(gap)), ""}}});
}

}  // namespace pwc::frontend::oozie
