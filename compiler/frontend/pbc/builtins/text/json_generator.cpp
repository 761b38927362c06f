#include <array>
#include <cmath>
#include <optional>

#include "compiler/frontend/pbc/builtins/text/methods.h"
#include "compiler/frontend/pbc/builtins/text/strings.h"
#include "compiler/frontend/pbc/builtins/text/symbolic_text.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/ruby/unset.h"
#include "compiler/frontend/pbc/spans/arrays.h"
#include "runtime/support/json.h"

namespace pwc::frontend::pbc::strings {
namespace {
namespace json_generator {

struct Layout {
  std::string indent;
  std::string space;
  std::string space_before;
  std::string object_nl;
  std::string array_nl;

  // 0 is no limit.
  std::int64_t max_nesting = 100;

  bool allows_nan = false;
  std::int64_t depth = 0;
};

// A class's own `to_json` is given the state, and hands it on.
struct State final : Object {
  explicit State(Layout its_layout) : layout(std::move(its_layout)) {}

  std::string_view class_name() const override { return "JSON::State"; }

  Layout layout;
};

// The spacing must be short, since every level of a document has a copy of it.
std::string expect_spacing(Machine& machine, const std::string& key, const Value& value) {
  constexpr std::size_t longest = 255;

  std::string spacing = expect_word(machine, value);
  if (spacing.size() > longest) {
    machine.refuse("the JSON option `" + key + "` may be at most 255 bytes long");
  }
  return spacing;
}

void set_option(Machine& machine, Layout& layout, const std::string& key, const Value& value) {
  static constexpr auto spacings =
      std::to_array<std::pair<std::string_view, std::string Layout::*>>(
          {{"indent", &Layout::indent},
           {"space", &Layout::space},
           {"space_before", &Layout::space_before},
           {"object_nl", &Layout::object_nl},
           {"array_nl", &Layout::array_nl}});

  for (const auto& [name, spacing] : spacings) {
    if (key == name) {
      layout.*spacing = expect_spacing(machine, key, value);
      return;
    }
  }

  if (key == "max_nesting") {
    layout.max_nesting =
        value.is_truthy() ? machine.witness().pin(expect_number(machine, value)) : 0;
  } else if (key == "allow_nan") {
    layout.allows_nan = value.is_truthy();
  } else if (value.is_truthy() &&
             (key == "ascii_only" || key == "escape_slash" || key == "depth")) {
    machine.refuse("the JSON option `" + key + "` is not supported");
  }
}

Layout with_options(Machine& machine, Layout layout, const Value& options) {
  if (const State* state = options.as<State>()) {
    return state->layout;
  }

  if (const Hash* hash = options.as<Hash>()) {
    for (const Hash::Entry& option : std::vector(hash->entries())) {
      set_option(machine, layout, expect_word(machine, option.key), option.value);
    }
  }
  return layout;
}

Value plain_escape(Call& call) {
  const std::string& string = self_string(call);
  call.machine.spend(std::ssize(string) / 8);

  const std::string quoted = support::to_json_text(string);
  return call.machine.string(quoted.substr(1, quoted.size() - 2));
}

class Generator {
 public:
  Generator(Machine& machine, Layout layout) : machine_(machine), layout_(std::move(layout)) {}

  // An object whose class has a `to_json` of its own is asked for its text.
  ir::Text value(const Value& value) const {
    const bool is_basic = value.is<String>() || value.is<Array>() || value.is<Hash>() ||
                          value.is<Integer>() || value.is<Float>();
    const std::optional<Method> method =
        is_basic ? std::nullopt : machine_.find_method(value, "to_json");

    if (!method || method->body == nullptr) {
      return standard(value);
    }
    return expect_text(machine_, machine_.send(value, "to_json", {machine_.make<State>(layout_)}));
  }

  ir::Text standard(const Value& value) const {
    const Machine::NestingLevel level(machine_);
    machine_.spend(1);

    if (Array* elements = value.as<Array>()) {
      return array(*elements);
    }
    if (const Hash* members = value.as<Hash>()) {
      return object(*members);
    }
    if (value.is_nil()) {
      expect_set(machine_, value);
      return "null";
    }
    if (value.is<Float>() && !layout_.allows_nan && !machine_.send(value, "finite?").is_truthy()) {
      machine_.raise("JSON::GeneratorError", to_text(machine_, value) + " not allowed in JSON");
    }

    const bool is_bare = value.is<bool>() || value.is<Integer>() || value.is<Float>();
    return is_bare ? to_text(machine_, value) : quoted(value);
  }

 private:
  ir::Text quoted(const Value& value) const {
    Call call{.machine = machine_, .self = machine_.string(to_text(machine_, value))};
    return "\"" + expect_text(machine_, by_character(call, plain_escape, Trait::DigitBlind)) + "\"";
  }

  ir::Text array(Array& elements) const {
    const Generator inner = nested();

    Array& texts = spans::map(machine_, elements, [&](const Value& element) {
      return Value(machine_.string(inner.value(element)));
    });

    const std::string line = inner.new_line(layout_.array_nl);
    const std::string first_line = texts.is_empty() ? layout_.array_nl : line;
    return "[" + first_line + spans::join(machine_, texts, "," + line) +
           last_line(layout_.array_nl) + "]";
  }

  ir::Text object(const Hash& members) const {
    const Generator inner = nested();

    ir::Text out;
    machine_.reserve_elements(members.entries().size(), 2 * members.entries().size());
    for (const Hash::Entry& member : std::vector(members.entries())) {
      out.append_literal(out == "" ? "" : ",");
      grow(machine_, out, inner.new_line(layout_.object_nl) + quoted(member.key));
      grow(machine_, out, layout_.space_before + ":" + layout_.space + inner.value(member.value));
    }
    return "{" + out + last_line(layout_.object_nl) + "}";
  }

  Generator nested() const {
    Layout layout = layout_;
    if (++layout.depth > layout.max_nesting && layout.max_nesting != 0) {
      machine_.raise("JSON::NestingError",
                     "nesting of " + std::to_string(layout_.depth) + " is too deep");
    }
    return {machine_, std::move(layout)};
  }

  std::string new_line(std::string line) const {
    for (std::int64_t level = 0; level < layout_.depth && !layout_.indent.empty(); ++level) {
      grow(machine_, line, layout_.indent);
    }
    return line;
  }

  std::string last_line(const std::string& line) const {
    return line.empty() ? "" : new_line(line);
  }

  Machine& machine_;
  Layout layout_;
};

Value generate_with(const Call& call, Layout layout) {
  const Generator generator(call.machine, with_options(call.machine, std::move(layout), call[1]));
  return call.machine.string(generator.value(call[0]));
}

Value generate(Call& call) {
  return generate_with(call, {});
}

Value pretty_generate(Call& call) {
  return generate_with(call, {.indent = "  ", .space = " ", .object_nl = "\n", .array_nl = "\n"});
}

Value dump(Call& call) {
  return generate_with(call, {.max_nesting = 0, .allows_nan = true});
}

Value to_json(Call& call) {
  const Generator generator(call.machine, with_options(call.machine, {}, call[0]));
  return call.machine.string(generator.standard(call.self));
}

void add_tables(Library& library) {
  library.define_module("JSON").class_methods.add({
      {"generate fast_generate", generate, {1, 2}},
      {"pretty_generate", pretty_generate, {1, 2}},
      {"dump", dump, 1},
  });

  library.define_class("Object").methods.add({{"to_json", to_json, {0, Arity::any}}});
  library.define_class("JSON::State");

  library.define_class("JSON::JSONError").parent = "StandardError";
  library.define_class("JSON::GeneratorError").parent = "JSON::JSONError";
  library.define_class("JSON::ParserError").parent = "JSON::JSONError";
  library.define_class("JSON::NestingError").parent = "JSON::ParserError";
}

}  // namespace json_generator
}  // namespace

void add_json_generator(Library& library) {
  json_generator::add_tables(library);
}

}  // namespace pwc::frontend::pbc::strings
