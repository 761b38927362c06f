#include "runtime/console/access/token_file.h"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include <fmt/core.h>

#include "runtime/console/http/message.h"
#include "runtime/support/descriptor.h"
#include "runtime/support/files.h"
#include "runtime/support/text.h"
#include "runtime/support/utf8.h"

namespace pwc::console::access {
namespace {

// The message goes on from the file and the line's number.
class LineFault : public std::runtime_error {
 public:
  LineFault(std::string_view line, std::string_view word, const std::string& problem)
      : std::runtime_error(fmt::format(
            "{}: {}", support::count_characters({line.data(), word.data()}) + 1, problem)) {}
};

std::string_view take_word(std::string_view& text) {
  text = support::trimmed(text);

  const std::string_view word = text.substr(0, text.find_first_of(" \t"));
  text.remove_prefix(word.size());
  return word;
}

}  // namespace

// The file gets its name when it is whole, so two consoles that start at once agree on the token.
void make_token_file(const std::filesystem::path& path) {
  std::error_code error;
  if (std::filesystem::exists(path, error)) {
    return;
  }

  std::string draft = path.string() + ".XXXXXX";
  const support::Descriptor file(::mkstemp(draft.data()));
  const bool is_made =
      file.is_open() && !support::write_all(file.number(), random_secret() + "\n") &&
      ::fsync(file.number()) == 0 && (::link(draft.c_str(), path.c_str()) == 0 || errno == EEXIST);
  const int reason = errno;

  if (file.is_open()) {
    ::unlink(draft.c_str());
  }
  if (!is_made) {
    throw std::runtime_error(
        fmt::format("{}: cannot make the token file: {}\nhelp: name another with --token-file",
                    path.string(), std::strerror(reason)));
  }
}

TokenFile::TokenFile(std::filesystem::path path, std::size_t least_length, Report report)
    : path_(std::move(path)),
      least_length_(least_length),
      report_(std::move(report)),
      is_followed_(std::filesystem::is_regular_file(path_)) {
  const std::vector<std::string> faults = load(support::read_file(path_));
  if (entries_.empty()) {
    throw std::runtime_error(faults.front());
  }
  std::ranges::for_each(faults, report_);
}

std::optional<Identity> TokenFile::identify(std::string_view token) {
  const Digest digest(token);
  const std::lock_guard lock(mutex_);
  refresh();

  const auto found = std::ranges::find(entries_, digest, &Entry::digest);
  return found == entries_.end() ? std::nullopt : std::optional(found->identity);
}

std::string TokenFile::first_token() {
  const std::lock_guard lock(mutex_);
  refresh();
  return entries_.front().token;
}

// Reading so small a file costs little more than asking for its time, which may not have changed.
void TokenFile::refresh() {
  if (is_followed_) {
    if (std::optional<std::string> text = support::read_file(path_); text != text_) {
      std::ranges::for_each(load(std::move(text)), report_);
    }
  }

  if (entries_.empty()) {
    throw http::Error(503, "no_tokens", "the console's token file is missing, or has no token");
  }
}

std::vector<std::string> TokenFile::load(std::optional<std::string> text) {
  const int reason = errno;
  text_ = std::move(text);
  entries_.clear();

  if (!text_) {
    return {fmt::format("{}: cannot read the tokens: {}", path_.string(), std::strerror(reason))};
  }

  const std::string lines =
      support::with_plain_line_ends(std::string(support::without_byte_order_mark(*text_)));
  std::string_view rest = lines;
  std::vector<std::string> faults;

  for (int number = 1; !rest.empty(); ++number) {
    try {
      add_line(support::take_until(rest, "\n"), entries_.empty() && faults.empty());
    } catch (const LineFault& fault) {
      faults.push_back(fmt::format("{}:{}:{}", path_.string(), number, fault.what()));
    }
  }

  if (entries_.empty() && faults.empty()) {
    faults.push_back(fmt::format("{}: the file has no token", path_.string()));
  }
  return faults;
}

void TokenFile::add_line(std::string_view line, bool is_first) {
  if (const std::optional<std::size_t> offset = support::find_bad_byte(line)) {
    throw LineFault(line, line.substr(*offset), "this is not UTF-8");
  }

  std::string_view rest = line;
  const std::string_view token = take_word(rest);
  const std::string_view role = take_word(rest);
  const std::string_view name = support::trimmed(rest);

  if (token.empty() || token.starts_with('#')) {
    return;
  }
  if (!std::ranges::all_of(token, [](char byte) { return byte > ' ' && byte <= '~'; })) {
    throw LineFault(line, token, "a token is of ASCII's visible characters alone");
  }
  if (token.size() < least_length_) {
    throw LineFault(line, token,
                    fmt::format("a token needs {} characters or more, since other hosts can reach "
                                "this console",
                                least_length_));
  }
  if (std::ranges::find(entries_, token, &Entry::token) != entries_.end()) {
    throw LineFault(line, token, "an earlier line has this token too");
  }

  // If later tokens could lack a role, deleting the first line would change the next one's.
  const bool is_operator = role == name_of(Role::Operator) || (role.empty() && is_first);
  if (!is_operator && role != name_of(Role::ReadOnly)) {
    throw LineFault(line, role,
                    "the role is `operator` or `read-only`, and only the first token may lack one");
  }

  entries_.push_back({std::string(token),
                      Digest(token),
                      {.name = std::string(name.empty() ? "console" : name),
                       .role = is_operator ? Role::Operator : Role::ReadOnly}});
}

}  // namespace pwc::console::access
