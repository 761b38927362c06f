#include "compiler/frontend/oozie/xml/saved_form.h"

#include <algorithm>
#include <utility>

#include <absl/strings/match.h>
#include <fmt/core.h>

#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/xml/sketch.h"
#include "compiler/source/decoding.h"
#include "runtime/support/text.h"
#include "runtime/support/utf8.h"

namespace pwc::frontend::oozie::xml {
namespace {

std::string declared_encoding(std::string_view text) {
  std::string_view declaration = text.starts_with("<?xml") ? support::take_until(text, "?>") : "";
  support::take_until(declaration, "encoding");

  const std::string_view rest = declaration.substr(declaration.find_first_of("'\"") + 1);
  return std::string(rest.substr(0, rest.find_first_of("'\"")));
}

// Both texts have the same lines. Of each, only what lies between its like ends is replaced.
std::vector<templates::Replacement> differences(std::string_view text, std::string_view decoded) {
  std::vector<templates::Replacement> replacements;

  for (std::string_view rest = text; !rest.empty();) {
    std::string_view line = support::take_until(rest, "\n");
    std::string_view meant = support::take_until(decoded, "\n");

    const auto head = std::ranges::mismatch(line, meant).in1 - line.begin();
    line.remove_prefix(head);
    meant.remove_prefix(head);

    const auto tail =
        std::mismatch(line.rbegin(), line.rend(), meant.rbegin(), meant.rend()).first -
        line.rbegin();
    line.remove_suffix(tail);
    meant.remove_suffix(tail);

    if (line != meant) {
      const auto begin = static_cast<std::size_t>(line.data() - text.data());
      replacements.push_back({begin, begin + line.size(), std::string(meant)});
    }
  }
  return replacements;
}

}  // namespace

std::optional<templates::FilledText> text_to_parse(const source::Files& files, source::FileId id,
                                                   diagnostics::Diagnostics& out) {
  const source::File& file = files[id];
  templates::FilledText text(file.text, id);

  const std::string encoding = declared_encoding(file.text);
  const bool declares_other = !encoding.empty() && !absl::StartsWithIgnoreCase(encoding, "utf");
  const bool is_unusual = file.fault || file.had_byte_order_mark || declares_other;
  const bool is_configuration = is_unusual && root_name(file.text) == "configuration";

  if (is_configuration && (file.was_utf16 || (!file.fault && file.had_byte_order_mark))) {
    return text;
  }
  if (!file.is_readable()) {
    diagnostics::check_usable(files, id, out);
    return std::nullopt;
  }

  const std::optional<std::string> decoded =
      is_configuration && declares_other
          ? source::decode(files.read_bytes(file.path).value_or(""), encoding)
          : std::nullopt;
  if (decoded) {
    text.replace(differences(file.text, support::with_plain_line_ends(*decoded)));
  } else if (is_configuration && file.fault) {
    out.report(diagnostics::rules::off_schema, *file.replaced_in({id, 0, UINT32_MAX}),
               "these bytes are not in the encoding that the file declares")
        .note("pwc replaces them, but Oozie would refuse a `<configuration>` that has them")
        .help("save the file as UTF-8");
  } else if (file.had_byte_order_mark) {
    report_byte_order_mark(id, "an Oozie server would refuse the file (E0701)", out);
  }
  return text;
}

void check_replaced_bytes(const Text& value, const source::File& file,
                          diagnostics::Diagnostics& out) {
  const std::optional<source::Location> place = file.replaced_in(value.location);

  if (place && value.value.find(source::replacement_character) != std::string::npos) {
    out.report(diagnostics::rules::replaced_bytes, *place,
               "this value has bytes that are not UTF-8, so the job gets U+FFFD in their place")
        .help("save the file as UTF-8, or convert it with `iconv -f ENCODING -t UTF-8`");
  }
}

void check_replaced_bytes(const Element& element, const source::File& file,
                          diagnostics::Diagnostics& out) {
  if (file.replaced.empty() || element.name == "description") {
    return;
  }

  check_replaced_bytes(element.text, file, out);
  for (const Attribute& attribute : element.attributes) {
    check_replaced_bytes(attribute.text, file, out);
  }
  for (const Element& child : element.children) {
    check_replaced_bytes(child, file, out);
  }
}

void report_byte_order_mark(source::FileId file, std::string consequence,
                            diagnostics::Diagnostics& out) {
  const source::Location start{file, 0, 0};

  out.report(diagnostics::rules::byte_order_mark, start, "this file starts with a byte-order mark")
      .note("pwc passes over it, but " + std::move(consequence))
      .help("save the file as UTF-8 without a byte-order mark")
      .fixes.push_back({"save the file with no byte-order mark, and LF line ends",
                        {{.location = start, .makes_unix_text = true}},
                        diagnostics::Safety::Unsafe});
}

void check_length(const Element& workflow, std::size_t size, const project::Settings& settings,
                  diagnostics::Diagnostics& out) {
  const auto length = static_cast<std::int64_t>(size);
  if (length <= settings.server.max_workflow_length) {
    return;
  }

  out.report(diagnostics::rules::custom_server, workflow.location,
             fmt::format("this file has {} bytes, and the server takes a workflow of {} at most",
                         length, settings.server.max_workflow_length))
      .note("Oozie refuses a longer one with E0736")
      .help(fmt::format("if your server takes more, add `max_workflow_length = {}` or its real "
                        "limit under `[server]` in pwc.toml",
                        length))
      .help("otherwise move some actions into a sub-workflow")
      .setting({"server", "max_workflow_length", length});
}

}  // namespace pwc::frontend::oozie::xml
