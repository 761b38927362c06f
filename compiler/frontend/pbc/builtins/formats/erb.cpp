// As in Ruby, a template becomes code that appends to a String, which keeps a date as it is.

#include "compiler/frontend/pbc/syntax/erb.h"

#include <string>
#include <utility>
#include <vector>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "compiler/frontend/pbc/builtins/formats/binding.h"
#include "compiler/frontend/pbc/builtins/formats/data_text.h"
#include "compiler/frontend/pbc/builtins/formats/methods.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc::formats {
namespace {
namespace templates {

// The code of a template finds its rendering in this variable.
constexpr const char* rendering_variable = "_erb";

struct Template final : Object {
  Template(Machine& machine, const String& source)
      : text(machine, source, "<%>\n"), origin(source.origin) {}

  std::string_view class_name() const override { return "ERB"; }

  // A template that is not from a file has one place.
  source::Location place_of(Extent extent) const {
    return text.is_from_file() ? text.place_of(extent) : origin;
  }

  DataText text;
  source::Location origin;

  ErbStyle style;
  std::string output_variable = "_erbout";
  Value file_name;
};

// A rendering gives the pieces of the output, and notes where each is written.
struct Rendering final : Object {
  Rendering(const Template& its_template, SourceMap& its_sources)
      : source(its_template), sources(its_sources) {}

  std::string_view class_name() const override { return "ERB::Rendering"; }

  const Template& source;
  SourceMap& sources;
};

Extent extent_in(const Call& call, std::size_t first_argument) {
  const std::int64_t size = std::ssize(call.receiver<Rendering>().source.text.bytes());

  const std::int64_t begin = std::clamp<std::int64_t>(call.integer(first_argument), 0, size);
  const std::int64_t end = std::clamp(call.integer(first_argument + 1), begin, size);
  return {static_cast<std::size_t>(begin), static_cast<std::size_t>(end)};
}

Value noted_piece(const Call& call, ir::Text piece, Extent extent, bool is_copy) {
  const Rendering& rendering = call.receiver<Rendering>();
  SourceMap& sources = rendering.sources;

  call.machine.will_change(sources);
  call.machine.reserve_elements(0, 2);
  sources.written.segments.push_back(
      {static_cast<std::uint32_t>(sources.size), rendering.source.place_of(extent), is_copy});
  sources.size += piece.literals().size();

  return call.machine.string(std::move(piece));
}

Value text_piece(Call& call) {
  const DataText& text = call.receiver<Rendering>().source.text;
  const Extent extent = extent_in(call, 0);

  strings::expect_utf8(call.machine, extent.of(text.bytes()));
  return noted_piece(call, text.restored(extent.of(text.bytes())), extent, true);
}

Value value_piece(Call& call) {
  return noted_piece(call, to_text(call.machine, call[0]), extent_in(call, 1), false);
}

ErbStyle style_of(Machine& machine, const Value& trim_mode) {
  std::string mode = machine.witness().pin(trim_mode.is_nil() ? "" : to_text(machine, trim_mode));
  absl::StrReplaceAll({{"1", ">"}, {"2", "<>"}}, &mode);

  const auto has = [&](std::string_view sign) { return mode.find(sign) != std::string::npos; };
  ErbStyle style{.has_code_lines = has("%"), .could_trim = true};

  if (has("-")) {
    style.trim = ErbStyle::Trim::AtDashes;
  } else if (has(">")) {
    style.trim = has("<>") ? ErbStyle::Trim::WholeLines : ErbStyle::Trim::AfterTags;
  }
  return style;
}

// Ruby 3.1 still takes the options as arguments too, after one that it ignores.
Value create(Call& call) {
  Machine& machine = call.machine;
  const std::vector<Value> options = call.take_keywords({"trim_mode", "eoutvar"});

  const String* source = call[0].as<String>();
  auto& made =
      machine.make<Template>(machine, source != nullptr ? *source : machine.string(call.text(0)));
  machine.reserve_bytes(0, made.text.bytes().size());

  made.style = style_of(machine, call.size() > 2 ? call[2] : options[0]);
  if (const Value variable = call.size() > 3 ? call[3] : options[1]; !variable.is_nil()) {
    made.output_variable = expect_word(machine, variable);
  }

  made.style.writer = fmt::format("{} << {}.", made.output_variable, rendering_variable);
  return made;
}

GeneratedCode translated(Machine& machine, const Template& source) {
  const auto place_of = [&](source::Location in_text) {
    return source.place_of({in_text.begin, in_text.end});
  };

  machine.spend(std::ssize(source.text.bytes()) / Budget::units_per_step);
  auto result = translate_erb(source.text.bytes(), source::FileId::None, source.style);
  if (auto* mistake = std::get_if<diagnostics::Diagnostic>(&result)) {
    mistake->location = place_of(mistake->location);
    fail_to_parse(machine, *mistake);
  }

  const Code& code = std::get<Code>(result);
  GeneratedCode generated;
  generated.insert(source.output_variable + " = ''\n", source.place_of({}));

  for (std::size_t index = 0; index < code.segments.size(); ++index) {
    const Segment& segment = code.segments[index];
    const std::size_t end =
        index + 1 < code.segments.size() ? code.segments[index + 1].offset : code.text.size();
    const std::string_view part = Extent{segment.offset, end}.of(code.text);

    if (segment.is_copy && source.text.is_from_file() && !source.text.has_mark(part)) {
      generated.copy(std::string(part), place_of(segment.origin));
    } else {
      generated.insert(source.text.restored(part), place_of(segment.origin));
    }
  }

  const std::size_t size = source.text.bytes().size();
  generated.insert("\n" + source.output_variable, source.place_of({size, size}));
  return generated;
}

Value rendered(const Call& call, const Binding& binding) {
  Machine& machine = call.machine;
  const Template& source = call.receiver<Template>();
  const source::Location place = machine.place;

  auto& sources = machine.make<SourceMap>();
  sources.is_rendered = true;

  auto& inner = machine.make<Binding>(binding.frame);
  inner.add_variable(machine, rendering_variable, machine.make<Rendering>(source, sources));

  const CallerNote note(machine, "in the template that is rendered here");
  GeneratedCode code = translated(machine, source);
  const Value output = inner.run(machine, code);

  if (auto* string = output.as<String>()) {
    string->origin = source.text.is_from_file() ? source.origin : place;
    string->sources = source.text.is_from_file() && sources.size > 0 ? &sources : nullptr;
  }
  return output;
}

Value result(Call& call) {
  Machine& machine = call.machine;
  return rendered(call,
                  call[0].is_nil() ? top_level_binding(machine) : expect_binding(machine, call[0]));
}

Value result_with_hash(Call& call) {
  Binding& binding = top_level_binding(call.machine);

  for (const Hash::Entry& entry : std::vector(call.hash(0).entries())) {
    binding.add_variable(call.machine, expect_word(call.machine, entry.key), entry.value);
  }
  return rendered(call, binding);
}

// A finding shows the template's real place, whatever this says.
Value file_name(Call& call) {
  Template& source = call.receiver<Template>();
  if (call.size() > 0) {
    call.machine.will_change(source);
    source.file_name = call[0];
  }
  return source.file_name;
}

Value escape_html(Call& call) {
  const files::MarkedText text(call.machine, to_text(call.machine, call[0]), "&<>\"'");

  return call.machine.string(text.restored(absl::StrReplaceAll(
      text.bytes(),
      {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}})));
}

}  // namespace templates
}  // namespace

void add_erb(Library& library) {
  BuiltinClass& type = library.define_class("ERB");

  type.class_methods.add({{"new", templates::create, {1, 4}}});
  type.methods.add({
      {"result", templates::result, {0, 1}},
      {"result_with_hash", templates::result_with_hash, 1},
      {"filename", templates::file_name, 0},
      {"filename=", templates::file_name, 1},
  });
  type.methods.refuse("def_class def_method def_module encoding lineno lineno= location= run src",
                      "use `result` or `result_with_hash`");

  library.define_class("ERB::Rendering")
      .methods.add({
          {"__erb_text", templates::text_piece, 2},
          {"__erb_value", templates::value_piece, 3},
      });

  BuiltinClass& utilities = library.define_module("ERB::Util");
  for (MethodTable* table : {&utilities.methods, &utilities.class_methods}) {
    table->add({{"html_escape h", templates::escape_html, 1}});
  }
}

}  // namespace pwc::frontend::pbc::formats
