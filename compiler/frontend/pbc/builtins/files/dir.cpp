#include <string>
#include <vector>

#include "compiler/frontend/pbc/builtins/files/glob.h"
#include "compiler/frontend/pbc/builtins/files/methods.h"
#include "compiler/frontend/pbc/builtins/files/project_paths.h"
#include "compiler/frontend/pbc/builtins/text/strings.h"
#include "runtime/support/utf8.h"

namespace pwc::frontend::pbc::files {
namespace {
namespace folders {

Array& array_of(Machine& machine, const std::vector<std::string>& paths) {
  std::vector<Value> elements;
  for (const std::string& path : paths) {
    if (!support::is_utf8(path)) {
      machine.refuse("this finds a file whose name is not UTF-8 text", "rename that file");
    }
    strings::push_string(machine, elements, path);
  }
  return machine.array(std::move(elements));
}

Value yield_each(const Call& call, const Value& names) {
  call.machine.send(names, "each", {}, call.block);
  return {};
}

Value find_matches(Call& call) {
  Machine& machine = call.machine;
  const std::vector<Value> options = call.take_keywords({"base", "flags", "sort"});

  const bool is_glob = call.name == "glob";
  const Value given_flags = is_glob && call.size() > 1 ? call[1] : options[1];
  const std::int64_t flags =
      given_flags.is_nil() ? 0 : machine.witness().pin(expect_number(machine, given_flags));

  std::vector<Value> patterns = is_glob ? std::vector{call[0]} : call.arguments;
  if (is_glob && call[0].is<Array>()) {
    patterns = call.array(0).items(machine);
  }

  std::vector<std::string> paths;
  for (const Value& pattern : patterns) {
    std::ranges::move(glob(machine, path_string(machine, pattern).text, options[0], flags),
                      std::back_inserter(paths));
  }

  Array& found = array_of(machine, paths);
  return is_glob && call.block != nullptr ? yield_each(call, found) : found;
}

// Ruby gives the names in the order of the disk, which any order may be.
Value children(Call& call) {
  call.take_keywords({"encoding"});
  std::vector<std::string> names = names_in(call.machine, expect_folder(call.machine, call[0]));

  if (call.name == "entries" || call.name == "foreach") {
    names.insert(names.begin(), {".", ".."});
  }
  return array_of(call.machine, names);
}

Value each_child(Call& call) {
  return yield_each(call, children(call));
}

Value exists(Call& call) {
  return find_target(call.machine, path_string(call.machine, call[0]).text).is_folder();
}

Value is_empty(Call& call) {
  const Target target = expect_target(call.machine, call[0], "rb_dir_s_empty_p");
  return target.is_folder() && names_in(call.machine, target).empty();
}

Value current(Call& call) {
  return home_path(call.machine);
}

}  // namespace folders
}  // namespace

void add_dir(Library& library) {
  MethodTable& dir = library.define_class("Dir").class_methods;

  dir.add({
      {"glob", folders::find_matches, {1, 3}},
      {"[]", folders::find_matches, {0, Arity::any}},
      {"children entries", folders::children, {1, 2}},
      {"each_child foreach", folders::each_child, {1, 2}, Trait::Iterates},
      {"exist? exists?", folders::exists, 1},
      {"empty?", folders::is_empty, 1},
      {"pwd getwd", folders::current, 0},
  });

  dir.refuse("chdir", "give `Dir.glob` a `base:`, and join the folder to the other paths");
  dir.refuse("new open", "use `Dir.children`");
  dir.refuse("home tmpdir",
             "it depends on who compiles the project; `$home` is the project's root");
  dir.refuse("chroot delete mkdir mktmpdir rmdir unlink", changes_nothing);
}

}  // namespace pwc::frontend::pbc::files
