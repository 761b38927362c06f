#include <algorithm>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "compiler/frontend/pbc/builtins/text/methods.h"
#include "compiler/frontend/pbc/builtins/text/strings.h"
#include "compiler/frontend/pbc/builtins/text/symbolic_text.h"
#include "compiler/frontend/pbc/builtins/text/unicode.h"

namespace pwc::frontend::pbc::strings {
namespace {
namespace json_parser {

using Json = nlohmann::ordered_json;

// This noncharacter stands for a hole within a string while the document is parsed.
constexpr std::string_view hole_mark = "\uFDD0";

struct Document {
  std::string source;

  // The holes are in the order of their marks.
  std::vector<ir::Text> holes;
};

// The tracker follows a document far enough to know where a hole is just part of a string.
class StringTracker {
 public:
  void pass(std::string_view source) {
    for (const char byte : source) {
      if (escape_left_ > 0) {
        escape_left_ = byte == 'u' ? 4 : escape_left_ - 1;
      } else if (byte == '"') {
        is_open_ = !is_open_;
      } else if (byte == '\\') {
        escape_left_ = 1;
      } else if (byte == '/' && !is_open_) {
        has_comment_ = true;
      }
    }
  }

  bool is_in_string() const { return is_open_ && escape_left_ == 0 && !has_comment_; }

 private:
  bool is_open_ = false;
  bool has_comment_ = false;
  int escape_left_ = 0;
};

// The holes that cannot change the structure are marked, and the others are pinned.
Document document_of(Machine& machine, const ir::Text& text) {
  std::string special = "\"\\\xEF";
  for (char control = 0; control < ' '; ++control) {
    special += control;
  }

  const bool may_mark = text.literals().find(hole_mark) == std::string::npos &&
                        text.literals().find("\\uFD") == std::string::npos &&
                        text.literals().find("\\ufd") == std::string::npos;

  Document document;
  StringTracker tracker;
  const auto add = [&](std::string_view source) {
    tracker.pass(source);
    grow(machine, document.source, source);
  };

  for (std::size_t index = 0; index < text.holes().size(); ++index) {
    add(text.literal_before(index));

    const ir::Text hole = hole_text(text, index);
    if (may_mark && tracker.is_in_string() && !may_contain(machine, hole, special)) {
      document.holes.push_back(hole);
      add(hole_mark);
    } else {
      add(machine.witness().pin(hole));
    }
  }

  add(text.literal_before(text.holes().size()));
  return document;
}

struct Options {
  bool symbolizes_names = false;
  bool freezes = false;

  // 0 is no limit.
  std::int64_t max_nesting = 100;
};

Options options_of(Machine& machine, const Value& given) {
  Options options;
  if (given.is_nil()) {
    return options;
  }

  for (const auto& [key, value] : std::vector(expect_hash(machine, given).entries())) {
    const std::string name = expect_word(machine, key);
    if (name == "symbolize_names") {
      options.symbolizes_names = value.is_truthy();
    } else if (name == "freeze") {
      options.freezes = value.is_truthy();
    } else if (name == "max_nesting") {
      options.max_nesting =
          value.is_truthy() ? machine.witness().pin(expect_number(machine, value)) : 0;
    } else if (value.is_truthy()) {
      machine.refuse("the JSON option `" + name + "` is not supported");
    }
  }
  return options;
}

// Ruby's values are made as the parser goes, so that nothing recurses.
class Builder final : public nlohmann::json_sax<Json> {
 public:
  Builder(Machine& machine, const Document& document, Options options)
      : machine_(machine), document_(document), options_(options) {}

  Value result() const { return result_; }

  bool null() override { return add({}); }

  bool boolean(bool truth) override { return add(truth); }

  bool number_integer(std::int64_t integer) override { return add(integer); }

  bool number_unsigned(std::uint64_t integer) override {
    if (integer > INT64_MAX) {
      refuse_size();
    }
    return add(integer);
  }

  bool number_float(double real, const std::string& numeral) override {
    if (numeral.find_first_of(".eE") == std::string::npos) {
      refuse_size();
    }
    return add(Float::of(real));
  }

  bool string(std::string& contents) override {
    String& made = machine_.string(with_holes(contents));
    made.is_frozen = options_.freezes;
    return add(made);
  }

  bool key(std::string& name) override {
    const ir::Text text = with_holes(name);
    key_ = options_.symbolizes_names ? Value(machine_.symbol(text)) : machine_.string(text);
    return true;
  }

  bool binary(Json::binary_t& /*bytes*/) override { return false; }

  bool start_object(std::size_t /*size*/) override { return open(machine_.hash()); }

  bool start_array(std::size_t /*size*/) override { return open(machine_.array()); }

  bool end_object() override { return close(); }

  bool end_array() override { return close(); }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::detail::exception& /*error*/) override {
    const std::string_view source = document_.source;
    const std::size_t end = std::min(position, source.size());
    const std::string_view rest = source.substr(end == 0 ? 0 : unicode::previous(source, end));

    machine_.raise("JSON::ParserError",
                   "unexpected token at '" +
                       std::string(rest.substr(0, unicode::position_of(rest, 40))) + "'");
  }

 private:
  bool add(const Value& value) {
    machine_.spend(1);

    if (open_.empty()) {
      result_ = value;
    } else if (Array* array = Value(*open_.back()).as<Array>()) {
      machine_.reserve_elements(array->items(machine_).size() + 1, 1);
      array->push_back(value);
    } else {
      Value(*open_.back()).as<Hash>()->store(machine_, key_, value);
    }
    return true;
  }

  bool open(Object& container) {
    add(container);
    open_.push_back(&container);

    if (options_.max_nesting != 0 && std::ssize(open_) > options_.max_nesting) {
      machine_.raise("JSON::NestingError",
                     "nesting of " + std::to_string(open_.size()) + " is too deep");
    }
    return true;
  }

  bool close() {
    open_.back()->is_frozen = options_.freezes;
    open_.pop_back();
    return true;
  }

  ir::Text with_holes(std::string_view contents) {
    ir::Text text;
    while (next_hole_ < document_.holes.size()) {
      const std::size_t mark = contents.find(hole_mark);
      if (mark == std::string::npos) {
        break;
      }

      text.append_literal(contents.substr(0, mark)).append(document_.holes[next_hole_++]);
      contents.remove_prefix(mark + hole_mark.size());
    }
    return text.append_literal(contents);
  }

  [[noreturn]] void refuse_size() const {
    machine_.refuse("a number in this JSON does not fit in 64 bits", "write it as a string");
  }

  Machine& machine_;
  const Document& document_;
  Options options_;

  std::vector<Object*> open_;
  Value key_;
  Value result_;
  std::size_t next_hole_ = 0;
};

Value parse(Call& call) {
  const Document document = document_of(call.machine, call.text(0));
  call.machine.spend(std::ssize(document.source) / 8);

  Builder builder(call.machine, document, options_of(call.machine, call[1]));
  Json::sax_parse(document.source, &builder, Json::input_format_t::json, /*strict=*/true,
                  /*ignore_comments=*/true);
  return builder.result();
}

Value load(Call& call) {
  return call[0].is_nil() || call.text(0) == "" ? Value() : parse(call);
}

// This is `JSON(x)`, and also `JSON[x]`.
Value convert(Call& call) {
  return call.machine.send(call.machine.builtin_class("JSON"),
                           call[0].is<String>() ? "parse" : "generate", call.arguments);
}

void add_tables(Library& library) {
  MethodTable& functions = library.define_module("JSON").class_methods;

  functions.add({
      {"parse", parse, {1, 2}},
      {"load", load, 1},
      {"[]", convert, {1, 2}},
  });

  functions.refuse("load_file load_file!",
                   "a plan depends on the project's sources alone; put the JSON in a heredoc, in a "
                   "file for `load_macro`");
  functions.refuse(
      "create_fast_state create_id create_id= create_pretty_state deep_const_get "
      "dump_default_options dump_default_options= fast_unparse generator generator= iconv "
      "load_default_options load_default_options= parse! parser parser= pretty_unparse "
      "recurse_proc restore state state= unparse",
      "use `JSON.parse`, `JSON.generate` or `JSON.pretty_generate`");

  library.define_module("Kernel").methods.add({{"JSON", convert, {1, 2}}});
}

}  // namespace json_parser
}  // namespace

void add_json_parser(Library& library) {
  json_parser::add_tables(library);
}

}  // namespace pwc::frontend::pbc::strings
