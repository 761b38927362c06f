#include "compiler/frontend/oozie/xml/malformed.h"

#include <algorithm>
#include <array>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "compiler/frontend/oozie/templates/tokens.h"
#include "compiler/frontend/oozie/xml/content_model.h"
#include "runtime/support/near_match.h"
#include "runtime/support/text.h"

namespace pwc::frontend::oozie::xml {
namespace {

using diagnostics::Safety;
using templates::Replacement;

constexpr std::size_t nowhere = std::string_view::npos;

bool is_name_byte(unsigned char byte) {
  return absl::ascii_isalnum(byte) || byte >= 0x80 ||
         std::string_view("_-.:#").find(static_cast<char>(byte)) != nowhere;
}

std::string_view name_at(std::string_view text, std::size_t offset) {
  const std::string_view rest = text.substr(std::min(offset, text.size()));
  return rest.substr(0, std::ranges::find_if_not(rest, is_name_byte) - rest.begin());
}

// The result is where the last `opening` before the offset stands, unless it is closed by then.
std::size_t opened_at(std::string_view text, std::size_t offset, std::string_view opening,
                      std::string_view closing) {
  const std::string_view before = text.substr(0, offset);
  const std::size_t open = before.rfind(opening);
  return open != nowhere && before.find(closing, open + opening.size()) == nowhere ? open : nowhere;
}

std::optional<Mistake> as_token(std::string_view text, std::size_t bracket) {
  const std::string_view name = name_at(text, bracket + 1);
  const std::size_t end = bracket + name.size() + 2;
  const bool stands_in_text = bracket > 0 && !absl::ascii_isspace(text[bracket - 1]);

  if (templates::find_tokens(text.substr(bracket, end - bracket)).empty() ||
      !(stands_in_text || absl::AsciiStrToUpper(std::string(name)) == name) ||
      support::near_match(name, element_names()) || is_element_name(name) ||
      text.find(fmt::format("</{}", name)) != nowhere) {
    return std::nullopt;
  }
  return Mistake{.begin = bracket, .end = end, .token = std::string(name)};
}

std::optional<Mistake> as_dashes_in_comment(std::string_view text, std::size_t offset) {
  if (offset < 2 || text.substr(offset - 2, 2) != "--") {
    return std::nullopt;
  }

  const bool is_nested = offset >= 4 && text.substr(offset - 4, 2) == "<!";
  const std::size_t open = opened_at(text, is_nested ? offset - 4 : offset, "<!--", "-->");
  const std::size_t close = text.find("-->", offset - 1);
  if (open == nowhere) {
    return std::nullopt;
  }
  if (is_nested) {
    return Mistake{"a comment cannot hold another", offset - 4, offset,
                   "end the outer comment before this one", open};
  }

  Mistake mistake{"a comment cannot hold `--`", offset - 2, offset, "write it as `- -`"};
  if (close != nowhere && text.substr(0, close).find("<!--", offset) == nowhere) {
    std::string rest(text.substr(offset - 2, close - (offset - 2)));

    // What has only been commented out, such as an option, may be wanted again as it is.
    const bool is_prose = rest.find_first_of("<>") == nowhere &&
                          name_at(text, offset).find_first_not_of('-') == nowhere;
    while (absl::StrReplaceAll({{"--", "- -"}}, &rest) > 0) {
    }
    mistake.mending = {offset - 2, close, rest.ends_with('-') ? rest + " " : rest};
    mistake.safety = is_prose ? Safety::Safe : Safety::Unsafe;
  }
  return mistake;
}

std::optional<Mistake> as_bare_ampersand(std::string_view text, std::size_t offset) {
  std::size_t name = offset;
  while (name > 0 && is_name_byte(text[name - 1])) {
    --name;
  }
  if (name == 0 || text[name - 1] != '&') {
    return std::nullopt;
  }

  // All of one text is one mistake. `&amp` lacks only its `;`.
  const std::size_t begin = name - 1;
  const std::size_t end = std::min(text.find_first_of("<\"'\n", begin), text.size());
  const std::string_view rest = text.substr(begin, end - begin);
  const bool is_plain = rest.find(';') == nowhere && name_at(text, name) != "amp";

  Mistake mistake{"`&` can only start a reference, such as `&lt;`", begin, name,
                  "write it as `&amp;`"};
  mistake.mending =
      is_plain ? Replacement{begin, end, absl::StrReplaceAll(std::string(rest), {{"&", "&amp;"}})}
               : Replacement{begin, name, "&amp;"};
  mistake.safety = is_plain ? Safety::Safe : Safety::Unsafe;
  return mistake;
}

std::optional<Mistake> as_bare_bracket(std::string_view text, std::size_t offset) {
  const std::size_t bracket = text.rfind('<', offset);
  if (bracket == nowhere) {
    return std::nullopt;
  }

  const std::size_t expression = opened_at(text, bracket, "${", "}");
  const bool is_in_expression = expression != nowhere && text.find('>', expression) > bracket &&
                                text.find('}', bracket) < text.find("</", bracket);
  const bool is_operator = offset == bracket + 1 && offset < text.size() &&
                           (text[offset] == '=' || absl::ascii_isdigit(text[offset]) ||
                            (text[offset] == ' ' && !is_element_name(name_at(text, offset + 1))));
  if (!is_in_expression && !is_operator) {
    return offset == bracket ? as_token(text, bracket) : std::nullopt;
  }

  return Mistake{.message = "`<` can only start a tag",
                 .begin = bracket,
                 .end = bracket + 1,
                 .help = "write it as `&lt;`",
                 .mending = Replacement{bracket, bracket + 1, "&lt;"},
                 .safety = is_in_expression ? Safety::Safe : Safety::Unsafe};
}

// In an attribute, Expat points at the tag.
std::optional<Mistake> as_unknown_entity(std::string_view text, std::size_t offset) {
  constexpr auto known = std::to_array<std::string_view>({"amp", "lt", "gt", "quot", "apos"});

  for (std::size_t at = text.find('&', offset); at != nowhere; at = text.find('&', at + 1)) {
    const std::string_view name = name_at(text, at + 1);
    if (!name.starts_with('#') && std::ranges::count(known, name) == 0) {
      return Mistake{.message = fmt::format("XML has no entity `&{};`", name),
                     .begin = at,
                     .end = at + name.size() + 2,
                     .help = "write the character itself, or write `&` as `&amp;`",
                     .mending = Replacement{at, at + 1, "&amp;"},
                     .safety = Safety::Unsafe};
    }
  }
  return std::nullopt;
}

std::optional<Mistake> as_text_outside_root(std::string_view text, std::size_t offset) {
  const std::size_t last_tag = text.substr(0, offset).rfind('>');
  const std::size_t begin = last_tag == nowhere ? 0 : last_tag + 1;
  const std::size_t end = std::min(text.find('<', begin), text.size());

  const std::string_view stray = support::trimmed(text.substr(begin, end - begin));
  if (stray.empty() || offset > end) {
    return std::nullopt;
  }

  const auto at = static_cast<std::size_t>(stray.data() - text.data());
  return Mistake{.message = "text cannot stand outside the root element",
                 .begin = at,
                 .end = at + stray.substr(0, stray.find('\n')).size(),
                 .help = "remove it, or put it between `<!--` and `-->`",
                 .mending = Replacement{begin == 0 ? 0 : at, end},
                 .safety = Safety::Unsafe};
}

// The declaration changes places with what is before it.
std::optional<Mistake> as_late_declaration(std::string_view text, const Stop& stop) {
  const std::size_t close = text.find("?>", stop.offset);
  if (close == nowhere) {
    return std::nullopt;
  }

  const std::size_t end = close + 2;
  const std::string_view before = support::trimmed(text.substr(0, stop.offset));
  const std::string declaration(text.substr(stop.offset, end - stop.offset));
  const bool is_second = text.starts_with("<?xml") || !stop.open.empty();

  return Mistake{
      .message = "nothing may come before the XML declaration, not even a blank or a comment",
      .begin = stop.offset,
      .end = end,
      .help = is_second ? "remove it" : "move it to the very start of the file",
      .mending = is_second ? Replacement{stop.offset, end}
                           : Replacement{0, end,
                                         before.empty() ? declaration
                                                        : declaration + "\n" + std::string(before)},
      .safety = Safety::Safe};
}

Mistake as_wrong_end_tag(std::string_view text, const Stop& stop) {
  const std::string_view open = stop.open.back();
  const auto open_at = static_cast<std::size_t>(open.data() - text.data());
  if (std::optional<Mistake> token = as_token(text, open_at - 1)) {
    return std::move(*token);
  }

  const std::string_view closed = name_at(text, stop.offset);
  Mistake mistake{fmt::format("`</{}>` does not close `<{}>`", closed, open), stop.offset,
                  stop.offset + closed.size(),
                  fmt::format("close `<{}>` first, or write it as one tag that ends in `/>`", open),
                  open_at - 1};

  const bool is_slip = std::ranges::count(stop.open, closed) == 0 &&
                       support::near_match(closed, {std::string(open)});
  if (is_slip) {
    const bool is_start_wrong = is_element_name(closed) && !is_element_name(open);
    mistake.mending = is_start_wrong
                          ? Replacement{open_at, open_at + open.size(), std::string(closed)}
                          : Replacement{mistake.begin, mistake.end, std::string(open)};
    mistake.help = fmt::format("write `{}` in both tags", mistake.mending->text);
    mistake.safety = Safety::Unsafe;
  }
  return mistake;
}

std::optional<Mistake> as_common_mistake(std::string_view text, const Stop& stop) {
  if (stop.error == XML_ERROR_TAG_MISMATCH) {
    return as_wrong_end_tag(text, stop);
  }
  if (stop.error == XML_ERROR_UNDEFINED_ENTITY) {
    return as_unknown_entity(text, stop.offset);
  }
  if (stop.error == XML_ERROR_MISPLACED_XML_PI) {
    return as_late_declaration(text, stop);
  }

  std::optional<Mistake> mistake;
  if (stop.error == XML_ERROR_INVALID_TOKEN) {
    mistake = as_dashes_in_comment(text, stop.offset);
  }
  if (!mistake && stop.open.empty()) {
    mistake = as_text_outside_root(text, stop.offset);
  }
  if (!mistake && stop.error == XML_ERROR_INVALID_TOKEN) {
    mistake = as_bare_ampersand(text, stop.offset);
  }
  if (!mistake && stop.error == XML_ERROR_INVALID_TOKEN) {
    mistake = as_bare_bracket(text, stop.offset);
  }
  return mistake;
}

}  // namespace

Mistake explain(std::string_view text, const Stop& stop) {
  if (std::optional<Mistake> mistake = as_common_mistake(text, stop)) {
    return std::move(*mistake);
  }

  Mistake mistake{XML_ErrorString(stop.error), stop.offset, stop.offset};
  if (stop.error == XML_ERROR_NO_ELEMENTS && !stop.open.empty()) {
    mistake.message = "the file ends too soon";
    mistake.help = fmt::format("add `</{}>`", stop.open.back());
    mistake.open_tag = stop.open.back().data() - text.data() - 1;
  } else if (stop.error == XML_ERROR_INVALID_TOKEN) {
    mistake.help = "put each attribute's value in quotes, and write `<` as `&lt;` in text";
  }
  return mistake;
}

}  // namespace pwc::frontend::oozie::xml
