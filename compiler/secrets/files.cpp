#include "compiler/secrets/files.h"

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include "compiler/secrets/actions.h"
#include "compiler/secrets/addresses.h"
#include "compiler/secrets/commands.h"
#include "compiler/secrets/setting_lines.h"
#include "runtime/support/text.h"
#include "runtime/support/utf8.h"

namespace pwc::secrets {
namespace {

constexpr auto formats_by_extension = std::to_array<std::pair<std::string_view, Format>>({
    {".jceks", Format::Keys},       {".jks", Format::Keys},
    {".key", Format::Keys},         {".keytab", Format::Keys},
    {".netrc", Format::Keys},       {".p12", Format::Keys},
    {".pem", Format::Keys},         {".pfx", Format::Keys},
    {".pgpass", Format::Keys},      {".properties", Format::Properties},
    {".xml", Format::Xml},          {".json", Format::Json},
    {".cfg", Format::Settings},     {".cnf", Format::Toml},
    {".conf", Format::Toml},        {".env", Format::Env},
    {".ini", Format::Settings},     {".param", Format::Settings},
    {".params", Format::Settings},  {".toml", Format::Toml},
    {".yaml", Format::Yaml},        {".yml", Format::Yaml},
    {".options", Format::Options},  {".opts", Format::Options},
    {".bash", Format::ShellScript}, {".sh", Format::ShellScript},
    {".hql", Format::OtherText},    {".sql", Format::OtherText},
    {".pig", Format::OtherText},    {".py", Format::OtherText},
});

std::optional<Format> format_by_extension(std::string_view name) {
  const std::string_view extension = name.substr(std::min(name.rfind('.'), name.size()));
  const auto* known = std::ranges::find(formats_by_extension, extension,
                                        &std::pair<std::string_view, Format>::first);
  return known == formats_by_extension.end() ? std::nullopt : std::optional(known->second);
}

Format format_by_content(std::string_view bytes) {
  if (bytes.find('\0') != std::string_view::npos) {
    return Format::Binary;
  }
  if (bytes.find("\n--password\n") != std::string_view::npos ||
      bytes.find("\n--password\r\n") != std::string_view::npos) {
    return Format::Options;
  }

  const std::string_view text = without_blanks(bytes);
  if (text.starts_with("<?xml")) {
    return Format::Xml;
  }
  if (text.starts_with('{') && without_blanks(text.substr(1)).starts_with('"')) {
    return Format::Json;
  }
  return has_only_setting_lines(text) ? Format::UnknownSettings : Format::OtherText;
}

Finds find_in_options(const Names& names, std::string_view text) {
  std::vector<std::string_view> words{"program"};

  while (!text.empty()) {
    if (const std::string_view line = take_line(text); !line.empty() && !line.starts_with('#')) {
      words.push_back(without_quotes(line));
    }
  }
  return find_in_command(names, words);
}

// A leaf is an attribute, or the text of an element. The leaf that starts an action or a property
// has no text.
struct Leaf {
  std::string_view element;
  std::string_view text;
};

void add_attributes(std::string_view attributes, std::vector<Leaf>& leaves) {
  while (attributes.find('=') != std::string_view::npos) {
    const std::string_view name = without_blanks(support::take_until(attributes, "="));
    attributes = without_blanks(attributes);

    if (attributes.starts_with('"') || attributes.starts_with('\'')) {
      const std::string_view quote = attributes.substr(0, 1);
      attributes.remove_prefix(1);

      if (const std::string_view value = support::take_until(attributes, quote); !value.empty()) {
        leaves.push_back({name, value});
      }
    }
  }
}

// A tag may name its own text or `value`, as `<entry key="db.password">` does.
void name_by_attribute(const Names& names, std::string_view element, std::span<Leaf> of_tag) {
  const auto label = std::ranges::find_if(
      of_tag, [](const Leaf& leaf) { return leaf.element == "name" || leaf.element == "key"; });

  for (Leaf& leaf : of_tag) {
    const bool is_value = leaf.element == element || leaf.element == "value";
    if (is_value && label != of_tag.end() && &leaf != &*label &&
        names.is_secret(label->text, leaf.text)) {
      leaf.element = label->text;
    }
  }
}

// Comments are read too, since a setting that is commented out gives its password away no less.
std::vector<Leaf> leaves_of(const Names& names, std::string_view xml) {
  std::vector<Leaf> leaves;

  for (support::take_until(xml, "<"); !xml.empty(); support::take_until(xml, "<")) {
    if (xml.starts_with('!') || xml.starts_with('/')) {
      continue;
    }

    const std::string_view tag = support::take_until(xml, ">");
    const std::string_view element = tag.substr(0, tag.find_first_of(blank_bytes));
    if (element == "property" || tag.find("-action:") != std::string_view::npos) {
      leaves.push_back({element, ""});
    }
    const std::size_t first = leaves.size();
    add_attributes(tag.substr(element.size()), leaves);

    std::string_view text = without_blanks(xml.substr(0, xml.find('<')));
    if (text.empty() && without_blanks(xml).starts_with("<![CDATA[")) {
      support::take_until(xml, "<![CDATA[");
      text = without_blanks(support::take_until(xml, "]]>"));
    }
    if (!text.empty()) {
      leaves.push_back({element, text});
    }
    name_by_attribute(names, element, std::span(leaves).subspan(first));
  }
  return leaves;
}

// A property's name may come after its value.
std::string_view name_for(const std::vector<Leaf>& leaves, std::size_t value) {
  constexpr std::size_t most_siblings = 4;

  std::size_t first = value;
  while (first > 0 && value - first < most_siblings && leaves[first].element != "property") {
    --first;
  }

  const std::size_t end = std::min(leaves.size(), value + most_siblings);
  for (std::size_t index = first; index < end; ++index) {
    if (leaves[index].element == "name") {
      return leaves[index].text;
    }
    if (index > value && leaves[index].element == "property") {
      break;
    }
  }
  return "";
}

// Each find is marked if it is in a comment, or in a CDATA section, where nothing is escaped.
void mark_xml_sections(std::string_view xml, Finds& finds) {
  for (Found& found : finds) {
    found.escaping = Escaping::Xml;
  }

  auto next = finds.begin();
  for (support::take_until(xml, "<!"); !xml.empty(); support::take_until(xml, "<!")) {
    const bool is_comment = xml.starts_with("--");
    if (!is_comment && !xml.starts_with("[CDATA[")) {
      continue;
    }

    const std::string_view section = support::take_until(xml, is_comment ? "-->" : "]]>");
    for (; next != finds.end() && next->value.begin() < section.end(); ++next) {
      if (lies_in(*next, section)) {
        next->is_in_comment = is_comment;
        next->escaping = Escaping::None;
      }
    }
  }
}

Finds find_in_xml(const Names& names, std::string_view xml) {
  // The search takes `&amp;` for so many `&`, which divide a URL's parameters just as one does.
  const std::string plain = absl::StrReplaceAll(std::string(xml), {{"&amp;", "&&&&&"}});
  const std::vector<Leaf> leaves = leaves_of(names, plain);

  Finds finds;
  std::vector<ActionElement> elements;
  std::string_view type;

  for (std::size_t index = 0; index < leaves.size(); ++index) {
    const auto [element, text] = leaves[index];

    if (text.empty() && element != "property") {
      append(finds, find_in_action(names, type, std::exchange(elements, {})));
      type = element;
    } else if (!text.empty()) {
      elements.push_back({element == "value" ? name_for(leaves, index) : element, text});
    }
  }
  append(finds, find_in_action(names, type, elements));

  for (Found& found : finds) {
    found.value = xml.substr(found.value.data() - plain.data(), found.value.size());
  }
  mark_xml_sections(xml, finds);
  return finds;
}

std::string_view take_json_string(std::string_view& text) {
  std::size_t end = 0;
  while (end < text.size() && text[end] != '"') {
    end += text[end] == '\\' ? 2 : 1;
  }

  const std::string_view taken = text.substr(0, end);
  text.remove_prefix(std::min(end + 1, text.size()));
  return taken;
}

Finds find_in_json_string(const Names& names, std::string_view name, std::string_view string) {
  if (names.is_secret(name, string)) {
    return is_type_name(string) ? Finds() : Finds{{std::string(name), string}};
  }

  const Finds finds = find_in_connection_string(names, string);
  return finds.empty() ? find_in_urls(names, string) : finds;
}

}  // namespace

Format format_of(const Names& names, const std::filesystem::path& file, std::string_view bytes) {
  const std::string name = absl::AsciiStrToLower(file.filename().native());

  if (bytes.find("PRIVATE KEY-----") != std::string_view::npos) {
    return Format::Keys;
  }
  if (const std::optional<Format> known = format_by_extension(name)) {
    return *known;
  }
  if (bytes.starts_with("#!")) {
    const std::string_view interpreter = without_blanks(bytes.substr(0, bytes.find('\n')));
    return interpreter.ends_with("sh") ? Format::ShellScript : Format::OtherText;
  }

  // A file may be named for its secret, as `db.password` and `api_token.txt` are.
  const std::string_view first_line = without_blanks(bytes.substr(0, bytes.find('\n')));
  if (names.is_secret(file.filename().native(), first_line) ||
      names.is_secret(file.stem().native(), first_line)) {
    return Format::Keys;
  }

  // The format may show before the last extension, as in `db.properties.template` and `.env.prod`.
  // A key's `.pub` is no secret.
  const Format by_content = format_by_content(support::without_byte_order_mark(bytes));
  const Format inner = format_by_extension(name.substr(0, name.rfind('.'))).value_or(by_content);
  return by_content == Format::Binary || inner == Format::Keys ? by_content : inner;
}

Finds find_in_file(const Names& names, Format format, std::string_view bytes) {
  bytes = support::without_byte_order_mark(bytes);

  switch (format) {
    case Format::Properties:
    case Format::Settings:
    case Format::Yaml:
    case Format::Toml:
    case Format::Env:
    case Format::UnknownSettings:
      return find_in_setting_lines(names, format, bytes);
    case Format::Xml:
      return find_in_xml(names, bytes);
    case Format::Json:
      return find_in_json(names, bytes);
    case Format::Options:
      return find_in_options(names, bytes);
    case Format::ShellScript:
      return find_in_shell_script(names, bytes);
    case Format::OtherText:
      return find_in_other_script(names, bytes);
    case Format::Keys:
    case Format::Binary:
      break;
  }
  return {};
}

Finds find_in_json(const Names& names, std::string_view text) {
  Finds finds;
  std::string_view before;
  std::string_view listed_name;

  while (!text.empty()) {
    const std::string_view gap = without_blanks(support::take_until(text, "\""));
    const std::string_view string = take_json_string(text);

    // A list may have a setting as its `name` and its `value`.
    const std::string_view name = before == "value" ? std::exchange(listed_name, {}) : before;
    if (gap == ":" && (before == "name" || before == "key")) {
      listed_name = string;
    }

    const std::string_view bare = without_blanks(gap.substr(gap.empty() ? 0 : 1));
    const std::string_view number = bare.substr(0, bare.find_first_not_of("0123456789"));
    if (gap.starts_with(':') && number.size() > 3 && names.is_secret(name, number)) {
      finds.push_back({.name = std::string(name), .value = number, .is_unsure = true});
    }

    append(finds, find_in_json_string(names, gap == ":" ? name : "", string));
    before = string;
  }

  for (Found& found : finds) {
    found.escaping = Escaping::Backslashes;
  }
  return finds;
}

}  // namespace pwc::secrets
