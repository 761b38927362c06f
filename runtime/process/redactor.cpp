#include "runtime/process/redactor.h"

#include <algorithm>

#include <absl/strings/str_replace.h>

#include "runtime/el/java_text.h"
#include "runtime/support/files.h"
#include "runtime/support/properties.h"
#include "runtime/support/shell_words.h"

namespace pwc::process {
namespace {

// The result is where the end of the text starts to spell the secret, or else the text's size.
std::size_t start_of_unfinished(std::string_view text, std::string_view secret) {
  std::size_t start = text.size() - std::min(text.size(), secret.size() - 1);
  while (start < text.size() && !secret.starts_with(text.substr(start))) {
    ++start;
  }
  return start;
}

}  // namespace

void Redactor::reveal_in(el::RunFacts& facts) {
  facts.reveals_secrets = true;
  facts.on_reveal = [this](const std::string& variable, const std::string& value) {
    add(variable, value);
  };
}

bool Redactor::has_secrets() const {
  const std::lock_guard lock(mutex_);
  return !marks_.empty();
}

Redactor::Marks Redactor::marks() const {
  const std::lock_guard lock(mutex_);
  return marks_;
}

std::string Redactor::redact(std::string_view text) const {
  const std::lock_guard lock(mutex_);
  return absl::StrReplaceAll({text.data(), text.size()}, marks_);
}

std::string Redactor::redact_start(std::string& pending) const {
  const std::lock_guard lock(mutex_);

  std::size_t end = pending.size();
  for (const auto& [spelling, mark] : marks_) {
    end = std::min(end, start_of_unfinished(pending, spelling));
  }

  // The cut must not fall within a secret that is there in full.
  for (bool has_moved = true; has_moved;) {
    has_moved = false;
    for (const auto& [spelling, mark] : marks_) {
      const std::size_t start = pending.find(spelling, end - std::min(end, spelling.size() - 1));
      has_moved = has_moved || start < end;
      end = std::min(end, start);
    }
  }

  std::string done = absl::StrReplaceAll({pending.data(), end}, marks_);
  pending.erase(0, end);
  return done;
}

void Redactor::remove_files_with_secrets(const std::filesystem::path& folder) const {
  namespace fs = std::filesystem;
  if (!has_secrets()) {
    return;
  }

  std::error_code error;
  fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied,
                                         error);
  for (; !error && entry != fs::end(entry); entry.increment(error)) {
    std::error_code left;
    if (fs::is_regular_file(entry->symlink_status(left)) && is_in_file(entry->path())) {
      fs::remove(entry->path(), left);
    }
  }
}

bool Redactor::is_in_file(const std::filesystem::path& file) const {
  bool is_found = false;
  std::string pending;

  support::read_blocks(file, [&](std::string_view block) {
    const std::string whole = pending.append(block);
    const std::string start = redact_start(pending);
    is_found = is_found || start + pending != whole;
  });
  return is_found || redact(pending) != pending;
}

std::map<std::string, std::string> Redactor::secrets() const {
  const std::lock_guard lock(mutex_);
  return secrets_;
}

// What an expression has made of a secret comes without a variable.
void Redactor::add(const std::string& variable, const std::string& value) {
  if (value.empty()) {
    return;
  }

  const std::lock_guard lock(mutex_);
  for (const std::string& spelling :
       {value, support::properties_value(value), support::escape_quotes(value),
        el::url_encode(value), el::call(el::Function::XmlText, {value}, nullptr)}) {
    marks_.emplace(spelling, variable.empty() ? "***" : "$" + variable);
  }
  if (!variable.empty()) {
    secrets_[variable] = value;
  }
}

}  // namespace pwc::process
