#include "compiler/frontend/pbc/builtins/formats/yaml_parser.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <string>
#include <string_view>

#include <absl/cleanup/cleanup.h>
#include <fmt/core.h>
#include <yaml.h>

#include "compiler/frontend/pbc/builtins/formats/yaml_scalars.h"
#include "compiler/frontend/pbc/rules/rules.h"
#include "runtime/support/text.h"
#include "runtime/support/utf8.h"

namespace pwc::frontend::pbc::formats {
namespace {
namespace events {

using Kind = Node::Kind;

std::string_view view_of(const yaml_char_t* text) {
  return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

// Psych takes `!str` as it does `!!str`.
std::string_view tag_name(std::string_view tag) {
  constexpr std::string_view standard = "tag:yaml.org,2002:";

  if (tag.starts_with(standard)) {
    return tag.substr(standard.size());
  }
  return tag.starts_with('!') ? tag.substr(1) : "";
}

// Psych makes an object of some other class for these tags, and ignores those that it does not
// know.
bool names_other_class(std::string_view name) {
  return name == "binary" || name == "set" || name == "omap" || name.starts_with("ruby/") ||
         name.starts_with("str:") || name.starts_with("seq:") || name.starts_with("map:");
}

Node refused_tag(std::string_view name) {
  return {Kind::Refused, fmt::format("pwc does not have YAML's tag `!{}`", name)};
}

Node as_float(const Node& node) {
  if (node.kind == Kind::Integer) {
    return {Kind::Float, node.text, std::bit_cast<std::int64_t>(static_cast<double>(node.number))};
  }
  return node.kind == Kind::Float
             ? node
             : Node{Kind::Refused, "pwc takes the tag `!!float` only on a plain number"};
}

// Such a space counts only where a plain one would indent, or follow a `-` or a `:`.
bool has_odd_space(std::string_view text) {
  return std::ranges::any_of(std::array{"\u00A0", "\u3000"}, [&](const std::string& space) {
    return text.starts_with(space) || text.starts_with("-" + space) ||
           text.find(":" + space) != std::string_view::npos;
  });
}

std::string help_with(std::string_view problem, std::string_view text, std::size_t offset) {
  std::string_view rest = text.substr(text.substr(0, offset).rfind('\n') + 1);
  const std::string_view line = support::trimmed(support::take_until(rest, "\n"));

  if (text.substr(offset).starts_with('\t') ||
      problem.find("tab character") != std::string_view::npos) {
    return "indent with spaces, since YAML allows no tabs there";
  }
  if (has_odd_space(line)) {
    return "this line has a no-break or full-width space, where YAML needs a plain one";
  }
  if (problem.starts_with("found character that cannot start")) {
    return "put a text that starts with this character in quotes";
  }
  if (problem.starts_with("mapping values are not allowed")) {
    return "put a text that has `: ` in quotes, or indent this key as far as its neighbours";
  }
  if (problem.starts_with("found unknown escape")) {
    return "write `\\\\` for a backslash, or use single quotes";
  }
  if (problem.starts_with("found unexpected end of stream")) {
    return "close the quotes";
  }
  if (problem == "did not find expected key" || problem == "did not find expected '-' indicator") {
    return "indent this line as far as its neighbours, and put quotes around all of a text or none";
  }
  return "";
}

class Parser {
 public:
  explicit Parser(const DataText& text)
      : text_(text), character_starts_(support::character_starts(text.bytes())) {
    yaml_parser_initialize(&parser_);
    yaml_parser_set_encoding(&parser_, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(
        &parser_, reinterpret_cast<const yaml_char_t*>(text.bytes().data()), text.bytes().size());
  }

  ~Parser() { yaml_parser_delete(&parser_); }

  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;

  Document parse() {
    for (bool is_done = false; !is_done && !document_.mistake;) {
      yaml_event_t event;
      if (yaml_parser_parse(&parser_, &event) == 0) {
        document_.mistake = mistake();
        break;
      }

      const absl::Cleanup release = [&] { yaml_event_delete(&event); };
      is_done = event.type == YAML_STREAM_END_EVENT;
      take(event);
    }
    return std::move(document_);
  }

 private:
  void take(const yaml_event_t& event) {
    switch (event.type) {
      case YAML_DOCUMENT_START_EVENT:
        root_ = document_.nodes.size();
        anchors_.clear();
        break;
      case YAML_DOCUMENT_END_EVENT:
        document_.roots.push_back(root_);
        break;
      case YAML_SCALAR_EVENT:
        document_.add(placed(scalar(event), event, event.data.scalar.anchor));
        look_for_slip(event);
        break;
      case YAML_ALIAS_EVENT:
        document_.add(placed(alias(view_of(event.data.alias.anchor)), event, nullptr));
        break;
      case YAML_SEQUENCE_START_EVENT:
        document_.open(placed(collection(Kind::Sequence, event.data.sequence_start.tag), event,
                              event.data.sequence_start.anchor));
        break;
      case YAML_MAPPING_START_EVENT:
        document_.open(placed(collection(Kind::Mapping, event.data.mapping_start.tag), event,
                              event.data.mapping_start.anchor));
        break;
      case YAML_SEQUENCE_END_EVENT:
      case YAML_MAPPING_END_EVENT:
        document_.close();
        break;
      default:
        break;
    }
  }

  Node scalar(const yaml_event_t& event) const {
    const auto& given = event.data.scalar;
    const std::string_view tag = tag_name(view_of(given.tag));
    std::string text(reinterpret_cast<const char*>(given.value), given.length);

    if (tag == "str" || tag == "ruby/string") {
      return {Kind::String, std::move(text)};
    }
    if (tag == "ruby/symbol" || tag == "ruby/sym") {
      return {Kind::Symbol, std::move(text)};
    }
    if (names_other_class(tag)) {
      return refused_tag(tag);
    }

    // Psych merges even under a key that is in quotes.
    if (text == "<<") {
      return {Kind::MergeKey, std::move(text)};
    }
    if (given.quoted_implicit != 0) {
      return {Kind::String, std::move(text)};
    }

    Node node = text_.has_mark(text) ? Node{Kind::Untyped, text} : typed_scalar(text);
    return tag == "float" ? as_float(node) : node;
  }

  // The event is that of the last node.
  void look_for_slip(const yaml_event_t& event) {
    const Node& node = document_.nodes.back();
    if (event.data.scalar.plain_implicit == 0) {
      return;
    }

    if (has_odd_space(node.text)) {
      document_.add_slip(document_.nodes.size() - 1,
                         {&diagnostics::rules::misleading_yaml,
                          "this has a no-break or full-width space, which YAML takes for a letter",
                          "type a plain space in its place, or put the text in quotes"});
    } else if (node.kind == Kind::Integer && node.text.find(':') != std::string::npos) {
      document_.add_slip(document_.nodes.size() - 1,
                         {&diagnostics::rules::misleading_yaml,
                          fmt::format("YAML reads `{}` as the number {}", node.text, node.number),
                          "put it in quotes to get a String"});
    }
  }

  Node alias(std::string_view name) const {
    const auto anchor = anchors_.find(name);
    return {Kind::Alias, std::string(name), anchor != anchors_.end() ? anchor->second : -1};
  }

  static Node collection(Kind kind, const yaml_char_t* tag) {
    const std::string_view name = tag_name(view_of(tag));
    return {kind, names_other_class(name) ? refused_tag(name).text : ""};
  }

  Node placed(Node node, const yaml_event_t& event, const yaml_char_t* anchor) {
    node.extent = {offset_of(event.start_mark), offset_of(event.end_mark)};

    if (anchor != nullptr) {
      node.has_anchor = true;
      anchors_[std::string(view_of(anchor))] = std::ssize(document_.nodes);
    }
    return node;
  }

  // A mark counts characters.
  std::size_t offset_of(const yaml_mark_t& mark) const {
    return character_starts_[std::min(mark.index, character_starts_.size() - 1)];
  }

  Mistake mistake() const {
    const std::string problem = parser_.problem != nullptr ? parser_.problem : "out of memory";
    const std::string context = parser_.context != nullptr ? parser_.context : "";

    Mistake found{.offset = parser_.error == YAML_READER_ERROR ? parser_.problem_offset
                                                               : offset_of(parser_.problem_mark),
                  .message = "this is not valid YAML: " + problem,
                  .exception = "Psych::SyntaxError"};
    found.help = help_with(problem, text_.bytes(), found.offset);
    found.exception_message =
        fmt::format("{}{}{} at line {} column {}", problem, context.empty() ? "" : " ", context,
                    parser_.context_mark.line + 1, parser_.context_mark.column + 1);

    if (!context.empty() && parser_.context_mark.index != parser_.problem_mark.index) {
      found.context_offset = offset_of(parser_.context_mark);
      found.context = context + " that starts here";
    }
    return found;
  }

  const DataText& text_;
  std::vector<std::uint32_t> character_starts_;
  yaml_parser_t parser_{};

  Document document_;
  std::size_t root_ = 0;
  std::map<std::string, std::int64_t, std::less<>> anchors_;
};

}  // namespace events
}  // namespace

Document parse_yaml(const DataText& text) {
  return events::Parser(text).parse();
}

}  // namespace pwc::frontend::pbc::formats
