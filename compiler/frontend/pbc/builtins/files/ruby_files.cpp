#include "compiler/frontend/pbc/builtins/files/ruby_files.h"

#include <filesystem>
#include <optional>
#include <vector>

#include <absl/cleanup/cleanup.h>

#include "compiler/frontend/pbc/builtins/core/calls.h"
#include "compiler/frontend/pbc/builtins/files/methods.h"
#include "compiler/frontend/pbc/builtins/files/reading.h"
#include "compiler/frontend/pbc/interpreter/generated_code.h"
#include "compiler/frontend/pbc/interpreter/run.h"
#include "compiler/frontend/pbc/ruby/checkout_path.h"
#include "compiler/frontend/pbc/ruby/exceptions.h"
#include "compiler/frontend/pbc/ruby/procs.h"
#include "compiler/frontend/pbc/ruby/session.h"
#include "compiler/frontend/pbc/syntax/bad_bytes.h"

namespace pwc::frontend::pbc {
namespace files {
namespace {
namespace scripts {

// The value is made on first use, and kept for the rest of the evaluation.
template <class Make>
Value kept(Machine& machine, const std::string& name, Make make) {
  if (!machine.globals.contains(name)) {
    machine.will_change(0);
    const Value value = make();
    machine.globals[name] = value;
  }
  return machine.known_value(machine.globals[name]);
}

// Patriot has `$home/lib` in its load path.
Array& load_path(Machine& machine) {
  const Value folders = kept(machine, "$LOAD_PATH", [&]() -> Value {
    return machine.array({machine.string(home_path(machine).text + "/lib")});
  });

  kept(machine, "$:", [&] { return folders; });
  return expect_array(machine, folders);
}

bool is_explicit(const ir::Text& path) {
  const std::string_view start = path.literal_before(0);
  return start.starts_with('/') || start.starts_with("./") || start.starts_with("../");
}

// The load path comes first, and then the root if `tries_root`.
Target find_script(Machine& machine, const ir::Text& path, bool tries_root) {
  if (is_explicit(path)) {
    return find_target(machine, path);
  }

  Target target{.error = std::errc::no_such_file_or_directory};
  for (const Value& folder : std::vector(load_path(machine).items(machine))) {
    target = find_target(machine, path_string(machine, folder).text + "/" + path);
    if (target.is_file()) {
      return target;
    }
  }
  return tries_root ? find_target(machine, path) : target;
}

void expect_found(Machine& machine, const ir::Text& name, const ir::Text& path,
                  const Target& target) {
  if (!target.is_file()) {
    throw RubyError{make_exception(machine, "LoadError", "cannot load such file -- " + name),
                    missing_path(machine, path, target, "file")};
  }
}

void run_script(Machine& machine, const Target& target) {
  machine.will_change(0);
  const source::FileId file = load_target(machine, target).id;

  const CallerNote note(machine, "in the file that is loaded here");
  expect_usable_as_code(machine, file);

  const std::shared_ptr<Frame> frame =
      make_frame(machine, tree_of(machine, file).top, main_object(machine), nullptr);
  frame->definee = {&machine.builtin_class("Object"), false};

  // A file may add to the load path, and may ask `__FILE__ == $0` before it acts as a program.
  load_path(machine);
  const bool is_outermost = !machine.globals.contains("$0");
  machine.globals["$0"] = machine.globals["$PROGRAM_NAME"] = machine.string("patriot");

  const absl::Cleanup leave = [&] {
    if (is_outermost) {
      machine.globals.erase("$0");
      machine.globals.erase("$PROGRAM_NAME");
    }
  };
  run_frame(machine, *frame);
}

// A file counts as loaded from its start, so that two may require each other.
bool run_script_once(Machine& machine, const Target& target) {
  Hash& loaded =
      *kept(machine, "required files", [&]() -> Value { return machine.hash(); }).as<Hash>();

  const Value path = machine.string(target.path);
  if (loaded.find(machine, path)) {
    return false;
  }

  loaded.store(machine, path, true);
  try {
    run_script(machine, target);
  } catch (const RubyError&) {
    loaded.erase(machine, path);
    throw;
  }
  return true;
}

ir::Text with_extension(const ir::Text& name) {
  return name.literal_before(name.holes().size()).ends_with(".rb") ? name : name + ".rb";
}

std::filesystem::path calling_folder(const Machine& machine) {
  return machine.session().context.files[machine.place.file].path.parent_path();
}

Value load(Call& call) {
  Machine& machine = call.machine;
  if (call[1].is_truthy()) {
    machine.refuse("pwc's `load` wraps no file in a module",
                   "put a `module` around the file's code");
  }

  const ir::Text path = path_string(machine, call[0]).text;
  const Target target = find_script(machine, path, true);

  expect_found(machine, path, path, target);
  run_script(machine, target);
  return true;
}

// In a job this is the DSL's word. A class, a loaded file or `Kernel.require` gets Ruby's.
Value require(Call& call) {
  Machine& machine = call.machine;
  const ir::Text name = path_string(machine, call[0]).text;
  if (name.is_constant() && is_built_in_library(*name.constant())) {
    return false;
  }

  const Target target = find_script(machine, with_extension(name), false);
  if (!target.is_file() && !is_explicit(name)) {
    machine.refuse("pwc cannot load the library `" + machine.witness().pin(name) + "`",
                   "load a file of the project with `require_relative`, and call programs from a "
                   "job's commands");
  }

  expect_found(machine, name, with_extension(name), target);
  return run_script_once(machine, target);
}

Value require_relative(Call& call) {
  Machine& machine = call.machine;

  ir::Text name = path_string(machine, call[0]).text;
  if (!name.literal_before(0).starts_with('/')) {
    name = calling_folder(machine).native() + "/" + name;
  }

  const Target target = find_target(machine, with_extension(name));
  expect_found(machine, name, with_extension(name), target);
  return run_script_once(machine, target);
}

Value own_folder(Call& call) {
  return checkout_path(call.machine, calling_folder(call.machine));
}

Value make_main(Machine& machine) {
  auto& main = machine.make<Instance>(&machine.builtin_class("Object"));

  Proc& in_object = machine.native([](Call& call) {
    Call inner = forwarded(call, call.machine.builtin_class("Object"), call.name);
    return call.machine.send(inner);
  });
  for (const std::string_view name : {"include", "private", "public", "define_method"}) {
    machine.define_method(machine.singleton_of(main), name, in_object);
  }
  return main;
}

}  // namespace scripts
}  // namespace

void add_ruby_files(Library& library) {
  library.define_module("Kernel").methods.add({
      {"load", scripts::load, {1, 2}},
      {"require", scripts::require, 1},
      {"require_relative", scripts::require_relative, 1},
      {"__dir__", scripts::own_folder, 0},
  });
}

}  // namespace files

Code code_of(const std::string& text, source::FileId file) {
  return {text, {{0, {file, 0, static_cast<std::uint32_t>(text.size())}}}};
}

void expect_usable(Machine& machine, source::FileId file) {
  const source::Files& files = machine.session().context.files;

  diagnostics::Diagnostics found;
  if (!diagnostics::check_usable(files, file, found)) {
    fail_to_parse(machine, found.sorted(files).front());
  }
}

void expect_usable_as_code(Machine& machine, source::FileId file) {
  const source::Files& files = machine.session().context.files;

  diagnostics::Diagnostics found;
  if (files[file].path.extension() == ".erb") {
    expect_usable(machine, file);
  } else if (!check_usable_as_code(files, file, found)) {
    fail_to_parse(machine, found.sorted(files).front());
  }
}

const ast::Tree& tree_of(Machine& machine, source::FileId file) {
  Session& session = machine.session();

  const auto [entry, is_new] = session.parsed.try_emplace(std::to_string(support::index_of(file)));
  if (is_new) {
    entry->second = session.shared->parsed.get(entry->first, [&] {
      return parse(code_of(session.context.files[file].text, file), AfterMistake::GoOn);
    });
  }
  return accept_tree(machine, *entry->second);
}

Instance& main_object(Machine& machine) {
  return *files::scripts::kept(machine, "main", [&] {
            return files::scripts::make_main(machine);
          }).as<Instance>();
}

}  // namespace pwc::frontend::pbc
