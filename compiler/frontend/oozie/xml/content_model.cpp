#include "compiler/frontend/oozie/xml/content_model.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace pwc::frontend::oozie::xml {
namespace {

constexpr std::string_view oozie_prefix = "uri:oozie:";

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> words;

  while (!text.empty()) {
    const std::size_t end = std::min(text.find(separator), text.size());
    words.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return words;
}

std::vector<Slot> parse_slots(std::string_view text) {
  std::vector<Slot> slots;

  for (std::string_view word : split(text, ' ')) {
    Slot& slot = slots.emplace_back();
    slot.is_required = !word.ends_with('?') && !word.ends_with('*');
    slot.can_repeat = word.ends_with('+') || word.ends_with('*');

    const std::vector<std::string_view> typed =
        split(word.substr(0, word.find_first_of("?*+")), ':');
    slot.names = split(typed.front(), '|');
    slot.type = typed.size() > 1 ? typed.back() : "";
  }
  return slots;
}

ContentModel parse_declaration(const ElementDeclaration& declaration) {
  const bool allows_text = declaration.children == "#text";
  return {parse_slots(allows_text ? "" : declaration.children), parse_slots(declaration.attributes),
          allows_text};
}

struct Version {
  std::string_view since;
  std::string_view parent;
  ContentModel model;
};

// The key is a schema and an element. Of the versions that apply, the last wins.
using ModelIndex = std::map<std::pair<const Schema*, std::string_view>, std::vector<Version>>;

ModelIndex index_models() {
  ModelIndex index;

  for (const Schema& schema : schemas()) {
    for (const std::span<const ElementDeclaration> declarations :
         {common_declarations(), schema.declarations}) {
      for (const ElementDeclaration& declaration : declarations) {
        const std::vector<std::string_view> path = split(declaration.element, '/');
        const std::string_view parent = path.size() > 1 ? path.front() : "";
        index[{&schema, path.back()}].push_back(
            {declaration.since, parent, parse_declaration(declaration)});
      }
    }
  }

  for (auto& [key, versions] : index) {
    std::stable_partition(versions.begin(), versions.end(),
                          [](const Version& row) { return row.parent.empty(); });
  }
  return index;
}

}  // namespace

Dialect Dialect::of(std::string_view space) {
  if (!space.starts_with(oozie_prefix)) {
    return {};
  }

  const std::vector<std::string_view> parts = split(space.substr(oozie_prefix.size()), ':');
  const auto schema = std::ranges::find(schemas(), parts.empty() ? "" : parts[0], &Schema::family);
  if (schema == schemas().end()) {
    return {};
  }

  Dialect dialect{&*schema};
  for (const std::string_view version : dialect.all_versions()) {
    if (parts.size() == 2 && parts[1] == version) {
      dialect.version = version;
    }
  }
  return dialect;
}

std::vector<std::string_view> Dialect::all_versions() const {
  return split(schema->versions, ' ');
}

std::string Dialect::space() const {
  return std::string(oozie_prefix).append(schema->family).append(":").append(version);
}

const ContentModel& ContentModel::of(const Dialect& dialect, std::string_view parent,
                                     std::string_view element) {
  static const ModelIndex index = index_models();
  static const ContentModel text_only;

  const ContentModel* model = &text_only;
  if (const auto found = index.find({dialect.schema, element}); found != index.end()) {
    for (const Version& row : found->second) {
      if (row.since <= dialect.version && (row.parent.empty() || row.parent == parent)) {
        model = &row.model;
      }
    }
  }
  return *model;
}

const std::vector<std::string>& element_names() {
  static const std::vector<std::string> sorted = [] {
    std::set<std::string> names;
    for (const auto& [key, versions] : index_models()) {
      names.emplace(key.second);
      for (const Version& version : versions) {
        for (const Slot& slot : version.model.children) {
          for (const std::string_view name : slot.names) {
            names.emplace(name);
          }
        }
      }
    }
    return std::vector(names.begin(), names.end());
  }();
  return sorted;
}

bool is_element_name(std::string_view name) {
  return std::ranges::binary_search(element_names(), name, std::less<>());
}

std::optional<std::size_t> find_slot(const std::vector<Slot>& slots, std::string_view name) {
  for (std::size_t index = 0; index < slots.size(); ++index) {
    if (std::ranges::find(slots[index].names, name) != slots[index].names.end()) {
      return index;
    }
  }
  return std::nullopt;
}

}  // namespace pwc::frontend::oozie::xml
