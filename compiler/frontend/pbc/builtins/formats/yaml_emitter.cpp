// `to_yaml` chooses the style of each scalar as Psych does, and libyaml lays the text out.

#include <set>
#include <string>

#include <absl/strings/str_replace.h>
#include <yaml.h>

#include "compiler/frontend/pbc/builtins/formats/methods.h"
#include "compiler/frontend/pbc/builtins/formats/yaml_scalars.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/ruby/unset.h"
#include "runtime/el/java_regex.h"

namespace pwc::frontend::pbc::formats {
namespace {
namespace emitting {

bool reads_as_string(Machine& machine, const std::string& text) {
  const Node node = typed_scalar(text);
  const bool is_moment = node.kind == Node::Kind::Date || node.kind == Node::Kind::Time;
  return is_moment ? scalar_value(machine, node).is<String>() : node.kind == Node::Kind::String;
}

// A string gets quotes if it could be read back as anything else.
yaml_scalar_style_t style_of(Machine& machine, const std::string& text) {
  constexpr auto pcre = el::JavaRegex::Syntax::Pcre;
  static const el::JavaRegex has_lines(R"(\n(?!\Z))", pcre);
  static const el::JavaRegex starts_with_sign(R"((*UCP)(?m)^\W[^"]*+$)", pcre);
  static const el::JavaRegex is_bad_octal("^0[0-7]*+[89]", pcre);

  if (has_lines.is_found_in(text)) {
    return YAML_LITERAL_SCALAR_STYLE;
  }
  if (text == "y" || text == "n" || starts_with_sign.is_found_in(text)) {
    return YAML_DOUBLE_QUOTED_SCALAR_STYLE;
  }
  return !reads_as_string(machine, text) || is_bad_octal.is_found_in(text)
             ? YAML_SINGLE_QUOTED_SCALAR_STYLE
             : YAML_PLAIN_SCALAR_STYLE;
}

class Emitter {
 public:
  explicit Emitter(Machine& machine) : machine_(machine) {
    yaml_emitter_initialize(&emitter_);
    yaml_emitter_set_unicode(&emitter_, 1);
    yaml_emitter_set_output(&emitter_, write, &out_);
  }

  ~Emitter() { yaml_emitter_delete(&emitter_); }

  Emitter(const Emitter&) = delete;
  Emitter& operator=(const Emitter&) = delete;

  std::string document(const Value& value) {
    emit(yaml_stream_start_event_initialize(&event_, YAML_UTF8_ENCODING));
    emit(yaml_document_start_event_initialize(&event_, nullptr, nullptr, nullptr, 0));
    add(value);
    emit(yaml_document_end_event_initialize(&event_, 1));
    emit(yaml_stream_end_event_initialize(&event_));
    return std::move(out_);
  }

 private:
  static int write(void* out, unsigned char* bytes, std::size_t size) {
    static_cast<std::string*>(out)->append(reinterpret_cast<const char*>(bytes), size);
    return 1;
  }

  void emit(int is_initialized) {
    if (is_initialized == 0 || yaml_emitter_emit(&emitter_, &event_) == 0) {
      machine_.refuse("pwc cannot write this as YAML", "use `to_json`");
    }
    machine_.spend(2);
    machine_.reserve_bytes(out_.size(), 0);
  }

  void add(const Value& value) {
    const Machine::NestingLevel level(machine_);

    if (auto* array = value.as<Array>()) {
      emit(yaml_sequence_start_event_initialize(&event_, nullptr, nullptr, 1,
                                                YAML_BLOCK_SEQUENCE_STYLE));
      for (const Value& element : array->items(machine_)) {
        add(element);
      }
      emit(yaml_sequence_end_event_initialize(&event_));
    } else if (const auto* hash = value.as<Hash>()) {
      emit(yaml_mapping_start_event_initialize(&event_, nullptr, nullptr, 1,
                                               YAML_BLOCK_MAPPING_STYLE));
      for (const Hash::Entry& entry : hash->entries()) {
        add(entry.key);
        add(entry.value);
      }
      emit(yaml_mapping_end_event_initialize(&event_));
    } else {
      add_scalar(text_of(value), value.is<String>());
    }
  }

  void add_scalar(const std::string& text, bool is_string) {
    machine_.spend(std::ssize(text) / Budget::units_per_step);

    // Only a tag keeps this key from merging.
    const bool has_tag = is_string && text == "<<";
    const yaml_scalar_style_t style = has_tag     ? YAML_SINGLE_QUOTED_SCALAR_STYLE
                                      : is_string ? style_of(machine_, text)
                                                  : YAML_ANY_SCALAR_STYLE;

    emit(yaml_scalar_event_initialize(
        &event_, nullptr, has_tag ? reinterpret_cast<const yaml_char_t*>(YAML_STR_TAG) : nullptr,
        reinterpret_cast<const yaml_char_t*>(text.data()), static_cast<int>(text.size()),
        has_tag ? 0 : 1, is_string && !has_tag ? 1 : 0, style));
  }

  std::string text_of(const Value& value) const {
    std::string text = value.is<Time>() ? "" : to_text(machine_, value).expect_constant();

    if (const auto* time = value.as<Time>()) {
      const Value format =
          machine_.string(time->kind == Time::Kind::Utc ? "%F %T.%9N Z" : "%F %T.%9N %:z");
      text = expect_word(machine_, machine_.send(value, "strftime", {format}));
    } else if (value.is<Float>()) {
      absl::StrReplaceAll({{"Infinity", ".inf"}, {"NaN", ".nan"}}, &text);
    }
    return value.is<Symbol>() ? ":" + text : text;
  }

  Machine& machine_;
  yaml_emitter_t emitter_{};
  yaml_event_t event_{};
  std::string out_;
};

// Lifting copies the data, so this is settled before.
void expect_plain_data(Machine& machine, const Value& value, std::set<const Object*>& seen) {
  const Machine::NestingLevel level(machine);
  machine.spend(1);
  expect_set(machine, value);

  const auto* object = value.as<Object>();
  if (value.is<String>() || value.is<Symbol>() || (object == nullptr && !value.is<Rational>())) {
    return;
  }

  if (!value.is<Array>() && !value.is<Hash>() && type_name(machine, value) != "Time") {
    machine.refuse("pwc does not write a " + type_name(machine, value) + " as YAML",
                   "turn it into a Hash, an Array or a String first");
  }
  if (object->is_stand_in) {
    throw SpansRefused{};
  }
  if (!seen.insert(object).second) {
    machine.refuse("this data has one " + type_name(machine, value) +
                       " in two places, for which Ruby writes an alias",
                   "put a `dup` of it in one of them");
  }

  if (auto* array = value.as<Array>()) {
    for (const Value& element : array->items(machine)) {
      expect_plain_data(machine, element, seen);
    }
  } else if (const auto* hash = value.as<Hash>()) {
    for (const Hash::Entry& entry : hash->entries()) {
      expect_plain_data(machine, entry.key, seen);
      expect_plain_data(machine, entry.value, seen);
    }
  }
}

Value plain_dump(Call& call) {
  return call.machine.string(Emitter(call.machine).document(call[0]));
}

Value dump(Call& call) {
  const std::size_t count = call.name == "dump" ? 1 : 0;
  if (call.size() > count) {
    call.machine.refuse("pwc writes YAML only to a string, and with no options");
  }

  const Value value = count == 1 ? call[0] : call.self;
  std::set<const Object*> seen;
  expect_plain_data(call.machine, value, seen);
  return strings::lifted(call.machine, plain_dump, Trait::Pure, {}, {value});
}

}  // namespace emitting
}  // namespace

void add_yaml_emitter(Library& library) {
  library.define_module("Psych").class_methods.add({{"dump", emitting::dump, {1, 3}}});
  library.define_class("Object").methods.add({{"to_yaml", emitting::dump, {0, 1}}});
}

}  // namespace pwc::frontend::pbc::formats
