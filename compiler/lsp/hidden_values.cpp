#include "compiler/lsp/hidden_values.h"

#include <algorithm>
#include <vector>

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include "compiler/ir/without_holes.h"
#include "compiler/secrets/addresses.h"
#include "compiler/secrets/commands.h"
#include "compiler/secrets/findings.h"

namespace pwc::lsp {
namespace {

constexpr const char* secret_mark = "***";

}  // namespace

HiddenValues::HiddenValues(Analysis& analysis, const CompiledUnit& unit)
    : names_(analysis.settings().secrets) {
  for (const auto& [place, value] : analysis.compilation().secret_places) {
    add(value);
  }
  for (const auto* table :
       {&analysis.settings().properties, &analysis.settings().default_properties}) {
    for (const auto& [name, value] : *table) {
      for (const secrets::Found& found : secrets::find_in_setting(names_, name, value)) {
        add(found.value);
      }
    }
  }

  for (const source::FileId file : unit.symbols->files()) {
    add_secrets_of(analysis.files()[file]);
  }
  for (const ir::Symbols::Scope& scope : unit.symbols->scopes()) {
    for (const auto& [name, place, value] : scope.variables) {
      const std::string* text = value ? value->constant() : nullptr;
      const std::string_view written = place.has_place() ? analysis.files().text(place) : "";

      if (text != nullptr && !holds_secret(*text) &&
          (names_.is_secret(name, *text) || fills_in_secret(written, *value))) {
        add(*text);
      }
    }
  }
  add_derived_values(*unit.symbols, analysis.files());
}

void HiddenValues::add_secrets_of(const source::File& file) {
  for (const secrets::Found& found : secrets::find_in_source(names_, file)) {
    add(found.value);
  }
}

// What is made of a secret and no longer holds it, such as its reverse, is a secret too. So is a
// value whose variable or key says so.
void HiddenValues::add_derived_values(const ir::Symbols& symbols, const source::Files& files) {
  const auto& values = symbols.values();
  const auto shows_secret = [&](const auto& entry) {
    return std::ranges::any_of(entry.second, [&](const ir::Symbols::Value& value) {
      return holds_secret(ir::without_holes(value.text));
    });
  };

  for (std::size_t known = SIZE_MAX; known != secrets_.size();) {
    known = secrets_.size();

    for (const auto& [place, own] : values) {
      const auto inner = values.lower_bound({place.file, place.begin, 0});
      const auto after = values.lower_bound({place.file, place.end, 0});
      const source::Location outer = place;
      const bool reads_secret = std::any_of(inner, after, [&](const auto& entry) {
        return entry.first != outer && ir::holds(outer, entry.first) && shows_secret(entry);
      });

      for (const ir::Symbols::Value& value : own) {
        const std::string& text = ir::without_holes(value.text);
        if (!holds_secret(text) &&
            (reads_secret || fills_in_secret(files.text(place), value.text))) {
          add(text);
        }
      }
    }
  }
}

// A secret's name that is in the source and not in the value has given way to the secret. A plan
// would have a call there.
bool HiddenValues::fills_in_secret(std::string_view written, const ir::Text& value) const {
  const std::string& text = ir::without_holes(value);
  const auto is_call = [](const ir::Text::Hole& hole) {
    return std::holds_alternative<plan::Call>(hole.piece);
  };
  if (std::ranges::any_of(value.holes(), is_call)) {
    return false;
  }

  // A path is taken for the place of a secret, but here it may hold one.
  const std::string sample = absl::StrReplaceAll(text, {{"/", "-"}});
  const std::vector<std::string> words = absl::StrSplit(
      std::string(written), absl::ByAnyChar("${}@%<>#[]()'\" \t\n,=/:;"), absl::SkipEmpty());

  return std::ranges::any_of(words, [&](const std::string& word) {
    return text.find(word) == std::string::npos && names_.is_secret(word, sample);
  });
}

void HiddenValues::add(std::string_view secret) {
  if (!secret.empty()) {
    secrets_.emplace(secret);
  }
}

bool HiddenValues::holds_secret(std::string_view value) const {
  return std::ranges::any_of(secrets_, [&](const std::string& secret) {
    return value.find(secret) != std::string_view::npos;
  });
}

// Of secrets that start at the same place, the longest is replaced.
std::string HiddenValues::shown(std::string_view name, std::string value) const {
  secrets::Finds finds = secrets::find_in_setting(names_, name, value);
  secrets::append(finds, secrets::find_in_shell_script(names_, value));

  std::vector<std::pair<std::string, std::string>> replacements;
  for (const secrets::Found& found : finds) {
    replacements.emplace_back(found.value, secret_mark);
  }
  for (const std::string& secret : secrets_) {
    replacements.emplace_back(secret, secret_mark);
  }

  absl::StrReplaceAll(replacements, &value);
  return value;
}

std::string without_credentials(const Analysis& analysis, const std::string& product) {
  const secrets::Names names(analysis.settings().secrets);
  std::string shown;
  const char* from = product.data();

  for (const secrets::Found& found : secrets::find_in_urls(names, product)) {
    shown.append(from, found.value.data()).append(secret_mark);
    from = found.value.data() + found.value.size();
  }
  return shown.append(from, product.data() + product.size());
}

}  // namespace pwc::lsp
