#include "compiler/frontend/oozie/templates/templates.h"

#include <algorithm>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include "compiler/frontend/oozie/templates/maven_resources.h"
#include "compiler/frontend/oozie/templates/tokens.h"
#include "compiler/secrets/names.h"
#include "runtime/support/properties.h"

namespace pwc::frontend::oozie::templates {
namespace {

std::string escaped_for_xml(std::string_view value) {
  return absl::StrReplaceAll(
      std::string(value),
      {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&apos;"}});
}

// Where it is not certain that Maven fills a name in, that is done only if Oozie could not.
bool takes(const Filtering& filtering, std::string_view name, Role role) {
  if (role == Role::Application) {
    return !filtering.is_presumed || is_dotted_name(name);
  }
  return !filtering.is_presumed && !filtering.project_defaults.contains(name);
}

// `$DAY` is no part of `$DAYS`.
bool runs_on(std::string_view token, std::string_view rest) {
  return token.starts_with('$') && !rest.empty() &&
         (absl::ascii_isalnum(rest.front()) || rest.front() == '_');
}

}  // namespace

Templates::Templates(const std::vector<std::filesystem::path>& poms,
                     const project::Settings& settings, const source::Files& files)
    : given_(settings.properties.begin(), settings.properties.end()) {
  given_.insert(settings.default_properties.begin(), settings.default_properties.end());
  for (const auto& [key, value] : given_) {
    if (!name_in_token(key).empty()) {
      tokens_.push_back(key);
    }
  }

  const secrets::Names names(settings.secrets);
  const auto note_secrets = [&](const Values& values) {
    for (const auto& [key, value] : values) {
      const std::string_view token = name_in_token(key);
      const std::string_view name = token.empty() ? key : token;

      if (!value.empty() && names.is_secret(name, value)) {
        secrets_.emplace(name, value);
      }
    }
  };
  note_secrets(given_);

  source::Files reader = files.branch();
  Poms documents;
  for (const std::filesystem::path& pom : poms) {
    pugi::xml_document document = read_maven_xml(pom, reader);
    if (!document.document_element()) {
      broken_poms_.push_back(pom);
    }
    documents.add(pom, std::move(document));
  }

  for (const std::filesystem::path& pom : poms) {
    const MavenModule module(pom, documents, settings, *reader.file_system());
    for (FilteredSet& set : filtered_sets_of(module, settings, reader)) {
      note_secrets(set.filtering->values);
      const std::string folder = set.folder;
      sets_.emplace(folder, std::make_shared<FilteredSet>(std::move(set)));
    }
  }
  reads_ = reader.reads();
}

void Templates::fill(FilledText& filled, const std::filesystem::path& file, Role role) const {
  // A filtered library would be broken, so no build that works filters one.
  const Filtering* filtering = filtering_of(file);
  if (filtering != nullptr && filled.text().find('\0') == std::string::npos) {
    filled.replace(filtering->replacements_in(
        filled.text(), [&](std::string_view name) { return takes(*filtering, name, role); }));
  }

  if (role != Role::Script) {
    fill_tokens(filled, file.native().ends_with(".xml"));
  }
}

void Templates::fill_tokens(FilledText& filled, bool is_xml) const {
  const std::string_view text = filled.text();
  std::map<std::size_t, const std::string*> starts;

  for (const std::string& token : tokens_) {
    for (std::size_t at = text.find(token); at != text.npos; at = text.find(token, at + 1)) {
      if (!runs_on(token, text.substr(at + token.size()))) {
        starts.emplace(at, &token);
      }
    }
  }

  std::vector<Replacement> replacements;
  for (const auto& [at, token] : starts) {
    if (replacements.empty() || replacements.back().end <= at) {
      const std::string& value = *given(*token);
      replacements.push_back({at, at + token->size(),
                              is_xml ? escaped_for_xml(value) : support::properties_value(value)});
    }
  }
  filled.replace(replacements);
}

const std::string* Templates::given(std::string_view name) const {
  const auto found = given_.find(name);
  return found == given_.end() ? nullptr : &found->second;
}

bool Templates::lacks(const std::filesystem::path& file, std::string_view name) const {
  const Filtering* filtering = filtering_of(file);
  return filtering != nullptr && !filtering->is_presumed && filtering->lacks(name);
}

secrets::Finds Templates::secrets_in(std::string_view filled, std::string_view written) const {
  secrets::Finds finds;

  for (const auto& [name, value] : secrets_) {
    if (written.find(name) == written.npos || written.find(value) != written.npos) {
      continue;
    }
    for (std::size_t at = filled.find(value); at != filled.npos;
         at = filled.find(value, at + value.size())) {
      finds.push_back({name, filled.substr(at, value.size())});
    }
  }
  return finds;
}

// The set of the innermost folder counts, but a presumed one only if there is no other.
const Filtering* Templates::filtering_of(const std::filesystem::path& file) const {
  const Filtering* presumed = nullptr;

  for (std::string_view folder = file.native(); !sets_.empty() && folder.starts_with('/');) {
    folder = folder.substr(0, folder.rfind('/'));

    for (auto [entry, end] = sets_.equal_range(folder); entry != end; ++entry) {
      const FilteredSet& set = *entry->second;
      if (!set.holds(file)) {
        continue;
      }
      if (!set.filtering->is_presumed) {
        return set.filtering.get();
      }
      presumed = presumed != nullptr ? presumed : set.filtering.get();
    }
  }
  return presumed;
}

}  // namespace pwc::frontend::oozie::templates
