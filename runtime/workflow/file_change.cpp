#include "runtime/workflow/file_change.h"

#include <filesystem>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "runtime/plan/evaluate.h"
#include "runtime/plan/shell_words.h"
#include "runtime/process/mounts.h"
#include "runtime/workflow/errors.h"
#include "runtime/workflow/glob.h"

namespace pwc::workflow {
namespace {

// Without `.`, `..`, doubled slashes or a slash at its end. A root is empty.
std::string normal_path(const std::string& path) {
  std::string normal = std::filesystem::path("/" + path).lexically_normal();
  normal.erase(normal.find_last_not_of('/') + 1);
  return normal;
}

void refuse_pattern_if_reckless(const FileChange& change, const std::string& pattern,
                                const std::vector<plan::Mount>& mounts) {
  const plan::Uri uri = plan::split_uri(pattern);
  const std::string path = normal_path(uri.path);

  if (uri.origin.empty() && !uri.path.starts_with('/')) {
    refuse(change, pattern.empty() ? "the path is empty" : "the path is relative");
  }
  if (path.empty()) {
    refuse(change, "it is the root of a file system");
  }

  // This is what `${folder}/*` becomes when the variable is empty.
  if (path.find_first_not_of("/*?") == std::string::npos) {
    refuse(change, "it is all that the root of a file system holds");
  }

  for (const plan::Mount& mount : mounts) {
    const plan::Uri root = plan::split_uri(mount.prefix);
    if (root.origin == uri.origin && normal_path(root.path) == path) {
      refuse(change, "it is the root of a mount");
    }
  }
}

}  // namespace

FileChange render_change(const plan::Expressions& expressions, const plan::FileOperation& operation,
                         const plan::Moment& moment) {
  FileChange change{operation.kind, plan::render(expressions, operation.path, moment),
                    plan::render(expressions, operation.argument, moment), operation.reach,
                    operation.skips_trash};
  absl::StripAsciiWhitespace(&change.path);
  absl::StripAsciiWhitespace(&change.argument);

  // A target with no server is on the source's.
  if (change.kind == FileChange::Kind::Move && change.argument.starts_with('/')) {
    change.argument.insert(0, plan::split_uri(change.path).origin);
  }
  return change;
}

std::string describe(const FileChange& change) {
  std::vector<std::string> words{std::string(plan::name_of(change.kind)), change.path};
  if (!change.argument.empty()) {
    words.push_back(change.argument);
  }
  return plan::quote_words(words);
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

void refuse_if_reckless(const FileChange& change, const std::vector<plan::Mount>& mounts) {
  if (change.kind == FileChange::Kind::Delete || change.kind == FileChange::Kind::Move) {
    for (const std::string& pattern : expand_braces(change.path)) {
      refuse_pattern_if_reckless(change, pattern, mounts);
    }
  }
}

void refuse(const FileChange& change, const std::string& reason) {
  throw StepError(
      change.kind == FileChange::Kind::Move ? "FS008" : "FS005",
      fmt::format("refused to {} `{}`: {}", plan::name_of(change.kind), change.path, reason));
}

}  // namespace pwc::workflow
