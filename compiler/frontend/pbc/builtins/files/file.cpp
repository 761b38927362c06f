// These functions of File ask about a path of the project.

#include "compiler/frontend/pbc/builtins/files/methods.h"
#include "compiler/frontend/pbc/builtins/files/reading.h"
#include "compiler/frontend/pbc/builtins/text/strings.h"
#include "compiler/frontend/pbc/ruby/checkout_path.h"

namespace pwc::frontend::pbc::files {
namespace {
namespace probes {

Target target_of(const Call& call, source::Links links = source::Links::Follow) {
  return find_target(call.machine, path_string(call.machine, call[0]).text, links);
}

Value exists(Call& call) {
  return target_of(call).exists();
}

Value is_file(Call& call) {
  return target_of(call).is_file();
}

Value is_folder(Call& call) {
  return target_of(call).is_folder();
}

Value is_link(Call& call) {
  const Target target = target_of(call, source::Links::Keep);
  return target.exists() && target.type == source::FileType::symlink;
}

Value size(Call& call) {
  if (expect_target(call.machine, call[0], "rb_file_s_size").is_folder()) {
    call.machine.refuse("the size of a folder depends on its disk", "use `Dir.children`");
  }
  return read_bytes(call.machine, call[0]).size();
}

Value is_empty(Call& call) {
  return target_of(call).is_file() && read_bytes(call.machine, call[0]).empty();
}

Value size_unless_empty(Call& call) {
  return target_of(call).exists() && !is_empty(call).is_truthy() ? size(call) : Value();
}

Value real_path(Call& call) {
  Machine& machine = call.machine;

  Value path = path_string(machine, call[0]);
  if (!call[1].is_nil() && !expect_text(machine, path).literal_before(0).starts_with('/')) {
    path = machine.send(machine.builtin_class("File"), "join", {call[1], path});
  }
  return checkout_path(machine, expect_target(machine, path, "rb_check_realpath_internal").path);
}

}  // namespace probes
}  // namespace

void add_file(Library& library) {
  MethodTable& file = library.define_class("File").class_methods;

  for (MethodTable* table : {&file, &library.define_module("FileTest").class_methods}) {
    table->add({
        {"exist? exists? readable?", probes::exists, 1},
        {"file?", probes::is_file, 1},
        {"directory?", probes::is_folder, 1},
        {"symlink?", probes::is_link, 1},
        {"size", probes::size, 1},
        {"size?", probes::size_unless_empty, 1},
        {"zero? empty?", probes::is_empty, 1},
    });
    table->refuse(
        "atime birthtime blockdev? chardev? ctime executable? executable_real? ftype grpowned? "
        "identical? lstat mtime owned? pipe? readable_real? readlink realdirpath setgid? setuid? "
        "socket? stat sticky? world_readable? world_writable? writable? writable_real?",
        differs_by_checkout);
  }

  file.add({{"realpath", probes::real_path, {1, 2}}});
  file.refuse(
      "chmod chown delete lchmod lchown link lutime mkfifo rename symlink truncate umask unlink "
      "utime",
      changes_nothing);

  library.define_class("EOFError").parent = "IOError";
  library.define_class("SystemCallError").parent = "StandardError";
  library.define_module("Errno");
  for (const std::string_view name : {"Errno::EACCES", "Errno::EEXIST", "Errno::EISDIR",
                                      "Errno::ELOOP", "Errno::ENOENT", "Errno::ENOTDIR"}) {
    library.define_class(name).parent = "SystemCallError";
  }
}

}  // namespace pwc::frontend::pbc::files
