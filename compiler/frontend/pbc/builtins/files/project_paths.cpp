#include "compiler/frontend/pbc/builtins/files/project_paths.h"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <utility>

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "compiler/diagnostics/rules.h"
#include "compiler/frontend/pbc/partial/example.h"
#include "compiler/frontend/pbc/partial/text_rules.h"
#include "compiler/frontend/pbc/ruby/checkout_path.h"
#include "compiler/frontend/pbc/ruby/exceptions.h"
#include "compiler/frontend/pbc/ruby/session.h"
#include "compiler/source/boundary.h"
#include "runtime/support/near_match.h"
#include "runtime/support/text.h"
#include "runtime/support/utf8.h"

namespace pwc::frontend::pbc::files {
namespace {

// This is Linux's limit.
constexpr int most_links = 40;

constexpr std::int64_t steps_per_name = 4;
constexpr std::size_t longest_path_shown = 200;

// What git keeps here is no source, and may hold a token.
constexpr std::string_view git_folder = ".git";

std::string joined(const std::string& folder, std::string_view name) {
  return fmt::format("{}{}{}", folder, folder.ends_with('/') ? "" : "/", name);
}

// The folder is taken off a path that starts with it.
bool take_folder(std::string_view& path, std::string_view folder) {
  folder = folder.substr(0, folder.find_last_not_of('/') + 1);
  if (!path.starts_with(folder) || (path != folder && path[folder.size()] != '/')) {
    return false;
  }

  path.remove_prefix(folder.size());
  return true;
}

// No message holds the root's own path, so that it is the same in every checkout.
std::string shown_path(Machine& machine, const ir::Text& path) {
  const std::string example = fmt::format("{}", Example(machine.witness(), path));

  std::string_view shown = example;
  if (shown.starts_with('/') &&
      take_folder(shown, machine.session().context.settings.root.native())) {
    shown = shown.size() > 1 ? shown.substr(1) : ".";
  }
  return support::shortened(shown, longest_path_shown);
}

[[noreturn]] void fail_outside(Machine& machine, const ir::Text& path) {
  machine.fail(
      diagnostics::rules::outside_project,
      fmt::format("`{}` leads out of the project, so it is not read", shown_path(machine, path)),
      "move the file into the project, or pass its values with `-D NAME=VALUE` and read "
      "`ENV['NAME']`");
}

[[noreturn]] void fail_to_look(Machine& machine, const std::string& path, std::error_code error) {
  machine.fail(diagnostics::rules::unreadable_file,
               fmt::format("cannot read `{}`: {}", shown_path(machine, path), error.message()));
}

void check_path_count(Machine& machine, std::size_t count) {
  if (count > most_paths) {
    machine.fail(diagnostics::rules::limit,
                 fmt::format("this file looks at more than {} paths", most_paths),
                 "start a pattern with `**` at a folder further down");
  }
}

const source::Status& status_of(Machine& machine, const std::string& path) {
  std::map<std::string, source::Status>& statuses = path_cache(machine).statuses;

  const auto [entry, is_new] = statuses.try_emplace(path);
  if (is_new) {
    entry->second = machine.session().context.file_system().status(path, source::Links::Keep);
    check_path_count(machine, statuses.size());
  }
  return entry->second;
}

// A walk leaves the project only as far as to get the error `outside_boundary`.
class Walk {
 public:
  Walk(Machine& machine, Target start) : machine_(machine), at_(std::move(start)) {}

  const Target& target() const { return at_; }

  void follow(const std::string& name, source::Links links) {
    std::deque<std::string> names{name};

    while (!names.empty() && at_.exists()) {
      const std::string next = std::move(names.front());
      names.pop_front();

      if (const source::Status* link = step(next, links)) {
        const std::vector<std::string> parts = absl::StrSplit(std::string(start_link(*link)), '/');
        names.insert(names.begin(), parts.begin(), parts.end());
      }
    }
  }

  void follow_path(const MarkedText& marked, std::string_view path, source::Links links) {
    for (bool is_last = false; !is_last && at_.exists();) {
      is_last = path.find('/') == std::string_view::npos;
      const ir::Text part = marked.restored(support::take_until(path, "/"));

      if (const std::optional<std::string> name = pinned_name(machine_, at_, part)) {
        follow(*name, is_last ? links : source::Links::Follow);
      } else {
        at_.error = std::errc::no_such_file_or_directory;
      }
    }
  }

 private:
  // The result is the link that has to be followed in the place of the name, if any.
  const source::Status* step(const std::string& name, source::Links links) {
    machine_.spend(steps_per_name + std::ssize(at_.path) / Budget::units_per_step);

    if (!at_.is_folder()) {
      at_.error = std::errc::not_a_directory;
    } else if (name == ".." && at_.path == at_.top) {
      at_.error = source::outside_boundary;
    } else if (name == "..") {
      at_.path = std::filesystem::path(at_.path).parent_path();
    } else if (name == git_folder) {
      machine_.refuse("what `.git` holds differs from one checkout to the next, so it is not read",
                      "pass the value with `-D NAME=VALUE`, and read `ENV['NAME']`");
    } else if (!name.empty() && name != ".") {
      return enter(name, links);
    }
    return nullptr;
  }

  const source::Status* enter(const std::string& name, source::Links links) {
    std::string path = joined(at_.path, name);
    const source::Status& status = status_of(machine_, path);

    if (status.error == std::errc::no_such_file_or_directory ||
        status.error == std::errc::filename_too_long) {
      at_.error = std::errc::no_such_file_or_directory;
      at_.missing = name;
    } else if (status.error) {
      fail_to_look(machine_, path, status.error);
    } else if (status.type == source::FileType::symlink && links == source::Links::Follow) {
      return &status;
    } else {
      at_.path = std::move(path);
      at_.type = status.type;
    }
    return nullptr;
  }

  // The result is the link's target, as a path from where the walk then is.
  std::string_view start_link(const source::Status& link) {
    std::string_view path = link.target.native();
    const source::FileSystem& file_system = machine_.session().context.file_system();

    if (++links_followed_ > most_links) {
      at_.error = std::errc::too_many_symbolic_link_levels;
    } else if (path.starts_with('/')) {
      at_.path = at_.top;
      if (!take_folder(path, at_.top) &&
          !take_folder(path, file_system.resolve(at_.top).native())) {
        at_.error = source::outside_boundary;
      }
    }
    return path;
  }

  Machine& machine_;
  Target at_;
  int links_followed_ = 0;
};

Target walk_to(Machine& machine, const ir::Text& path, source::Links links) {
  const MarkedText marked(machine, path, "/");
  std::string_view rest = marked.bytes();

  Target start = take_start(machine, marked, rest);
  if (marked.bytes().empty()) {
    start.error = std::errc::no_such_file_or_directory;
  }

  Walk walk(machine, std::move(start));
  walk.follow_path(marked, rest, links);
  return walk.target();
}

// A path is often written from the folder of the file that it stands in.
std::optional<std::string> path_from_root(Machine& machine, const std::string& path) {
  const Context& context = machine.session().context;
  const std::filesystem::path beside =
      (context.files[machine.place.file].path.parent_path() / path).lexically_normal();

  std::string_view rest = beside.native();
  if (path.starts_with('/') || !take_folder(rest, context.settings.root.native()) || rest.empty()) {
    return std::nullopt;
  }

  const std::string meant(rest.substr(1));
  return walk_to(machine, meant, source::Links::Follow).exists() ? std::optional(meant)
                                                                 : std::nullopt;
}

void help_to_find(Machine& machine, const ir::Text& path, const Target& target,
                  diagnostics::Diagnostic& finding) {
  if (!path.is_constant()) {
    finding.help(
        "a plan holds for every date: ask `File.exist?` first, or read the file in the job's "
        "command");
    return;
  }

  if (const std::optional<std::string> meant = path_from_root(machine, *path.constant())) {
    finding.note("a relative path starts at the project's root");
    finding.suggest(*path.constant(), *meant);
    return;
  }

  // A script may rescue the error for each of many files, and a search takes in the whole folder.
  constexpr std::size_t most_searches = 200;
  const bool searches = !target.missing.empty() && ++path_cache(machine).searches <= most_searches;

  const std::optional<std::string> near =
      searches ? support::near_match(target.missing, names_in(machine, target)) : std::nullopt;
  if (near) {
    finding.suggest(target.missing, *near);
  } else {
    finding.help(
        "a path starts at the project's root, which is `$home` and the folder of pwc.toml");
  }
}

[[noreturn]] void raise_errno(Machine& machine, const ir::Text& path, const Target& target,
                              std::string_view function, std::string_view wanted) {
  std::errc error = target.error;
  if (target.exists()) {
    error = target.is_folder() ? std::errc::is_a_directory : std::errc::not_a_directory;
  }

  const std::string_view type = error == std::errc::is_a_directory    ? "Errno::EISDIR"
                                : error == std::errc::not_a_directory ? "Errno::ENOTDIR"
                                : error == std::errc::too_many_symbolic_link_levels
                                    ? "Errno::ELOOP"
                                    : "Errno::ENOENT";
  const std::string lead = fmt::format("{} @ {} - ", make_error_code(error).message(), function);

  throw RubyError{make_exception(machine, type, lead + path),
                  missing_path(machine, path, target, wanted)};
}

}  // namespace

PathCache& path_cache(Machine& machine) {
  std::shared_ptr<PathCache>& cache = machine.session().paths;
  if (!cache) {
    cache = std::make_shared<PathCache>();
  }
  return *cache;
}

String& path_string(Machine& machine, const Value& path) {
  const bool converts = !path.is<String>() && machine.responds_to(path, "to_path");
  const Value given = converts ? machine.send(path, "to_path") : path;
  const ir::Text& text = expect_text(machine, given);

  if (text.literals().find('\0') != std::string::npos) {
    machine.raise("ArgumentError", "path name contains null byte");
  }
  return given.is<String>() ? *given.as<String>() : machine.string(text);
}

String& home_path(Machine& machine) {
  return checkout_path(machine, machine.session().context.settings.root);
}

Target take_start(Machine& machine, const MarkedText& marked, std::string_view& path) {
  const Context& context = machine.session().context;
  const std::string& root = context.settings.root.native();

  if (!path.starts_with('/') || take_folder(path, root)) {
    return {root, root};
  }
  for (const std::filesystem::path& folder : context.inputs.search_folders) {
    if (take_folder(path, folder.native())) {
      return {folder, folder};
    }
  }
  fail_outside(machine, marked.restored(path));
}

Target find_target(Machine& machine, const ir::Text& path, source::Links links) {
  Target target = walk_to(machine, path, links);
  if (target.error == source::outside_boundary) {
    fail_outside(machine, path);
  }
  return target;
}

Target find_in(Machine& machine, const Target& folder, const std::string& name,
               source::Links links) {
  Walk walk(machine, folder);
  walk.follow(name, links);

  if (walk.target().error == source::outside_boundary) {
    fail_outside(machine, joined(folder.path, name));
  }
  return walk.target();
}

std::optional<std::string> pinned_name(Machine& machine, const Target& folder,
                                       const ir::Text& name) {
  if (name.is_constant()) {
    return *name.constant();
  }

  std::vector<std::string> names{".", ".."};
  if (folder.is_folder()) {
    std::ranges::copy(names_in(machine, folder), std::back_inserter(names));
  }

  // If the day's own name is there, no other need be compared on all the days.
  const std::string example = fmt::format("{}", Example(machine.witness(), name));
  if (std::ranges::count(names, example) > 0 && are_equal(machine.witness(), name, example)) {
    return example;
  }

  const auto found = std::ranges::find_if(names, [&](const std::string& candidate) {
    return are_equal(machine.witness(), name, candidate);
  });
  return found != names.end() ? std::optional(*found) : std::nullopt;
}

const std::vector<std::string>& names_in(Machine& machine, const Target& folder) {
  PathCache& cache = path_cache(machine);

  if (!cache.listings.contains(folder.path)) {
    const source::Listing listing = machine.session().context.file_system().list(folder.path);
    if (listing.error) {
      fail_to_look(machine, folder.path, listing.error);
    }
    check_path_count(machine, cache.statuses.size() + listing.entries.size());

    std::vector<std::string>& names = cache.listings[folder.path];
    for (const source::FolderEntry& entry : listing.entries) {
      if (entry.path.filename() != git_folder) {
        names.push_back(entry.path.filename());
      }

      // A listing does not tell where a link leads.
      if (entry.type != source::FileType::symlink) {
        cache.statuses.try_emplace(entry.path, source::Status{entry.type});
      }
    }
  }

  const std::vector<std::string>& names = cache.listings[folder.path];
  machine.spend(std::ssize(names));
  return names;
}

diagnostics::Diagnostic missing_path(Machine& machine, const ir::Text& path, const Target& target,
                                     std::string_view wanted) {
  constexpr std::int64_t steps_to_word = 400;
  machine.spend(steps_to_word);

  const std::string shown = shown_path(machine, path);
  diagnostics::Diagnostic finding =
      machine.finding(diagnostics::rules::unreadable_file, machine.place,
                      target.exists() ? fmt::format("`{}` is not a {}", shown, wanted)
                                      : fmt::format("the project has no {} `{}`", wanted, shown));
  if (!target.exists()) {
    help_to_find(machine, path, target, finding);
  } else if (target.is_folder()) {
    finding.help("`Dir.glob` lists the files of a folder");
  }
  return finding;
}

Target expect_file(Machine& machine, const Value& path, std::string_view function) {
  const ir::Text text = path_string(machine, path).text;

  Target target = find_target(machine, text);
  if (!target.exists() || target.is_folder()) {
    raise_errno(machine, text, target, target.exists() ? "io_fread" : function, "file");
  }
  return target;
}

Target expect_folder(Machine& machine, const Value& path) {
  const ir::Text text = path_string(machine, path).text;

  Target target = find_target(machine, text);
  if (!target.is_folder()) {
    raise_errno(machine, text, target, "dir_initialize", "folder");
  }
  return target;
}

Target expect_target(Machine& machine, const Value& path, std::string_view function) {
  const ir::Text text = path_string(machine, path).text;

  Target target = find_target(machine, text);
  if (!target.exists()) {
    raise_errno(machine, text, target, function, "file");
  }
  return target;
}

}  // namespace pwc::frontend::pbc::files
