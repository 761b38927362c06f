#include "runtime/process/redactor.h"

#include <algorithm>

#include <absl/strings/str_replace.h>

#include "runtime/plan/java_text.h"
#include "runtime/plan/secrets.h"
#include "runtime/plan/shell_words.h"

namespace pwc::process {
namespace {

constexpr std::string_view seal_opener = "${sealed:";

// Where the end of the text starts to spell the secret, or else the text's size.
std::size_t start_of_unfinished(std::string_view text, std::string_view secret) {
  std::size_t start = text.size() - std::min(text.size(), secret.size() - 1);
  while (start < text.size() && !secret.starts_with(text.substr(start))) {
    ++start;
  }
  return start;
}

}  // namespace

void Redactor::reveal_in(plan::RunFacts& facts) {
  facts.reveals_secrets = true;
  facts.on_reveal = [this](const std::string& variable, const std::string& value) {
    add(variable, value);
  };
}

bool Redactor::has_secrets() const {
  const std::lock_guard lock(mutex_);
  return !for_people_.empty();
}

std::string Redactor::redact(std::string_view text) const {
  const std::lock_guard lock(mutex_);
  return absl::StrReplaceAll({text.data(), text.size()}, for_people_);
}

std::string Redactor::redact_start(std::string& pending) const {
  const std::lock_guard lock(mutex_);

  std::size_t end = pending.size();
  for (const auto& [spelling, mark] : for_people_) {
    end = std::min(end, start_of_unfinished(pending, spelling));
  }

  // The cut must not fall within a secret that is there in full.
  for (bool has_moved = true; has_moved;) {
    has_moved = false;
    for (const auto& [spelling, mark] : for_people_) {
      const std::size_t start = pending.find(spelling, end - std::min(end, spelling.size() - 1));
      has_moved = has_moved || start < end;
      end = std::min(end, start);
    }
  }

  std::string done = absl::StrReplaceAll({pending.data(), end}, for_people_);
  pending.erase(0, end);
  return done;
}

std::string Redactor::seal(std::string_view data) const {
  const std::lock_guard lock(mutex_);
  return absl::StrReplaceAll({data.data(), data.size()}, for_data_);
}

std::string Redactor::unseal(std::string_view data) {
  std::string plain;

  for (std::size_t start = 0; (start = data.find(seal_opener)) != std::string_view::npos;) {
    plain += data.substr(0, start);
    data.remove_prefix(start + seal_opener.size());

    const std::string variable(data.substr(0, data.find('}')));
    if (variable.size() == data.size() || !plan::is_secret_variable(variable)) {
      plain += seal_opener;
      continue;
    }

    const std::string value = plan::read_secret(variable);
    add(variable, value);
    plain += plan::properties_value(value);
    data.remove_prefix(variable.size() + 1);
  }
  return plain.append(data);
}

void Redactor::add(const std::string& variable, const std::string& value) {
  if (value.empty()) {
    return;
  }

  const std::lock_guard lock(mutex_);
  for (const std::string& spelling :
       {value, plan::properties_value(value), plan::escape_quotes(value), plan::url_encode(value),
        plan::call(plan::Function::XmlText, {value}, nullptr)}) {
    for_people_.emplace(spelling, "$" + variable);
  }

  // A step's data is a properties file.
  for_data_.emplace(plan::properties_value(value), std::string(seal_opener) + variable + "}");
}

}  // namespace pwc::process
