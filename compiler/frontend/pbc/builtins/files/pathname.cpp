// A Pathname is an Instance that holds its String. What File or Dir can do is passed on to them.

#include <algorithm>
#include <string>
#include <vector>

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "compiler/frontend/pbc/builtins/core/calls.h"
#include "compiler/frontend/pbc/builtins/files/marked_text.h"
#include "compiler/frontend/pbc/builtins/files/methods.h"
#include "compiler/frontend/pbc/builtins/files/project_paths.h"
#include "compiler/frontend/pbc/partial/text_rules.h"
#include "compiler/frontend/pbc/ruby/checkout_path.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc::files {
namespace {
namespace pathnames {

// The arithmetic of paths works on strings, in which a date stays as it is.

MarkedText marked_path(const Call& call, std::size_t index) {
  call.machine.spend(std::ssize(call.text(index).literals()) / Budget::units_per_step);
  return {call.machine, call.text(index), "/."};
}

std::vector<std::string> names_of(const std::string& path) {
  return absl::StrSplit(path, '/', absl::SkipEmpty());
}

std::string_view without_end_slashes(std::string_view path) {
  return path.substr(0, path.find_last_not_of('/') + 1);
}

// Each `..` takes the name before it away. The root has nothing above it.
std::vector<std::string> clean_names_of(const std::string& path) {
  std::vector<std::string> names;

  for (const std::string& name : names_of(path)) {
    if (name == ".." && !names.empty() && names.back() != "..") {
      names.pop_back();
    } else if (name != "." && !(name == ".." && path.starts_with('/'))) {
      names.push_back(name);
    }
  }
  return names;
}

Value clean_text(Call& call) {
  const MarkedText path = marked_path(call, 0);

  std::string clean = path.bytes().starts_with('/') ? "/" : "";
  clean += absl::StrJoin(clean_names_of(path.bytes()), "/");
  return call.machine.string(path.restored(clean.empty() ? "." : clean));
}

// This takes `name` off the start of a relative path that has it there.
bool take_first(std::string_view& path, std::string_view name) {
  if (path.substr(0, path.find('/')) != name) {
    return false;
  }

  path.remove_prefix(std::min(path.find_first_not_of('/', name.size()), path.size()));
  return true;
}

// Only the `.` and `..` where the two paths meet are resolved.
Value sum_text(Call& call) {
  const MarkedText marked_left = marked_path(call, 0);
  const MarkedText marked_right = marked_path(call, 1);

  std::string_view left = without_end_slashes(marked_left.bytes());
  std::string_view right = marked_right.bytes();
  if (right.starts_with('/')) {
    return call[1];
  }

  const bool is_absolute = marked_left.bytes().starts_with('/');
  while (true) {
    const std::string_view last = left.substr(left.rfind('/') + 1);

    if (take_first(right, ".") || (left.empty() && is_absolute && take_first(right, ".."))) {
      continue;
    }
    if (last != "." && (left.empty() || last == ".." || !take_first(right, ".."))) {
      break;
    }
    left = without_end_slashes(left.substr(0, left.size() - last.size()));
  }

  const bool has_slash = left.empty() ? is_absolute : !right.empty();
  const ir::Text sum =
      marked_left.restored(left) + (has_slash ? "/" : "") + marked_right.restored(right);
  return call.machine.string(sum == "" ? "." : sum);
}

Value relative_text(Call& call) {
  Machine& machine = call.machine;
  const MarkedText path = marked_path(call, 0);
  const MarkedText base = marked_path(call, 1);

  if (path.bytes().starts_with('/') != base.bytes().starts_with('/')) {
    machine.raise("ArgumentError",
                  (path.bytes().starts_with('/') ? R"(different prefix: "/" and )"
                                                 : R"(different prefix: "" and )") +
                      inspect(machine, call[1]));
  }

  const std::vector<std::string> names = clean_names_of(path.bytes());
  const std::vector<std::string> base_names = clean_names_of(base.bytes());
  const auto [rest, base_rest] = std::ranges::mismatch(
      names, base_names, [&](const std::string& name, const std::string& base_name) {
        return are_equal(machine.witness(), path.restored(name), base.restored(base_name));
      });

  if (std::find(base_rest, base_names.end(), "..") != base_names.end()) {
    machine.raise("ArgumentError", "base_directory has ..: " + inspect(machine, call[1]));
  }

  std::vector<std::string> steps(base_names.end() - base_rest, "..");
  steps.insert(steps.end(), rest, names.end());
  return machine.string(steps.empty() ? "." : path.restored(absl::StrJoin(steps, "/")));
}

Value name_texts(Call& call) {
  const MarkedText path = marked_path(call, 0);

  std::vector<Value> names;
  for (const std::string& name : names_of(path.bytes())) {
    names.emplace_back(call.machine.string(path.restored(name)));
  }
  return call.machine.array(std::move(names));
}

// The path itself comes first, and then each folder that it names.
Value ancestor_texts(Call& call) {
  const MarkedText marked = marked_path(call, 0);
  std::vector<Value> paths{call[0]};

  std::string_view path = without_end_slashes(marked.bytes());
  while (path.find('/') != std::string_view::npos) {
    path = without_end_slashes(path.substr(0, path.rfind('/')));
    paths.emplace_back(call.machine.string(path.empty() ? "/" : marked.restored(path)));
  }
  return call.machine.array(std::move(paths));
}

// A slash sorts before every other character.
ir::Text sort_key(Machine& machine, const ir::Text& path) {
  const MarkedText marked(machine, path, "/");

  std::string key = marked.bytes();
  std::ranges::replace(key, '/', '\0');
  return marked.restored(key);
}

// The methods.

constexpr std::string_view path_variable = "path";

Value path_of(const Value& pathname) {
  return pathname.as<Instance>()->get(path_variable);
}

// An array of paths becomes an array of Pathnames.
Value pathname_of(Machine& machine, const Value& path) {
  if (auto* paths = path.as<Array>()) {
    std::vector<Value> elements = paths->items(machine);
    for (Value& element : elements) {
      element = pathname_of(machine, element);
    }
    return machine.array(std::move(elements));
  }

  auto& pathname = machine.make<Instance>(&machine.builtin_class("Pathname"));
  pathname.set(path_variable, machine.string(path_string(machine, path).text));
  return pathname;
}

Value computed(const Call& call, Function function, std::vector<Value> paths) {
  for (Value& path : paths) {
    path = path_string(call.machine, path);
  }

  Call inner{call.machine, Value(), call.name, std::move(paths)};
  return call_on_paths(inner, function);
}

Value passed_on(const Call& call, std::string_view owner, std::string_view name) {
  Call inner = forwarded(call, call.machine.builtin_class(owner), name);
  inner.arguments.insert(inner.arguments.begin(), path_of(call.self));
  return call.machine.send(inner);
}

Value yielded_if_block(const Call& call, const Value& elements, const Value& result = {}) {
  if (call.block == nullptr) {
    return elements;
  }

  call.machine.send(elements, "each", {}, call.block);
  return result;
}

Value create(Call& call) {
  return pathname_of(call.machine, path_string(call.machine, call[0]));
}

Value current(Call& call) {
  return pathname_of(call.machine, home_path(call.machine));
}

Value glob(Call& call) {
  Call inner = forwarded(call, call.machine.builtin_class("Dir"), "glob");
  inner.block = nullptr;
  return yielded_if_block(call, pathname_of(call.machine, call.machine.send(inner)));
}

Value to_s(Call& call) {
  return call.machine.string(expect_text(call.machine, path_of(call.self)));
}

Value show(Call& call) {
  return call.machine.string("#<Pathname:" + expect_text(call.machine, path_of(call.self)) + ">");
}

bool is_pathname(Machine& machine, const Value& value) {
  return machine.is_a(value, machine.builtin_class("Pathname"));
}

Value equals(Call& call) {
  return is_pathname(call.machine, call[0]) &&
         call.machine.send(path_of(call.self), "==", {path_of(call[0])}).is_truthy();
}

Value compare(Call& call) {
  Machine& machine = call.machine;
  if (!is_pathname(machine, call[0])) {
    return {};
  }

  const auto key = [&](const Value& pathname) -> Value {
    return machine.string(sort_key(machine, expect_text(machine, path_of(pathname))));
  };
  return machine.send(key(call.self), "<=>", {key(call[0])});
}

Value join(Call& call) {
  Value path = call.size() > 0 ? call.arguments.back() : call.self;

  for (std::size_t index = call.size(); index > 0; --index) {
    path = computed(call, sum_text, {index > 1 ? call[index - 2] : call.self, path});
  }
  return pathname_of(call.machine, path_string(call.machine, path));
}

Value parent(Call& call) {
  call.arguments = {call.machine.string("..")};
  return join(call);
}

Value clean(Call& call) {
  if (call[0].is_truthy()) {
    call.machine.refuse("pwc's `cleanpath` takes no argument", "use `realpath`");
  }
  return pathname_of(call.machine, computed(call, clean_text, {call.self}));
}

Value relative_from(Call& call) {
  return pathname_of(call.machine, computed(call, relative_text, {call.self, call[0]}));
}

Value each_name(Call& call) {
  return yielded_if_block(call, computed(call, name_texts, {call.self}));
}

Value each_ancestor(Call& call) {
  const Value paths = pathname_of(call.machine, computed(call, ancestor_texts, {call.self}));
  return yielded_if_block(call,
                          call.name == "ascend" ? paths : call.machine.send(paths, "reverse"));
}

Value is_absolute(Call& call) {
  return passed_on(call, "File", "absolute_path?").is_truthy() == (call.name == "absolute?");
}

Value is_root(Call& call) {
  return is_equal(call.machine, passed_on(call, "File", "basename"), call.machine.string("/"));
}

Value substitute(Call& call) {
  Call inner = forwarded(call, path_of(call.self), "sub");
  return pathname_of(call.machine, call.machine.send(inner));
}

Value with_extension(Call& call) {
  Machine& machine = call.machine;
  const Value path = path_of(call.self);

  const Value extension = machine.send(machine.builtin_class("File"), "extname", {path});
  const Value stem = machine.send(path, "delete_suffix", {extension});
  return pathname_of(machine, machine.string(expect_text(machine, stem) + call.text(0)));
}

Value as_in_file(Call& call) {
  return passed_on(call, "File", call.name == "each_line" ? "foreach" : call.name);
}

Value path_as_in_file(Call& call) {
  return pathname_of(call.machine, as_in_file(call));
}

Value is_empty(Call& call) {
  return passed_on(call, passed_on(call, "Dir", "exist?").is_truthy() ? "Dir" : "File", "empty?");
}

Value matches(Call& call) {
  Call inner = forwarded(call, call.machine.builtin_class("File"), "fnmatch?");
  inner.arguments.insert(inner.arguments.begin() + 1, path_of(call.self));
  return call.machine.send(inner);
}

Value entries(Call& call) {
  return pathname_of(call.machine, passed_on(call, "Dir", "entries"));
}

Value children(Call& call) {
  Machine& machine = call.machine;
  const Value folder = path_of(call.self);

  const Value names = machine.send(machine.builtin_class("Dir"), "children", {folder});
  if ((call.size() == 0 || call[0].is_truthy()) && expect_text(machine, folder) != ".") {
    for (Value& name : names.as<Array>()->items(machine)) {
      name = machine.send(machine.builtin_class("File"), "join", {folder, name});
    }
  }
  return pathname_of(machine, names);
}

Value each_child(Call& call) {
  const Value all = children(call);
  return yielded_if_block(call, all, all);
}

Value glob_below(Call& call) {
  Machine& machine = call.machine;

  Hash& options = machine.hash();
  options.store(machine, machine.symbol("base"), call.self);

  Call inner{machine, machine.builtin_class("Dir"), "glob", {call[0], call[1], options}, nullptr,
             true};
  const Value paths = machine.send(inner);
  for (Value& path : paths.as<Array>()->items(machine)) {
    path = computed(call, sum_text, {call.self, path});
  }
  return yielded_if_block(call, pathname_of(machine, paths));
}

}  // namespace pathnames
}  // namespace

void add_pathname(Library& library) {
  BuiltinClass& type = library.define_class("Pathname");

  library.define_module("Kernel").methods.add({{"Pathname", pathnames::create, 1}});
  type.class_methods.add({
      {"new", pathnames::create, 1},
      {"pwd getwd", pathnames::current, 0},
      {"glob", pathnames::glob, {1, 3}},
  });

  type.methods.add({
      {"to_s to_path", pathnames::to_s, 0},
      {"inspect", pathnames::show, 0},
      {"== === eql?", pathnames::equals, 1},
      {"<=>", pathnames::compare, 1},

      {"+ /", pathnames::join, 1},
      {"join", pathnames::join, {0, Arity::any}},
      {"parent", pathnames::parent, 0},
      {"cleanpath", pathnames::clean, {0, 1}},
      {"relative_path_from", pathnames::relative_from, 1},
      {"each_filename", pathnames::each_name, 0, Trait::Iterates},
      {"ascend descend", pathnames::each_ancestor, 0, Trait::Iterates},
      {"absolute? relative?", pathnames::is_absolute, 0},
      {"root?", pathnames::is_root, 0},
      {"sub", pathnames::substitute, {1, 2}},
      {"sub_ext", pathnames::with_extension, 1},
      {"fnmatch fnmatch?", pathnames::matches, {1, 2}},

      {"dirname split", pathnames::path_as_in_file, 0},
      {"basename expand_path realpath", pathnames::path_as_in_file, {0, 1}},
      {"extname exist? file? directory? symlink? readable? size size? zero?", pathnames::as_in_file,
       0},
      {"read binread readlines each_line open", pathnames::as_in_file, {0, 3}},

      {"empty?", pathnames::is_empty, 0},
      {"entries", pathnames::entries, 0},
      {"children", pathnames::children, {0, 1}},
      {"each_child", pathnames::each_child, {0, 1}, Trait::Iterates},
      {"glob", pathnames::glob_below, {1, 2}},
  });

  type.methods.refuse("each_entry find opendir", "use `glob` or `children`");
  type.methods.refuse(
      "atime birthtime ctime executable? ftype lstat mountpoint? mtime owned? readlink realdirpath "
      "stat writable?",
      differs_by_checkout);
  type.methods.refuse(
      "binwrite chmod chown delete make_link make_symlink mkdir mkpath rename rmdir rmtree "
      "truncate "
      "unlink utime write",
      changes_nothing);
}

}  // namespace pwc::frontend::pbc::files
