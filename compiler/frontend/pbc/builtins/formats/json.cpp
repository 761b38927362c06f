// These functions of JSON read it. Those that write it are with the strings.

#include <algorithm>
#include <bit>
#include <istream>
#include <sstream>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "compiler/frontend/pbc/builtins/formats/document_reader.h"
#include "compiler/frontend/pbc/builtins/formats/methods.h"
#include "compiler/frontend/pbc/builtins/text/unicode.h"

namespace pwc::frontend::pbc::formats {
namespace {
namespace json_parser {

using Json = nlohmann::json;
using Kind = Node::Kind;

// The library tells of no positions, so they are taken from the stream that it reads.
class Parser final : public nlohmann::json_sax<Json> {
 public:
  // A `max_nesting` of 0 is no limit.
  Parser(const std::string& source, std::int64_t max_nesting)
      : source_(source), stream_(source), max_nesting_(max_nesting) {}

  Document parse() {
    if (Json::sax_parse(stream_, this, Json::input_format_t::json, /*strict=*/true,
                        /*ignore_comments=*/true)) {
      document_.roots = {0};
    }
    return std::move(document_);
  }

  bool null() override { return document_.add(placed({Kind::Null})); }

  bool boolean(bool truth) override {
    return document_.add(placed({Kind::Boolean, "", truth ? 1 : 0}));
  }

  bool number_integer(std::int64_t integer) override {
    return document_.add(placed({Kind::Integer, std::to_string(integer), integer}));
  }

  bool number_unsigned(std::uint64_t integer) override {
    return integer > INT64_MAX ? refuse_size() : number_integer(static_cast<std::int64_t>(integer));
  }

  bool number_float(double real, const std::string& numeral) override {
    if (numeral.find_first_of(".eE") == std::string::npos) {
      return refuse_size();
    }
    return document_.add(placed({Kind::Float, numeral, std::bit_cast<std::int64_t>(real)}));
  }

  bool string(std::string& contents) override {
    return document_.add(placed({Kind::String, contents}));
  }

  bool key(std::string& name) override { return string(name); }

  bool binary(Json::binary_t& /*bytes*/) override { return false; }

  bool start_object(std::size_t /*size*/) override { return open(Kind::Mapping); }

  bool start_array(std::size_t /*size*/) override { return open(Kind::Sequence); }

  bool end_object() override { return end_array(); }

  bool end_array() override {
    document_.close();
    done_ = position();
    return true;
  }

  bool parse_error(std::size_t count_read, const std::string& /*token*/,
                   const nlohmann::detail::exception& error) override {
    constexpr std::size_t characters_shown = 40;

    const std::size_t offset =
        character_at(source_, std::max<std::size_t>(count_read, 1) - 1).begin;
    const std::string_view rest = std::string_view(source_).substr(offset);
    const std::string_view shown = rest.substr(0, unicode::position_of(rest, characters_shown));

    document_.mistake = {offset, "this is not valid JSON: " + problem_of(error.what()),
                         help_at(offset), "JSON::ParserError",
                         fmt::format("unexpected token at '{}'", shown)};
    return false;
  }

 private:
  // The library's message also has a position, and may quote a secret.
  static std::string problem_of(std::string_view message) {
    const std::size_t dash = message.find(" - ");
    message.remove_prefix(dash != std::string_view::npos ? dash + 3 : message.find("] ") + 2);
    return std::string(message.substr(0, message.find("; last read")));
  }

  std::string help_at(std::size_t offset) const {
    const std::size_t last = offset > 0 ? source_.find_last_not_of(" \t\r\n", offset - 1) : 0;

    if ((source_[offset] == '}' || source_[offset] == ']') && last < offset &&
        source_[last] == ',') {
      return "take out the comma before it";
    }
    return source_[offset] == '\'' ? "JSON has only double quotes" : "";
  }

  std::size_t position() const {
    return static_cast<std::size_t>(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
  }

  // The end of a number shows only in the character after it.
  Node placed(Node node) {
    const bool is_number = node.kind == Kind::Integer || node.kind == Kind::Float;
    const std::size_t begin = std::min(source_.find_first_not_of(" \t\r\n,:", done_), position());

    done_ = is_number ? std::min(begin + node.text.size(), position()) : position();
    node.extent = {begin, done_};
    return node;
  }

  bool open(Kind kind) {
    const bool is_opened = document_.open(placed({kind}));

    if (max_nesting_ != 0 && std::ssize(document_.unfinished) > max_nesting_) {
      const std::string message =
          fmt::format("nesting of {} is too deep", document_.unfinished.size());
      document_.mistake = {done_ - 1, message, "pass a higher `max_nesting:`", "JSON::NestingError",
                           message};
      return false;
    }
    return is_opened;
  }

  bool refuse_size() {
    return document_.add(placed({Kind::Refused, "this number does not fit in 64 bits"}));
  }

  const std::string& source_;
  std::istringstream stream_;
  std::int64_t max_nesting_;

  Document document_;
  std::size_t done_ = 0;
};

Syntax json_syntax(std::int64_t max_nesting) {
  std::string special = "\"\\*";
  for (char control = 0; control < ' '; ++control) {
    special += control;
  }

  return {fmt::format("JSON {}", max_nesting), special, [max_nesting](const DataText& text) {
            return Parser(text.bytes(), max_nesting).parse();
          }};
}

Value parsed(Machine& machine, const String& text, const Value& given_options,
             std::int64_t max_nesting = 100) {
  ReadOptions options;
  const Hash& given = given_options.is_nil() ? machine.hash() : expect_hash(machine, given_options);

  for (const auto& [key, value] : std::vector(given.entries())) {
    const std::string name = expect_word(machine, key);
    if (name == "symbolize_names") {
      options.symbolizes_names = value.is_truthy();
    } else if (name == "freeze") {
      options.freezes = value.is_truthy();
    } else if (name == "object_class" &&
               value.as<Class>() == &machine.builtin_class("OpenStruct")) {
      options.makes_open_structs = true;
    } else if (name == "max_nesting") {
      max_nesting = value.is_truthy() ? machine.witness().pin(expect_number(machine, value)) : 0;
    } else if (value.is_truthy()) {
      machine.refuse("the JSON option `" + name + "` is not supported");
    }
  }

  const DocumentReader reader(machine, text, json_syntax(max_nesting));
  reader.raise_any_mistake();
  return reader.value(0, options);
}

Value parse(Call& call) {
  const String* string = call[0].as<String>();
  return parsed(call.machine, string != nullptr ? *string : call.machine.string(call.text(0)),
                call[1]);
}

Value load_file(Call& call) {
  return parsed(call.machine, files::read_text(call.machine, call[0]), call[1]);
}

Value load(Call& call) {
  if (call.size() > 1) {
    call.machine.refuse("pwc's `JSON.load` takes no options",
                        "use `JSON.parse` or `JSON.load_file`");
  }
  if (call[0].is_nil()) {
    return {};
  }

  const String& text = files::expect_readable(call.machine, call[0]);
  return text.text == "" ? Value() : parsed(call.machine, text, {}, 0);
}

// This is `JSON(x)`, and also `JSON[x]`.
Value convert(Call& call) {
  return call.machine.send(call.machine.builtin_class("JSON"),
                           call[0].is<String>() ? "parse" : "generate", call.arguments);
}

}  // namespace json_parser
}  // namespace

void add_json(Library& library) {
  MethodTable& functions = library.define_module("JSON").class_methods;

  functions.add({
      {"parse", json_parser::parse, {1, 2}},
      {"load_file", json_parser::load_file, {1, 2}},
      {"load", json_parser::load, {1, 3}},
      {"[]", json_parser::convert, {1, 2}},
  });

  functions.refuse(
      "create_fast_state create_id create_id= create_pretty_state deep_const_get "
      "dump_default_options dump_default_options= fast_unparse generator generator= iconv "
      "load_default_options load_default_options= load_file! parse! parser parser= pretty_unparse "
      "recurse_proc restore state state= unparse",
      "use `JSON.parse`, `JSON.load_file`, `JSON.generate` or `JSON.pretty_generate`");

  library.define_module("Kernel").methods.add({{"JSON", json_parser::convert, {1, 2}}});
}

}  // namespace pwc::frontend::pbc::formats
