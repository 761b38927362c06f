#include <algorithm>
#include <vector>

#include "compiler/frontend/pbc/builtins/text/methods.h"
#include "compiler/frontend/pbc/builtins/text/strings.h"
#include "compiler/frontend/pbc/spans/arrays.h"

namespace pwc::frontend::pbc::strings {
namespace {
namespace paths {

constexpr std::size_t nowhere = std::string::npos;

std::string path_at(const Call& call, std::size_t index) {
  std::string path = call.string(index);
  call.machine.spend(std::ssize(path) / 16);

  if (path.find('\0') != nowhere) {
    call.machine.raise("ArgumentError", "path name contains null byte");
  }
  return path;
}

std::string_view without_last_slashes(std::string_view path) {
  return path.substr(0, path.find_last_not_of('/') + 1);
}

std::string_view last_part(std::string_view path) {
  const std::string_view trimmed = without_last_slashes(path);
  return trimmed.empty() ? path.substr(0, 1) : trimmed.substr(trimmed.rfind('/') + 1);
}

std::string_view parent(std::string_view path) {
  const std::string_view trimmed = without_last_slashes(path);
  const std::string_view above = without_last_slashes(trimmed.substr(0, trimmed.rfind('/') + 1));
  if (above.empty()) {
    return path.starts_with('/') ? "/" : ".";
  }

  // Of several slashes at the root, one stays.
  return above.substr(std::max<std::size_t>(above.find_first_not_of('/'), 1) - 1);
}

// The dots with which a name starts begin no extension.
std::string_view extension_of(std::string_view name) {
  const std::size_t dot = name.rfind('.');
  return dot == nowhere || dot < name.find_first_not_of('.') ? "" : name.substr(dot);
}

Value plain_join(Call& call) {
  std::string joined;
  for (std::size_t index = 0; index < call.size(); ++index) {
    const std::string part = path_at(call, index);

    if (part.starts_with('/')) {
      joined.resize(without_last_slashes(joined).size());
    } else if (index > 0 && !joined.ends_with('/')) {
      joined += '/';
    }
    grow(call.machine, joined, part);
  }
  return call.machine.string(std::move(joined));
}

Value join(Call& call) {
  Machine& machine = call.machine;
  Array& parts = spans::flatten(machine, machine.array(call.arguments));
  return lifted(machine, plain_join, Trait::DigitBlind, {}, parts.items(machine));
}

Value plain_basename(Call& call) {
  const std::string path = path_at(call, 0);
  std::string_view name = last_part(path);

  std::string suffix = call.size() > 1 ? path_at(call, 1) : "";
  if (suffix == ".*") {
    suffix = extension_of(name);
  }
  if (name.ends_with(suffix) && name != suffix) {
    name.remove_suffix(suffix.size());
  }
  return new_string(call.machine, name);
}

Value basename(Call& call) {
  const bool is_blind = call.size() == 1 || is_blind_needle(call.text(1));
  return lifted(call.machine, plain_basename, blind_if(is_blind), {}, call.arguments);
}

Value dirname(Call& call) {
  const std::int64_t levels = call.size() > 1 ? call.integer(1) : 1;
  if (levels < 0) {
    call.machine.raise("ArgumentError", "negative level: " + std::to_string(levels));
  }

  const std::string path = path_at(call, 0);
  std::string_view folder = path;
  for (std::int64_t level = 0; level < std::min(levels, std::ssize(path) + 1); ++level) {
    folder = parent(folder);
  }
  return new_string(call.machine, folder);
}

Value extname(Call& call) {
  return new_string(call.machine, extension_of(last_part(path_at(call, 0))));
}

Value split(Call& call) {
  return call.machine.array({dirname(call), plain_basename(call)});
}

Value is_absolute(Call& call) {
  return path_at(call, 0).starts_with('/');
}

Value path_itself(Call& call) {
  return call.machine.string(path_at(call, 0));
}

// `.`, `..` and repeated slashes are taken out. The slashes at the root stay, as in Ruby.
std::string resolved(std::string_view path) {
  const std::size_t root = std::min(path.find_first_not_of('/'), path.size());
  std::string out(root, '/');

  for (std::size_t begin = root; begin < path.size();) {
    const std::size_t end = std::min(path.find('/', begin), path.size());
    const std::string_view part = Extent{begin, end}.of(path);
    begin = end + 1;

    if (part == "..") {
      out.resize(std::max(out.rfind('/'), root));
    } else if (!part.empty() && part != ".") {
      out.append(out.size() > root ? "/" : "").append(part);
    }
  }
  return out;
}

Value plain_expand(Call& call) {
  const auto needs_home = [&](std::string_view path) {
    return call[2].is_truthy() && path.starts_with('~');
  };

  std::string path = path_at(call, 0);
  if (!path.starts_with('/') && !needs_home(path) && !call[1].is_nil()) {
    const std::string base = path_at(call, 1);
    path = base + (base.empty() || base.ends_with('/') ? "" : "/") + path;
  }

  if (!path.starts_with('/')) {
    call.machine.refuse(needs_home(path) ? "this path depends on who compiles the project"
                                         : "this path depends on the folder in which pwc is run",
                        "start from an absolute path, such as `$home`");
  }
  return call.machine.string(resolved(path));
}

Value expand(Call& call) {
  return lifted(call.machine, plain_expand, Trait::DigitBlind, {},
                {call[0], call[1], call.name == "expand_path"});
}

// The receiver is the class, which is no operand.
template <Function plain>
Value of_path(Call& call) {
  return lifted(call.machine, plain, Trait::DigitBlind, {}, call.arguments);
}

void add_tables(Library& library) {
  BuiltinClass& file = library.define_class("File");

  file.constants["SEPARATOR"] = [](Machine& machine) { return Value(machine.string("/")); };
  file.constants["Separator"] = file.constants["SEPARATOR"];
  file.constants["PATH_SEPARATOR"] = [](Machine& machine) { return Value(machine.string(":")); };
  file.constants["ALT_SEPARATOR"] = [](Machine&) { return Value(); };

  file.class_methods.add({
      {"join", join, {0, Arity::any}},
      {"basename", basename, {1, 2}},
      {"dirname", of_path<dirname>, {1, 2}},
      {"extname", of_path<extname>, 1},
      {"split", of_path<split>, 1},
      {"path", of_path<path_itself>, 1},
      {"absolute_path?", of_path<is_absolute>, 1},
      {"expand_path absolute_path", expand, {1, 2}},
  });

  file.class_methods.refuse("fnmatch fnmatch?", "use a regular expression");
  file.class_methods.refuse(
      "binread foreach new open read readlines sysopen",
      "a plan depends on the project's sources alone; put shared values in a file for "
      "`load_macro`, or read the file in the job's command");
  file.class_methods.refuse(
      "atime birthtime blockdev? chardev? ctime directory? empty? executable? executable_real? "
      "exist? exists? file? ftype grpowned? identical? lstat mtime owned? pipe? readable? "
      "readable_real? readlink realdirpath realpath setgid? setuid? size size? socket? stat "
      "sticky? symlink? world_readable? world_writable? writable? writable_real? zero?",
      "a plan is built once for all dates, so it cannot look at the disk; test the file in the "
      "job's command, or `require` it as a product");
  file.class_methods.refuse(
      "binwrite chmod chown copy_stream delete for_fd lchmod lchown link lutime mkfifo pipe popen "
      "rename select symlink truncate try_convert umask unlink utime write",
      "compiling changes nothing on the disk; do this in the job's command");
}

}  // namespace paths
}  // namespace

void add_paths(Library& library) {
  paths::add_tables(library);
}

}  // namespace pwc::frontend::pbc::strings
