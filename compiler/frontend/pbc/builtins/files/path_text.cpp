// These functions of File work on the text of a path, and look at no file.

#include <algorithm>
#include <vector>

#include "compiler/frontend/pbc/builtins/files/glob.h"
#include "compiler/frontend/pbc/builtins/files/methods.h"
#include "compiler/frontend/pbc/builtins/files/project_paths.h"
#include "compiler/frontend/pbc/builtins/text/strings.h"
#include "compiler/frontend/pbc/ruby/checkout_path.h"
#include "compiler/frontend/pbc/spans/arrays.h"

namespace pwc::frontend::pbc::files {
namespace {
namespace paths {

constexpr std::size_t nowhere = std::string::npos;

std::string path_at(const Call& call, std::size_t index) {
  std::string path = call.string(index);
  call.machine.spend(std::ssize(path) / 16);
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
    strings::grow(call.machine, joined, part);
  }
  return call.machine.string(std::move(joined));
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
  return strings::new_string(call.machine, name);
}

Value basename(Call& call) {
  const bool is_blind = call.size() == 1 || strings::is_blind_needle(call.text(1));
  return strings::lifted(call.machine, plain_basename, strings::blind_if(is_blind), {},
                         call.arguments);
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
  return strings::new_string(call.machine, folder);
}

Value extname(Call& call) {
  return strings::new_string(call.machine, extension_of(last_part(path_at(call, 0))));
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
    const std::string_view part = path.substr(begin, end - begin);
    begin = end + 1;

    if (part == "..") {
      out.resize(std::max(out.rfind('/'), root));
    } else if (!part.empty() && part != ".") {
      out.append(out.size() > root ? "/" : "").append(part);
    }
  }
  return out;
}

// The arguments are the path, and the folders at which a relative one starts, nearest first.
Value plain_expand(Call& call) {
  std::string path = path_at(call, 0);

  for (std::size_t index = 1; index < call.size() && !path.starts_with('/'); ++index) {
    const std::string base = path_at(call, index);
    path.insert(0, base + (base.empty() || base.ends_with('/') ? "" : "/"));
  }
  return call.machine.string(resolved(path));
}

Value plain_match(Call& call) {
  return matches_pattern(call.machine, path_at(call, 0), path_at(call, 1),
                         call.size() > 2 ? call.integer(2) : 0);
}

// The receiver is the class, which is no operand.
template <Function plain, Trait trait = Trait::DigitBlind>
Value lifted(Call& call) {
  return strings::lifted(call.machine, plain, trait, {}, call.arguments);
}

// The first `count` arguments are paths.
template <Function function, std::size_t count = 1>
Value on_paths(Call& call) {
  for (std::size_t index = 0; index < std::min(count, call.size()); ++index) {
    call.arguments[index] = path_string(call.machine, call[index]);
  }
  return call_on_paths(call, function);
}

Value join(Call& call) {
  Machine& machine = call.machine;
  call.arguments = spans::flatten(machine, machine.array(call.arguments)).items(machine);
  return on_paths<lifted<plain_join>, SIZE_MAX>(call);
}

Value expand(Call& call) {
  Machine& machine = call.machine;
  call.arguments.resize(call[1].is_nil() ? 1 : 2);

  bool is_relative = true;
  for (std::size_t index = 0; index < call.size() && is_relative; ++index) {
    const std::string_view start = path_string(machine, call[index]).text.literal_before(0);
    if (start.starts_with('~') && call.name == "expand_path") {
      machine.refuse("this path depends on who compiles the project",
                     "start from the project's root, which is `$home`");
    }
    is_relative = !start.starts_with('/');
  }

  if (is_relative) {
    call.arguments.emplace_back(home_path(machine));
  }
  return on_paths<lifted<plain_expand>, SIZE_MAX>(call);
}

void add_tables(Library& library) {
  BuiltinClass& file = library.define_class("File");

  file.constants["SEPARATOR"] = [](Machine& machine) { return Value(machine.string("/")); };
  file.constants["Separator"] = file.constants["SEPARATOR"];
  file.constants["PATH_SEPARATOR"] = [](Machine& machine) { return Value(machine.string(":")); };
  file.constants["ALT_SEPARATOR"] = [](Machine&) { return Value(); };

  for (const auto& [name, flag] : {std::pair("FNM_NOESCAPE", match_flags::no_escape),
                                   {"FNM_PATHNAME", match_flags::path_name},
                                   {"FNM_DOTMATCH", match_flags::dot_match},
                                   {"FNM_CASEFOLD", match_flags::case_fold},
                                   {"FNM_EXTGLOB", match_flags::braces}}) {
    file.constants[name] = [number = flag](Machine&) { return number; };
  }

  file.class_methods.add({
      {"join", join, {0, Arity::any}},
      {"basename", on_paths<basename>, {1, 2}},
      {"dirname", on_paths<lifted<dirname>>, {1, 2}},
      {"extname", on_paths<lifted<extname>>, 1},
      {"split", on_paths<lifted<split>>, 1},
      {"path", on_paths<lifted<path_itself>>, 1},
      {"absolute_path?", on_paths<lifted<is_absolute>>, 1},
      {"expand_path absolute_path", expand, {1, 2}},
      {"fnmatch fnmatch?", on_paths<lifted<plain_match, Trait::Pure>, 2>, {2, 3}},
  });
}

}  // namespace paths
}  // namespace

void add_path_text(Library& library) {
  paths::add_tables(library);
}

}  // namespace pwc::frontend::pbc::files
