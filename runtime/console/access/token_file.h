// Each line of a token file is `TOKEN [ROLE [NAME]]`. docs/console-access.md has the rules.

#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/console/access/identity.h"
#include "runtime/console/access/secret.h"

namespace pwc::console::access {

// A secret that others can try over a network has at least so many characters.
inline constexpr std::size_t least_exposed_length = 16;

// Unless the file is there, this makes it, for its owner alone and with one random token.
void make_token_file(const std::filesystem::path& path);

// Any thread may call this. No message quotes a line.
class TokenFile {
 public:
  using Report = std::function<void(const std::string&)>;

  // A faulty line is reported, and lets nobody in. If that leaves no token at the start, the first
  // fault is thrown as a std::runtime_error.
  TokenFile(std::filesystem::path path, std::size_t least_length, Report report);

  // Both go by the file as it is now. They throw an http::Error while it has no token, since it may
  // just be being saved.
  std::optional<Identity> identify(std::string_view token);
  std::string first_token();

 private:
  struct Entry {
    std::string token;
    Digest digest;
    Identity identity;
  };

  void refresh();
  std::vector<std::string> load(std::optional<std::string> text);
  void add_line(std::string_view line, bool is_first);

  const std::filesystem::path path_;
  const std::size_t least_length_;
  const Report report_;

  // A pipe can be read only once.
  const bool is_followed_;

  std::mutex mutex_;
  std::optional<std::string> text_;
  std::vector<Entry> entries_;
};

}  // namespace pwc::console::access
