// These methods read, set and print the parts of a URI.

#include <algorithm>
#include <string>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "compiler/frontend/pbc/builtins/codecs/methods.h"
#include "compiler/frontend/pbc/builtins/codecs/percent.h"
#include "compiler/frontend/pbc/builtins/codecs/uri.h"
#include "compiler/frontend/pbc/builtins/codecs/uri_syntax.h"
#include "compiler/frontend/pbc/builtins/text/strings.h"
#include "compiler/frontend/pbc/builtins/text/symbolic_text.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/ruby/unset.h"

namespace pwc::frontend::pbc::codecs {
namespace {
namespace uri_class {

bool is_of_class(Instance& uri, std::string_view scheme) {
  return uri_class_of(*uri.klass).scheme == scheme;
}

bool is_text(Machine& machine, const Value& value, const char* text) {
  return is_equal(machine, value, machine.string(text));
}

bool starts_with(Machine& machine, const Value& text, const char* start) {
  return machine.send(text, "start_with?", {machine.string(start)}).is_truthy();
}

// The text has another start in the place of `start`, if it has that.
ir::Text with_start(Machine& machine, const Value& text, const char* start, const char* other) {
  const Value rest = machine.send(text, "delete_prefix", {machine.string(start)});
  return (starts_with(machine, text, start) ? other : "") + expect_text(machine, rest);
}

// Reading.

Value part_of(const Call& call, std::string_view name) {
  return call.receiver<Instance>().get(name);
}

Value part(Call& call) {
  return part_of(call, call.name);
}

Value ftp_path(Call& call) {
  Machine& machine = call.machine;
  const Value path = machine.send(part(call), "delete_prefix", {machine.string("/")});
  return machine.string(with_start(machine, path, "%2F", "/"));
}

Value userinfo(Call& call) {
  const Value user = part_of(call, "user");
  const Value password = part_of(call, "password");
  if (user.is_nil() || password.is_nil()) {
    return user;
  }
  return call.machine.string(to_text(call.machine, user) + ":" + to_text(call.machine, password));
}

Value hostname(Call& call) {
  Machine& machine = call.machine;
  const Value host = part_of(call, "host");

  const bool has_brackets = !host.is_nil() && starts_with(machine, host, "[");
  return has_brackets ? machine.send(host, "delete", {machine.string("[]")}) : host;
}

Value default_port(Call& call) {
  Class& type = call.self.is<Class>() ? call.receiver<Class>() : *call.receiver<Instance>().klass;
  const std::int64_t port = uri_class_of(type).port;
  return port != 0 ? port : Value();
}

Value is_absolute(Call& call) {
  return part_of(call, "scheme").is_nil() == (call.name == "relative?");
}

Value is_hierarchical(Call& call) {
  return !part_of(call, "path").is_nil();
}

// Printing.

// A part that is not there has no mark either.
ir::Text marked(const Call& call, const char* before, const Value& part, const char* after = "") {
  return part.is_nil() ? ir::Text() : before + to_text(call.machine, part) + after;
}

ir::Text host_and_port(Call& call) {
  const Value port = part_of(call, "port");
  const bool is_usual = is_equal(call.machine, port, default_port(call));
  return marked(call, "", part_of(call, "host")) + marked(call, ":", is_usual ? Value() : port);
}

ir::Text path_and_query(const Call& call) {
  return expect_text(call.machine, part_of(call, "path")) +
         marked(call, "?", part_of(call, "query"));
}

ir::Text whole_text(Call& call) {
  Machine& machine = call.machine;
  const Value scheme = part_of(call, "scheme");
  ir::Text text = marked(call, "", scheme, ":") + marked(call, "", part_of(call, "opaque"));

  if (part_of(call, "opaque").is_nil()) {
    const bool has_slashes = !part_of(call, "host").is_nil() || is_text(machine, scheme, "file") ||
                             is_text(machine, scheme, "postgres");
    text.append_literal(has_slashes ? "//" : "").append(marked(call, "", userinfo(call), "@"));
    text.append(host_and_port(call)).append(path_and_query(call));
  }
  return text.append(marked(call, "#", part_of(call, "fragment")));
}

Value to_s(Call& call) {
  return call.machine.string(whole_text(call));
}

Value show(Call& call) {
  return call.machine.string("#<" + call.machine.class_of(call.self).name + " " + whole_text(call) +
                             ">");
}

Value request_uri(Call& call) {
  if (part_of(call, "path").is_nil()) {
    return {};
  }
  const Value text = call.machine.string(path_and_query(call));
  return call.machine.string("/" + with_start(call.machine, text, "/", ""));
}

Value authority(Call& call) {
  const Value scheme = call.name == "origin" ? part_of(call, "scheme") : Value();
  return call.machine.string(marked(call, "", scheme, "://") + host_and_port(call));
}

// Comparing.

Value normalize(Call& call) {
  Machine& machine = call.machine;
  Instance& uri = *machine.send(call.self, "dup").as<Instance>();

  if (is_text(machine, uri.get("path"), "")) {
    uri.set("path", machine.string("/"));
  }
  if (!uri.get("host").is_nil()) {
    uri.set("host", machine.send(uri.get("host"), "downcase"));
  }
  return uri;
}

Value equals(Call& call) {
  Machine& machine = call.machine;
  const auto text_of = [&](const Value& uri) {
    return machine.send(call.name == "==" ? machine.send(uri, "normalize") : uri, "to_s");
  };

  return &machine.class_of(call.self) == &machine.class_of(call[0]) &&
         is_equal(machine, text_of(call.self), text_of(call[0]));
}

// Setting.

struct PartCheck {
  std::string_view part;
  UriSyntax syntax;

  // Ruby's messages name the part so.
  std::string_view expected;
};

constexpr auto part_checks = std::to_array<PartCheck>({
    {"scheme", UriSyntax::Scheme, "scheme component"},
    {"userinfo", UriSyntax::Userinfo, "userinfo component or user component"},
    {"user", UriSyntax::Userinfo, "userinfo component or user component"},
    {"password", UriSyntax::Userinfo, ""},
    {"host", UriSyntax::Host, "host component"},
    {"port", UriSyntax::Port, "port component"},
    {"path", UriSyntax::AbsolutePath, "absolute path component"},
    {"opaque", UriSyntax::Opaque, "opaque component"},
});

constexpr PartCheck relative_path{"path", UriSyntax::Path, "relative path component"};

Value plain_fits(Call& call) {
  return fits_syntax(static_cast<UriSyntax>(call.integer(0)), strings::self_string(call));
}

void check_syntax(const Call& call, std::string_view name, const Value& value) {
  Machine& machine = call.machine;
  const PartCheck* check = std::ranges::find(part_checks, name, &PartCheck::part);
  if (check == part_checks.end() || (name == "port" && value.is<Integer>())) {
    return;
  }

  const Value scheme = part_of(call, "scheme");
  if (name == "path" && (scheme.is_nil() || is_text(machine, scheme, "ftp"))) {
    check = &relative_path;
  }

  const ir::Text text = expect_text(machine, value);
  const Trait trait = strings::blind_if(!strings::may_contain(machine, text, "["));
  if (strings::lifted(machine, plain_fits, trait, machine.string(text),
                      {static_cast<int>(check->syntax)})
          .is_truthy()) {
    return;
  }

  machine.raise("URI::InvalidComponentError",
                name == "password" ? "bad password component"
                                   : fmt::format("bad component(expected {}): ", check->expected) +
                                         (name == "port" ? inspect(machine, value) : text));
}

void check_other_parts(const Call& call, std::string_view name) {
  const auto has = [&](std::string_view part) { return !part_of(call, part).is_nil(); };
  const bool is_login = name.starts_with("user") || name == "password";

  std::string conflict;
  if (is_login && is_of_class(call.receiver<Instance>(), "file")) {
    conflict = fmt::format("can not set {} for file URI", name);
  } else if (has("opaque") && name != "scheme" && name != "opaque" && name != "fragment") {
    conflict = fmt::format("{} conflicts with opaque", name);
  } else if (name == "opaque" && (has("host") || has("port") || has("user") || has("path"))) {
    conflict = "can not set opaque with host, port, userinfo or path";
  } else if (name == "password" && !has("user")) {
    conflict = "password component depends user component";
  }

  if (!conflict.empty()) {
    call.machine.raise("URI::InvalidURIError", conflict);
  }
}

Value assign(const Call& call, std::string_view name, const Value& value) {
  call.machine.will_change(call.receiver<Instance>());
  expect_set(call.machine, value);

  if (!value.is_nil()) {
    check_other_parts(call, name);
    check_syntax(call, name, value);
  }
  store_uri_part(call, call.receiver<Instance>(), name, value);
  return call[0];
}

Value set_part(Call& call) {
  return assign(call, call.name.substr(0, call.name.size() - 1), call[0]);
}

Value set_hostname(Call& call) {
  Machine& machine = call.machine;
  const bool needs_brackets = !call[0].is_nil() && !starts_with(machine, call[0], "[") &&
                              machine.send(call[0], "include?", {machine.string(":")}).is_truthy();

  return assign(call, "host", needs_brackets ? machine.string("[" + call.text(0) + "]") : call[0]);
}

// Ruby complains only where neither of the two bytes after a `%` is a digit.
Value plain_bad_escape(Call& call) {
  const std::string& text = strings::self_string(call);

  for (std::size_t at = 0; at + 2 < text.size(); ++at) {
    if (text[at] == '%' && !absl::ascii_isxdigit(text[at + 1]) &&
        !absl::ascii_isxdigit(text[at + 2])) {
      return call.machine.send(
          call.self, "[]",
          {strings::character_index(call.machine, call.receiver<String>(), at), 3});
    }
  }
  return {};
}

// Looking at each literal by itself leaves a list of dates as it is.
bool may_have_bad_escape(Machine& machine, const ir::Text& text) {
  bool are_whole = true;
  const auto look = [&](std::string_view literal) {
    are_whole = are_whole && has_whole_escapes(literal);
    return std::string(literal);
  };
  return !strings::map_characters(machine, text, look) || !are_whole;
}

// A query or a fragment escapes what it cannot hold.
Value escaped_part(const Call& call, std::string_view name, const Value& value) {
  Machine& machine = call.machine;
  const Value text = machine.send(machine.string(expect_text(machine, value)), "delete",
                                  {machine.string("\t\r\n")});

  std::string kept = "!$%&()*+,-./:;=?@[\\]^_{|}~";
  if (name == "fragment") {
    kept += "\"#'<>`";
  } else if (may_have_bad_escape(machine, expect_text(machine, text))) {
    const Value bad = strings::lifted(machine, plain_bad_escape, Trait::DigitBlind, text);
    if (!bad.is_nil()) {
      machine.raise("URI::InvalidURIError", "invalid percent escape: " + to_text(machine, bad));
    }
  }
  return machine.string(percent_encoded(call, expect_text(machine, text), kept));
}

// A login without a password keeps the one that the URI has.
void store_userinfo(Machine& machine, Instance& uri, const Value& value) {
  const Value fields = machine.send(value, "split", {machine.string(":"), 2});
  uri.set("user", machine.send(fields, "at", {0}));

  if (const Value password = machine.send(fields, "at", {1}); !password.is_nil()) {
    uri.set("password", password);
  }
}

Value stored_form(const Call& call, Instance& uri, std::string_view part, const Value& value) {
  Machine& machine = call.machine;

  if (part == "scheme") {
    return machine.send(value, "downcase");
  }
  if (part == "port" && value.is<String>()) {
    return is_text(machine, value, "") ? Value() : machine.send(value, "to_i");
  }
  if (part == "path" && is_of_class(uri, "ftp")) {
    if (machine.send(value, "include?", {machine.string(";type=")}).is_truthy()) {
      machine.refuse("pwc does not read the `;type=` of an FTP address", "leave it out");
    }
    return machine.string("/" + with_start(machine, value, "/", "%2F"));
  }
  return part == "query" || part == "fragment" ? escaped_part(call, part, value) : value;
}

}  // namespace uri_class
}  // namespace

void store_uri_part(const Call& call, Instance& uri, std::string_view part, Value value) {
  Machine& machine = call.machine;

  // A file has no login and no port, and its host is never nil.
  if (uri_class::is_of_class(uri, "file")) {
    if (part == "userinfo" || part == "port") {
      return;
    }
    if (part == "host" && (value.is_nil() || uri_class::is_text(machine, value, "localhost"))) {
      value = machine.string("");
    }
  }

  // Ruby reads a user as a whole login while the URI has no password.
  const bool is_login = part == "user" && !value.is_nil() && uri.get("password").is_nil();

  if (part != "userinfo" && !is_login) {
    uri.set(part, value.is_nil() ? value : uri_class::stored_form(call, uri, part, value));
  } else if (!value.is_nil()) {
    uri_class::store_userinfo(machine, uri, value);
  }
}

void add_uri_class(Library& library) {
  BuiltinClass& generic = library.define_class("URI::Generic");
  generic.class_methods.add({{"default_port", uri_class::default_port}});

  generic.methods.add({
      {"scheme user password host port path query opaque fragment", uri_class::part},
      {"userinfo", uri_class::userinfo},
      {"hostname", uri_class::hostname},
      {"default_port", uri_class::default_port},
      {"absolute? absolute relative?", uri_class::is_absolute},
      {"hierarchical?", uri_class::is_hierarchical},
      {"to_s", uri_class::to_s},
      {"inspect", uri_class::show},
      {"normalize", uri_class::normalize},
      {"== eql?", uri_class::equals, 1},
      {"scheme= userinfo= user= password= host= port= path= query= opaque= fragment=",
       uri_class::set_part, 1},
      {"hostname=", uri_class::set_hostname, 1},
  });
  generic.methods.refuse("open read find_proxy",
                         "compiling fetches nothing: put it in a job's `commands`");
  generic.methods.refuse("merge! normalize!", "use the method without the `!`");
  generic.methods.refuse("route_to route_from - select component typecode",
                         "read the parts with `host`, `path` and the like");

  library.define_class("URI::FTP").methods.add({{"path", uri_class::ftp_path}});
  library.define_class("URI::WS").methods.add({{"request_uri", uri_class::request_uri}});
  library.define_class("URI::HTTP")
      .methods.add({
          {"request_uri", uri_class::request_uri},
          {"authority origin", uri_class::authority},
      });
}

}  // namespace pwc::frontend::pbc::codecs
