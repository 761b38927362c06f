// A path is followed one name at a time, and never beyond the project. So not even an error can
// tell what lies outside, nor what the project's own folder is called.

#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "compiler/frontend/pbc/builtins/files/marked_text.h"
#include "compiler/frontend/pbc/ruby/machine.h"
#include "compiler/source/file_system.h"

namespace pwc::frontend::pbc::files {

// One PBC file may use this much, over all its dates.
constexpr std::size_t most_paths = 200'000;
constexpr std::size_t most_files = 10'000;
constexpr std::size_t most_bytes_read = std::size_t{256} << 20;

// Each evaluation of a file asks the same questions, and the file system gets each once.
struct PathCache {
  std::map<std::string, source::Status> statuses;
  std::map<std::string, std::vector<std::string>> listings;

  std::set<std::string> files_read;
  std::size_t bytes_read = 0;

  // So many missing names were compared with those of their folders.
  std::size_t searches = 0;

  std::map<std::string, std::string> saved_bytes;
};

PathCache& path_cache(Machine& machine);

// A target is where a path leads.
struct Target {
  // The top is the root, or the folder of a PATH that is not under the root.
  std::string top;

  // The path is absolute, and has no links below the top. After an error it is the last one found.
  std::string path;
  source::FileType type = source::FileType::directory;

  std::errc error{};

  // This is the name that was not found.
  std::string missing;

  bool exists() const { return error == std::errc(); }

  bool is_file() const { return exists() && type == source::FileType::regular; }

  bool is_folder() const { return exists() && type == source::FileType::directory; }
};

// This takes a String, or what has `to_path`.
String& path_string(Machine& machine, const Value& path);

// The result is `$home`, at which a relative path starts.
String& home_path(Machine& machine);

// The top at which a path starts is taken off it. Any other absolute path fails. The path has the
// marks of `marked`.
Target take_start(Machine& machine, const MarkedText& marked, std::string_view& path);

// These fail if the path leaves the project. One that depends on the date is compared with the
// names that there are, so the file is evaluated once for each that it matches, and once for none.
Target find_target(Machine& machine, const ir::Text& path,
                   source::Links links = source::Links::Follow);
Target find_in(Machine& machine, const Target& folder, const std::string& name,
               source::Links links = source::Links::Follow);

// A name that depends on the date gives nothing unless the folder has it.
std::optional<std::string> pinned_name(Machine& machine, const Target& folder,
                                       const ir::Text& name);

// The names are sorted.
const std::vector<std::string>& names_in(Machine& machine, const Target& folder);

// The finding says what is wrong with a path that leads to no `wanted`, a "file" or a "folder".
diagnostics::Diagnostic missing_path(Machine& machine, const ir::Text& path, const Target& target,
                                     std::string_view wanted);

// These raise Ruby's `Errno`, whose message names the `function` of Ruby's that has failed.
Target expect_file(Machine& machine, const Value& path, std::string_view function = "rb_sysopen");
Target expect_folder(Machine& machine, const Value& path);
Target expect_target(Machine& machine, const Value& path, std::string_view function);

}  // namespace pwc::frontend::pbc::files
