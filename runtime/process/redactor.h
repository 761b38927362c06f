// A redactor keeps the secrets that an attempt has been given out of its logs and out of the store.

#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

#include "runtime/el/calls.h"

namespace pwc::process {

// Any thread may use a redactor.
class Redactor {
 public:
  // Each spelling of a secret maps to the mark that takes its place.
  using Marks = std::map<std::string, std::string>;

  Redactor() = default;

  explicit Redactor(Marks marks) : marks_(std::move(marks)) {}

  // The facts then render secrets, and tell the redactor of each.
  void reveal_in(el::RunFacts& facts);

  bool has_secrets() const;
  Marks marks() const;

  // Each secret becomes `$VARIABLE`, also where it is escaped for XML, a URL or the shell.
  std::string redact(std::string_view text) const;

  // This is for a text that comes in pieces. An end that may begin a secret is left in `pending`.
  std::string redact_start(std::string& pending) const;

  // Files at any depth are searched. What cannot be read or removed is left for pruning.
  void remove_files_with_secrets(const std::filesystem::path& folder) const;

  // The keys are the secrets' variables.
  std::map<std::string, std::string> secrets() const;

  void add(const std::string& variable, const std::string& value);

 private:
  bool is_in_file(const std::filesystem::path& file) const;

  mutable std::mutex mutex_;
  std::map<std::string, std::string> secrets_;
  Marks marks_;
};

}  // namespace pwc::process
