// URIs are made here: from a text, from their parts, or from two others.

#include "compiler/frontend/pbc/builtins/codecs/uri.h"

#include <algorithm>
#include <string>
#include <vector>

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "compiler/frontend/pbc/builtins/codecs/methods.h"
#include "compiler/frontend/pbc/builtins/codecs/uri_syntax.h"
#include "compiler/frontend/pbc/builtins/text/strings.h"
#include "compiler/frontend/pbc/builtins/text/symbolic_text.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/ruby/unset.h"

namespace pwc::frontend::pbc::codecs {
namespace {
namespace uris {

// `URI.split` gives the parts in this order. No URI has a registry.
constexpr auto part_names = std::to_array<std::string_view>(
    {"scheme", "userinfo", "host", "port", "registry", "path", "opaque", "query", "fragment"});

Value plain_split(Call& call) {
  const std::optional<UriText> uri = split_uri(strings::self_string(call));
  if (!uri) {
    return {};
  }

  Array& parts = call.machine.array();
  for (const UriText::Part& part :
       {uri->scheme, uri->userinfo, uri->host, uri->port, UriText::Part(), uri->path, uri->opaque,
        uri->query, uri->fragment}) {
    parts.push_back(part ? Value(strings::new_string(call.machine, *part)) : Value());
  }
  return parts;
}

Array& parts_of(Machine& machine, const Value& value) {
  expect_set(machine, value);

  Value parts;
  if (value.is<String>() || machine.responds_to(value, "to_str")) {
    const Value text = machine.string(expect_text(machine, value));
    if (!machine.send(text, "ascii_only?").is_truthy()) {
      machine.raise("URI::InvalidURIError",
                    "URI must be ascii only " + expect_text(machine, machine.send(text, "dump")));
    }

    // Only an IPv6 address tells digits apart.
    const bool is_blind = !strings::may_contain(machine, expect_text(machine, text), "[");
    parts = strings::lifted(machine, plain_split, strings::blind_if(is_blind), text);
  }

  if (parts.is_nil()) {
    machine.raise("URI::InvalidURIError", "bad URI(is not URI?): " + inspect(machine, value));
  }
  return *parts.as<Array>();
}

Value split(Call& call) {
  return parts_of(call.machine, call[0]);
}

void fill_defaults(const Call& call, Instance& uri) {
  if (uri.get("path").is_nil() && uri.get("opaque").is_nil()) {
    store_uri_part(call, uri, "path", call.machine.string(""));
  }
  if (uri.get("port").is_nil()) {
    store_uri_part(call, uri, "port", call.machine.send(uri, "default_port"));
  }
}

Instance& parsed(const Call& call, const Value& text) {
  Machine& machine = call.machine;
  const std::vector<Value> parts = parts_of(machine, text).items(machine);

  const std::string scheme =
      parts[0].is_nil() ? "" : expect_word(machine, machine.send(parts[0], "downcase"));
  const auto* type = std::ranges::find(uri_classes, scheme, &UriClass::scheme);
  auto& uri = machine.make<Instance>(
      &machine.builtin_class((type != uri_classes.end() ? *type : uri_classes.front()).name));

  for (std::size_t index = 0; index < parts.size(); ++index) {
    Value part = parts[index];

    // FTP's paths are relative to the user's folder.
    if (scheme == "ftp" && part_names.at(index) == "path") {
      if (part.is_nil()) {
        machine.raise("URI::InvalidURIError", "URI::InvalidURIError");
      }
      part = machine.send(part, "delete_prefix", {machine.string("/")});
    }
    store_uri_part(call, uri, part_names.at(index), part);
  }

  fill_defaults(call, uri);
  return uri;
}

Value parse(Call& call) {
  return parsed(call, call[0]);
}

Value convert(Call& call) {
  return expect_uri(call, call[0]);
}

// The result has a key for each part that the argument gives.
Hash& named_parts(const Call& call, const UriClass& type) {
  Machine& machine = call.machine;
  if (auto* hash = call[0].as<Hash>()) {
    return *hash;
  }

  const std::vector<std::string> names = absl::StrSplit(std::string(type.components), ' ');
  auto* array = call[0].as<Array>();
  if (array == nullptr || array->items(machine).size() != names.size()) {
    machine.raise("ArgumentError",
                  fmt::format("expected Array of or Hash of components of {}", type.name));
  }

  Hash& parts = machine.hash();
  for (std::size_t index = 0; index < names.size(); ++index) {
    parts.store(machine, machine.symbol(names[index]), array->items(machine)[index]);
  }
  return parts;
}

Value build(Call& call) {
  Machine& machine = call.machine;
  const UriClass& type = uri_class_of(call.receiver<Class>());
  if (type.components.empty()) {
    machine.refuse(fmt::format("pwc does not have `{}.build`", type.name), "use `URI.parse`");
  }

  const Hash& parts = named_parts(call, type);
  auto& uri = machine.make<Instance>(&call.receiver<Class>());

  for (const std::string_view name : part_names) {
    Value part = parts.find(machine, machine.symbol(std::string(name))).value_or(Value());
    expect_set(machine, part);

    if (name == "scheme" && !type.scheme.empty()) {
      part = strings::new_string(machine, type.scheme);
    }
    if (name != "registry") {
      machine.send(uri, name == "host" ? "hostname=" : fmt::format("{}=", name),
                   {machine.send(part, "dup")});
    }
  }

  fill_defaults(call, uri);
  return uri;
}

Value plain_merge_paths(Call& call) {
  return call.machine.string(merge_paths(strings::self_string(call), call.string(0)));
}

Value merged(const Call& call, Instance& base, Instance& relative) {
  Machine& machine = call.machine;
  if (!relative.get("scheme").is_nil()) {
    return relative;
  }
  if (base.get("scheme").is_nil()) {
    machine.raise("URI::BadURIError", "both URI are relative");
  }

  const auto part = [&](std::string_view name) { return machine.send(relative, name); };
  const bool has_server =
      part("userinfo").is_truthy() || part("host").is_truthy() || part("port").is_truthy();
  Instance& result = *machine.send(base, "dup").as<Instance>();

  // A reference with only a fragment, or with nothing, stays in the base's document.
  if (has_server || part("query").is_truthy() ||
      machine.send(part("path"), "present?").is_truthy()) {
    machine.send(result, "query=", {part("query")});
    result.set("fragment", {});

    const Value path = machine.send(base, "path");
    if (has_server) {
      store_uri_part(call, result, "path", part("path"));
    } else if (!path.is_nil() && !part("path").is_nil()) {
      store_uri_part(
          call, result, "path",
          strings::lifted(machine, plain_merge_paths, Trait::DigitBlind, path, {part("path")}));
    }
  }

  for (const std::string_view name : {"userinfo", "host", "port", "fragment"}) {
    if (!part(name).is_nil()) {
      store_uri_part(call, result, name, part(name));
    }
  }
  return result;
}

Value merge(Call& call) {
  return merged(call, call.receiver<Instance>(), expect_uri(call, call[0]));
}

Value join(Call& call) {
  Value result = expect_uri(call, call[0]);
  for (std::size_t index = 1; index < call.size(); ++index) {
    result = merged(call, *result.as<Instance>(), expect_uri(call, call[index]));
  }
  return result;
}

}  // namespace uris
}  // namespace

const UriClass& uri_class_of(Class& type) {
  for (const Class* ancestor : type.ancestors()) {
    const auto* found = std::ranges::find(uri_classes, ancestor->name, &UriClass::name);
    if (found != uri_classes.end()) {
      return *found;
    }
  }
  return uri_classes.front();
}

Instance& expect_uri(const Call& call, const Value& value) {
  Machine& machine = call.machine;
  if (machine.is_a(value, machine.builtin_class(uri_classes.front().name))) {
    return *value.as<Instance>();
  }

  expect_set(machine, value);
  if (!value.is<String>() && !machine.responds_to(value, "to_str")) {
    machine.raise("ArgumentError", "bad argument (expected URI object or URI string)");
  }
  return uris::parsed(call, value);
}

void add_uri(Library& library) {
  MethodTable& module = library.define_module("URI").class_methods;
  module.add({
      {"parse", uris::parse, 1},
      {"split", uris::split, 1},
      {"join", uris::join, {1, Arity::any}},
  });
  module.refuse("open", "compiling fetches nothing: put it in a job's `commands`");
  module.refuse("extract regexp", "use `scan` or `match?` with a regular expression of your own");
  module.refuse("for scheme_list register_scheme", "");
  library.define_module("Kernel").methods.add({{"URI", uris::convert, 1}});

  library.define_class("URI::Error").parent = "StandardError";
  for (const std::string_view name :
       {"URI::InvalidURIError", "URI::InvalidComponentError", "URI::BadURIError"}) {
    library.define_class(name).parent = "URI::Error";
  }

  for (const UriClass& type : uri_classes) {
    library.define_class(type.name).parent = type.parent;
  }

  BuiltinClass& generic = library.define_class(uri_classes.front().name);
  generic.includes.emplace_back("URI");
  generic.class_methods.add({{"build", uris::build, 1}});
  generic.class_methods.refuse("new build2", "use `build` or `URI.parse`");
  generic.methods.add({{"merge +", uris::merge, 1}});
}

}  // namespace pwc::frontend::pbc::codecs
