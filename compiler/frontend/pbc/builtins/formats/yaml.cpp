// These are the functions of Psych 4, whose other name is YAML.

#include <string>
#include <vector>

#include "compiler/frontend/pbc/builtins/formats/document_reader.h"
#include "compiler/frontend/pbc/builtins/formats/methods.h"
#include "compiler/frontend/pbc/builtins/formats/yaml_parser.h"
#include "compiler/frontend/pbc/ruby/dispatch.h"
#include "compiler/frontend/pbc/ruby/gaps.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc::formats {
namespace {
namespace psych {

Syntax yaml_syntax() {
  return {"YAML", " \t\r\n!\"#%&'*,:>?@[\\]`{|}<", parse_yaml};
}

struct Request {
  ReadOptions options;
  Value file_name;
  std::optional<Value> fallback;
};

std::vector<std::string> names_in_list(Machine& machine, const Value& list) {
  std::vector<std::string> names;
  for (const Value& element : std::vector(expect_array(machine, list).items(machine))) {
    names.push_back(machine.witness().pin(to_text(machine, element)));
  }
  return names;
}

// `load` is `safe_load` with symbols, and `load_stream` is not safe.
Request request_of(Call& call) {
  Machine& machine = call.machine;
  const bool is_safe = !call.name.starts_with("unsafe") && call.name != "load_stream";

  Request request;
  if (call.has_keywords) {
    request.fallback = call.hash(call.size() - 1).find(machine, machine.symbol("fallback"));
  }

  std::vector<std::string_view> names{"fallback", "filename", "symbolize_names", "freeze"};
  if (is_safe) {
    names.insert(names.end(), {"permitted_classes", "permitted_symbols", "aliases"});
  }
  const std::vector<Value> given = call.take_keywords(names);
  check_arity(machine, call.size(), 1);

  request.file_name = call.name.ends_with("_file") ? call[0] : given[1];
  request.options = {given[2].is_truthy(), given[3].is_truthy()};
  if (!is_safe) {
    return request;
  }

  ReadOptions::Permitted permitted{.aliases = given[6].is_truthy()};
  if (!given[4].is_nil()) {
    permitted.classes = names_in_list(machine, given[4]);
  } else if (call.name.starts_with("load")) {
    permitted.classes = {"Symbol"};
  }
  if (!given[5].is_nil()) {
    permitted.symbols = names_in_list(machine, given[5]);
  }

  request.options.permitted = std::move(permitted);
  return request;
}

const String& text_for(const Call& call) {
  return call.name.ends_with("_file") ? files::read_text(call.machine, call[0])
                                      : files::expect_readable(call.machine, call[0]);
}

void raise_any_mistake(Machine& machine, const DocumentReader& reader, const Request& request) {
  const Value& name = request.file_name;
  reader.raise_any_mistake("(" + (name.is_nil() ? "<unknown>" : to_text(machine, name)) + "): ");
}

// What follows the first document is not looked at.
Value load(Call& call) {
  const Request request = request_of(call);
  const String& text = text_for(call);
  const DocumentReader reader(call.machine, text, yaml_syntax());
  if (reader.size() > 0) {
    return reader.value(0, request.options);
  }

  raise_any_mistake(call.machine, reader, request);
  if (request.fallback || !request.options.permitted) {
    return request.fallback.value_or(false);
  }
  return text.sources == nullptr ? Value()
                                 : make_gap(call.machine, text.sources->written.origin(0, 0),
                                            "this file has no data, so YAML gives nil");
}

Value load_stream(Call& call) {
  Machine& machine = call.machine;
  const Request request = request_of(call);
  const DocumentReader reader(machine, text_for(call), yaml_syntax());

  std::vector<Value> documents;
  for (std::size_t index = 0; index < reader.size(); ++index) {
    documents.push_back(reader.value(index, request.options));
    if (call.block != nullptr) {
      call.yield({documents.back()});
    }
  }

  raise_any_mistake(machine, reader, request);
  return documents.empty() && request.fallback ? *request.fallback : machine.array(documents);
}

}  // namespace psych
}  // namespace

void add_yaml(Library& library) {
  MethodTable& functions = library.define_module("Psych").class_methods;
  library.define_class("Object").constants["YAML"] = [](Machine& machine) -> Value {
    return machine.builtin_class("Psych");
  };

  functions.add({
      {"load safe_load unsafe_load load_file safe_load_file unsafe_load_file",
       psych::load,
       {1, Arity::any}},
      {"load_stream", psych::load_stream, {1, 2}},
  });
  functions.refuse(
      "add_builtin_type add_domain_type add_tag dump_stream libyaml_version parse parse_file "
      "parse_stream parser remove_type safe_dump to_json",
      "use `YAML.load`, `YAML.load_stream` or `YAML.dump`");

  library.define_class("Psych::Exception").parent = "RuntimeError";
  for (const std::string_view name :
       {"Psych::BadAlias", "Psych::DisallowedClass", "Psych::SyntaxError"}) {
    library.define_class(name).parent = "Psych::Exception";
  }
  library.define_class("Psych::SyntaxError")
      .methods.refuse("column context file line offset problem", "use `message`");
}

}  // namespace pwc::frontend::pbc::formats
