#include "compiler/secrets/files.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include "compiler/secrets/actions.h"
#include "compiler/secrets/addresses.h"
#include "compiler/secrets/commands.h"

namespace pwc::secrets {
namespace {

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

constexpr auto formats_by_extension = std::to_array<std::pair<std::string_view, Format>>({
    {".jceks", Format::Keys},       {".jks", Format::Keys},
    {".key", Format::Keys},         {".keytab", Format::Keys},
    {".netrc", Format::Keys},       {".p12", Format::Keys},
    {".pem", Format::Keys},         {".pfx", Format::Keys},
    {".pgpass", Format::Keys},      {".properties", Format::Properties},
    {".xml", Format::Xml},          {".json", Format::Json},
    {".cfg", Format::Settings},     {".cnf", Format::Settings},
    {".conf", Format::Settings},    {".env", Format::Settings},
    {".ini", Format::Settings},     {".param", Format::Settings},
    {".params", Format::Settings},  {".toml", Format::Settings},
    {".yaml", Format::Settings},    {".yml", Format::Settings},
    {".options", Format::Options},  {".opts", Format::Options},
    {".bash", Format::ShellScript}, {".sh", Format::ShellScript},
    {".hql", Format::OtherText},    {".sql", Format::OtherText},
    {".pig", Format::OtherText},    {".py", Format::OtherText},
});

// Takes the text up to a mark, and the mark. What is left of a text without one is empty.
std::string_view take_until(std::string_view& text, std::string_view mark) {
  const std::string_view taken = text.substr(0, text.find(mark));
  text.remove_prefix(std::min(taken.size() + mark.size(), text.size()));
  return taken;
}

bool is_continued(std::string_view line) {
  line.remove_suffix(line.ends_with('\r') ? 1 : 0);
  return (line.size() - (line.find_last_not_of('\\') + 1)) % 2 == 1;
}

// Together with the lines that a final backslash joins to it.
std::string_view take_line(std::string_view& text) {
  std::string_view last = take_until(text, "\n");
  const auto begin = last.begin();

  while (is_continued(last) && !text.empty()) {
    last = take_until(text, "\n");
  }
  return without_blanks({begin, last.end()});
}

// A comment may follow the value.
std::string_view settings_value(std::string_view rest) {
  if (rest.starts_with('"') || rest.starts_with('\'')) {
    return rest.substr(1, rest.find(rest.front(), 1) - 1);
  }

  // In YAML these begin a value that goes on in other lines.
  return rest == "|" || rest == ">" || rest == "{" ? rest.substr(0, 0)
                                                   : without_blanks(take_until(rest, " #"));
}

// A setting that is commented out gives its password away no less.
Finds find_in_lines(const Names& names, Format format, std::string_view text) {
  Finds finds;

  while (!text.empty()) {
    std::string_view line = take_line(text);
    const bool is_comment = line.find_first_of("#!;") == 0;
    line.remove_prefix(std::min(line.find_first_not_of("#!;- \t"), line.size()));
    line.remove_prefix(line.starts_with("export ") ? 7 : 0);

    const std::string_view name = line.substr(0, line.find_first_of("=: \t"));
    std::string_view value = without_blanks(line.substr(name.size()));
    const bool has_sign = value.starts_with('=') || (value.starts_with(':') && !is_comment);
    value = without_blanks(value.substr(has_sign ? 1 : 0));

    if (has_sign || !is_comment) {
      const bool is_plain = format == Format::Properties;
      append(finds, find_in_setting(names, without_quotes(name),
                                    is_plain ? without_quotes(value) : settings_value(value)));
    }
  }
  return finds;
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

// An attribute, or the text of an element. The start of an action or a property has none.
struct Leaf {
  std::string_view element;
  std::string_view text;
};

void add_attributes(std::string_view attributes, std::vector<Leaf>& leaves) {
  while (attributes.find('=') != std::string_view::npos) {
    const std::string_view name = without_blanks(take_until(attributes, "="));
    attributes = without_blanks(attributes);

    if (attributes.starts_with('"') || attributes.starts_with('\'')) {
      const std::string_view quote = attributes.substr(0, 1);
      attributes.remove_prefix(1);

      if (const std::string_view value = take_until(attributes, quote); !value.empty()) {
        leaves.push_back({name, value});
      }
    }
  }
}

// Comments are read too, for the reason above.
std::vector<Leaf> leaves_of(std::string_view xml) {
  std::vector<Leaf> leaves;

  for (take_until(xml, "<"); !xml.empty(); take_until(xml, "<")) {
    if (xml.starts_with('!') || xml.starts_with('/')) {
      continue;
    }

    const std::string_view tag = take_until(xml, ">");
    const std::string_view element = tag.substr(0, tag.find_first_of(blank_bytes));
    if (element == "property" || tag.find("-action:") != std::string_view::npos) {
      leaves.push_back({element, ""});
    }
    add_attributes(tag.substr(element.size()), leaves);

    std::string_view text = without_blanks(xml.substr(0, xml.find('<')));
    if (text.empty() && without_blanks(xml).starts_with("<![CDATA[")) {
      take_until(xml, "<![CDATA[");
      text = without_blanks(take_until(xml, "]]>"));
    }
    if (!text.empty()) {
      leaves.push_back({element, text});
    }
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

Finds find_in_xml(const Names& names, std::string_view xml) {
  // The search takes `&amp;` for so many `&`, which divide a URL's parameters just as one does.
  const std::string plain = absl::StrReplaceAll(std::string(xml), {{"&amp;", "&&&&&"}});
  const std::vector<Leaf> leaves = leaves_of(plain);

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

}  // namespace

Format format_of(const Names& names, const std::filesystem::path& file, std::string_view bytes) {
  const std::string name = absl::AsciiStrToLower(file.filename().native());
  const std::string_view extension =
      std::string_view(name).substr(std::min(name.rfind('.'), name.size()));
  const auto* known = std::ranges::find(formats_by_extension, extension,
                                        &std::pair<std::string_view, Format>::first);

  if (bytes.find("PRIVATE KEY-----") != std::string_view::npos) {
    return Format::Keys;
  }
  if (known != formats_by_extension.end()) {
    return known->second;
  }
  if (bytes.starts_with("#!")) {
    const std::string_view interpreter = without_blanks(bytes.substr(0, bytes.find('\n')));
    return interpreter.ends_with("sh") ? Format::ShellScript : Format::OtherText;
  }

  // Such as `db.password` and `api_token.txt`.
  const std::string_view first_line = without_blanks(bytes.substr(0, bytes.find('\n')));
  if (names.is_secret(file.filename().native(), first_line) ||
      names.is_secret(file.stem().native(), first_line)) {
    return Format::Keys;
  }

  if (bytes.find('\0') != std::string_view::npos) {
    return Format::Binary;
  }
  const bool has_options = bytes.find("\n--password\n") != std::string_view::npos ||
                           bytes.find("\n--password\r\n") != std::string_view::npos;
  return has_options ? Format::Options : Format::OtherText;
}

Finds find_in_file(const Names& names, Format format, std::string_view bytes) {
  bytes.remove_prefix(bytes.starts_with(utf8_mark) ? utf8_mark.size() : 0);

  switch (format) {
    case Format::Properties:
    case Format::Settings:
      return find_in_lines(names, format, bytes);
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

  while (!text.empty()) {
    const bool is_value = without_blanks(take_until(text, "\"")) == ":";
    const std::string_view string = take_json_string(text);

    if (is_value && names.is_secret(before, string)) {
      finds.push_back({std::string(before), string});
    } else {
      append(finds, find_in_urls(names, string));
    }
    before = string;
  }
  return finds;
}

}  // namespace pwc::secrets
