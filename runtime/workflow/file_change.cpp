#include "runtime/workflow/file_change.h"

#include <filesystem>
#include <optional>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "runtime/plan/evaluate.h"
#include "runtime/plan/mounts.h"
#include "runtime/support/shell_words.h"
#include "runtime/workflow/errors.h"
#include "runtime/workflow/glob.h"

namespace pwc::workflow {
namespace {

void refuse_if_root(const FileChange& change, const std::string& pattern,
                    const std::vector<plan::Mount>& mounts) {
  const std::string place = support::normal_uri(pattern);
  const std::string path =
      std::filesystem::path("/" + support::split_uri(pattern).path).lexically_normal();

  if (path.find_first_not_of('/') == std::string::npos) {
    refuse(change, "it is the root of a file system");
  }

  // This is what `${folder}/*` becomes when the variable is empty.
  if (path.find_first_not_of("/*?") == std::string::npos) {
    refuse(change, "it is all that the root of a file system holds");
  }

  for (const plan::Mount& mount : mounts) {
    if (support::normal_uri(mount.prefix) == place) {
      refuse(change, "it is the root of a mount");
    }
  }
}

// The root of a file system keeps its slash.
std::string without_end_slashes(const std::string& text) {
  support::Uri uri = support::split_uri(text);
  while (uri.path.size() > 1 && uri.path.ends_with('/')) {
    uri.path.pop_back();
  }
  return uri.origin + uri.path;
}

std::string file_system_named_by(const std::string& uri) {
  return support::normal_uri(support::split_uri(uri).origin + "/");
}

}  // namespace

FileChange render_change(const plan::Expressions& expressions, const plan::FileOperation& operation,
                         const plan::Moment& moment) {
  FileChange change{operation.kind, plan::render(expressions, operation.path, moment),
                    plan::render(expressions, operation.argument, moment), operation.depth,
                    operation.skips_trash};
  absl::StripAsciiWhitespace(&change.path);
  absl::StripAsciiWhitespace(&change.argument);

  // A target with no server is on the source's. Hadoop's shell would read a slash at its end as
  // asking for a folder, and Oozie does not.
  if (change.kind == FileChange::Kind::Move) {
    change.argument = without_end_slashes(
        support::on_name_node(change.argument, support::split_uri(change.path).origin + "/"));
  }

  for (const plan::Property& setting : operation.settings) {
    change.client.options.push_back(fmt::format("-D{}={}", expressions.strings[setting.name],
                                                plan::render(expressions, setting.value, moment)));
  }
  return change;
}

std::string describe(const FileChange& change) {
  std::vector<std::string> words{std::string(plan::name_of(change.kind)), change.path};
  if (!change.argument.empty()) {
    words.push_back(change.argument);
  }
  return support::quote_words(words);
}

unsigned parse_mode(const std::string& text) {
  constexpr std::string_view all_rights = "rwxrwxrwx";

  if (text.size() == 3 && text.find_first_not_of("01234567") == std::string::npos) {
    return static_cast<unsigned>(std::stoul(text, nullptr, 8));
  }

  if (text.size() != all_rights.size() + 1 ||
      text.find_first_not_of("rwxtT-", 1) != std::string::npos) {
    throw StepError("FS010",
                    fmt::format("`{}` is no mode: write one like 755 or -rwxr-xr-x", text));
  }

  unsigned mode = 0;
  for (const char right : text.substr(1)) {
    mode = mode * 2 + (right == '-' || right == 'T' ? 0 : 1);
  }
  return mode | (absl::ascii_tolower(text.back()) == 't' ? 01000U : 0U);
}

// Where Oozie has no code, it gives the name of the exception's class.
const char* failure_code(FileChange::Kind kind) {
  switch (kind) {
    case FileChange::Kind::Delete:
      return "FS005";
    case FileChange::Kind::MakeFolder:
      return "FS004";
    case FileChange::Kind::Move:
      return "FS008";
    case FileChange::Kind::Touch:
      return "Exception";
    default:
      return "IOException";
  }
}

bool drops_table(const FileChange& change, const std::vector<plan::Mount>& mounts) {
  return change.kind == FileChange::Kind::Delete && support::scheme_of(change.path) == "hcat" &&
         !plan::local_place(mounts, change.path);
}

bool may_be_changed(const std::string& uri, const std::vector<plan::Mount>& mounts) {
  const std::optional<plan::LocalPlace> place = plan::local_place(mounts, uri);
  if (!place || place->is_mounted) {
    return true;
  }

  // `file://data/x` names a host `data`.
  return support::is_uri(uri) && place->folder == "/";
}

void require_changeable(const std::string& uri, std::string_view verb,
                        const std::vector<plan::Mount>& mounts) {
  const auto fail = [&](const char* code, const char* reason) {
    throw StepError(code, fmt::format("refused to {} `{}`: {}", verb, uri, reason));
  };

  if (uri.empty()) {
    fail("IllegalArgumentException", "the path is empty");
  }
  if (!support::is_uri(uri) && !uri.starts_with('/')) {
    fail("FS011", "the path is relative");
  }
  if (may_be_changed(uri, mounts)) {
    return;
  }

  if (support::is_uri(uri)) {
    fail("FS001", "it names another host; a path on this one starts with `file:///`");
  }
  fail("FS001",
       "it has no scheme, and the plan names no name node for it; set `nameNode` and build the "
       "plan again, or for a path on this host put `file://` before it or give it a mount");
}

void require_safe(const FileChange& change, const std::vector<plan::Mount>& mounts) {
  const bool is_move = change.kind == FileChange::Kind::Move;

  // Braces can lead anywhere, so each path that they stand for is held to the rules.
  require_changeable(change.path, plan::name_of(change.kind), mounts);
  for (const std::string& pattern : expand_braces(change.path)) {
    require_changeable(pattern, plan::name_of(change.kind), mounts);

    if (is_move || change.kind == FileChange::Kind::Delete) {
      refuse_if_root(change, pattern, mounts);
    }
  }

  if (is_move) {
    require_changeable(change.argument, "move to", mounts);
  }
  if (is_move && file_system_named_by(change.path) != file_system_named_by(change.argument)) {
    throw StepError("FS007",
                    fmt::format("cannot move `{}` to `{}`, which is on another file system",
                                change.path, change.argument));
  }
}

void refuse(const FileChange& change, const std::string& reason) {
  throw StepError(
      failure_code(change.kind),
      fmt::format("refused to {} `{}`: {}", plan::name_of(change.kind), change.path, reason));
}

}  // namespace pwc::workflow
