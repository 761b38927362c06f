#include "compiler/frontend/oozie/templates/templates.h"

#include <algorithm>
#include <utility>

#include <absl/strings/str_replace.h>

#include "compiler/frontend/oozie/templates/maven_resources.h"
#include "compiler/frontend/oozie/templates/tokens.h"
#include "compiler/secrets/names.h"
#include "runtime/support/properties.h"

namespace pwc::frontend::oozie::templates {

Templates::Templates(const std::vector<std::filesystem::path>& poms,
                     const project::Settings& settings, const source::Files& files)
    : given_(settings.properties.begin(), settings.properties.end()) {
  given_.insert(settings.default_properties.begin(), settings.default_properties.end());

  const secrets::Names names(settings.secrets);
  const auto note_secrets = [&](const Values& values) {
    for (const auto& [name, value] : values) {
      if (!value.empty() && names.is_secret(name, value)) {
        secrets_.emplace(name, value);
      }
    }
  };
  note_secrets(given_);

  source::Files reader = files.branch();
  MavenModule::Poms documents;
  for (const std::filesystem::path& pom : poms) {
    const pugi::xml_document& document = documents[pom] = read_maven_xml(pom, reader);
    if (!document.document_element()) {
      broken_poms_.push_back(pom);
    }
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

void Templates::fill(FilledText& filled, const std::filesystem::path& file) const {
  const bool is_xml = file.native().ends_with(".xml");
  const auto as_text = [&](std::string_view value) {
    return is_xml ? escaped_for_xml(value) : support::properties_value(value);
  };

  if (const Filtering* filtering = filtering_of(file)) {
    filled.replace(filtering->replacements_in(filled.text()));
  }
  if (given_.empty()) {
    return;
  }

  std::vector<Replacement> replacements;
  for (const Token& token :
       find_tokens(filled.text(), is_xml ? Forms::WithoutBrackets : Forms::WithLoose)) {
    if (const std::string* value = given(token.name)) {
      replacements.push_back({token.begin, token.end, as_text(*value)});
    }
  }
  filled.replace(replacements);
}

void Templates::filter(FilledText& bytes, const std::filesystem::path& file) const {
  // A filtered library would be broken, so no build that works filters one.
  const Filtering* filtering = filtering_of(file);
  if (filtering != nullptr && !filtering->takes_only_dotted_names &&
      bytes.text().find('\0') == std::string::npos) {
    bytes.replace(filtering->replacements_in(bytes.text()));
  }
}

const std::string* Templates::given(std::string_view name) const {
  const auto found = given_.find(name);
  return found == given_.end() ? nullptr : &found->second;
}

bool Templates::lacks(const std::filesystem::path& file, std::string_view name) const {
  const Filtering* filtering = filtering_of(file);
  return filtering != nullptr && !filtering->takes_only_dotted_names && filtering->lacks(name);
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
      if (set.filtering->takes_only_dotted_names) {
        presumed = presumed != nullptr ? presumed : set.filtering.get();
      } else if (set.holds(file)) {
        return set.filtering.get();
      }
    }
  }
  return presumed;
}

std::string escaped_for_xml(std::string_view value) {
  return absl::StrReplaceAll(
      std::string(value),
      {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&apos;"}});
}

}  // namespace pwc::frontend::oozie::templates
