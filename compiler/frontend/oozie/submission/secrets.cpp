#include "compiler/frontend/oozie/submission/secrets.h"

#include <algorithm>
#include <array>
#include <utility>

#include "compiler/ir/without_holes.h"
#include "compiler/secrets/collector.h"
#include "runtime/el/calls.h"

namespace pwc::frontend::oozie {
namespace {

std::string without_expressions(std::string text) {
  for (std::size_t begin = 0; (begin = text.find("${", begin)) != std::string::npos;) {
    const std::size_t end = text.find('}', begin);
    text.erase(begin, end == std::string::npos ? end : end + 1 - begin);
  }
  return text;
}

// Such a property changes with each release, and a variable's name must not.
bool is_release_version(std::string_view name, std::string_view value) {
  constexpr auto release_words = std::to_array<std::string_view>(
      {"version", "ver", "release", "revision", "rev", "build", "commit", "sha", "timestamp"});
  const auto is_release_word = [&](const std::string& word) {
    return secrets::is_among(word, release_words);
  };

  const std::size_t digit = value.starts_with('v') ? 1 : 0;
  const std::size_t dot = value.find_first_not_of("0123456789", digit);
  return std::ranges::any_of(secrets::words_of(name), is_release_word) ||
         (dot != value.npos && dot > digit && value[dot] == '.');
}

// A scope names the job, the application or file, and the action or section.
std::vector<std::string> scope_of(source::Location place, Submission& submission) {
  if (!place.has_place()) {
    return {};
  }

  const source::File& file = submission.loader.context.files[place.file];
  const bool is_xml = secrets::without_blanks(file.text).starts_with('<');
  const xml::Element* root = is_xml ? submission.loader.document(file.path) : nullptr;
  if (root == nullptr) {
    return {submission.name};
  }
  if (!root->has_attribute("name")) {
    return {submission.name, file_name_for_secrets(file.path, submission)};
  }

  std::vector<std::string> scope{submission.name,
                                 without_expressions(root->attribute("name").value)};
  const auto after = std::ranges::partition_point(root->children, [&](const xml::Element& child) {
    return child.location.begin <= place.begin;
  });

  if (after != root->children.begin()) {
    const xml::Element& section = *(after - 1);
    scope.push_back(section.has_attribute("name") ? section.attribute("name").value : section.name);
  }
  return scope;
}

// A property that a secret comes from is one too, wherever else it goes. The properties stand in
// the text in the order in which they were read, which tells a password from a user of that name.
void mark_source_as_secret(const secrets::Found& found, std::string_view searched,
                           const EvaluatedText& evaluated, secrets::Collector& collector) {
  const auto begin = static_cast<std::size_t>(found.value.data() - searched.data());
  std::size_t position = 0;

  for (const EvaluatedText::Source& source : evaluated.sources) {
    const std::size_t start = searched.find(source.value, position);
    if (source.value.empty() || start == std::string_view::npos) {
      continue;
    }
    position = start + source.value.size();

    // A list of options has to stay one that can be split.
    const bool is_one_word = source.value.find_first_of(secrets::blank_bytes) == std::string::npos;
    if (start <= begin && begin + found.value.size() <= position &&
        (is_one_word || source.value == found.value)) {
      collector.learn(source.name, source.location);
    }
  }
}

secrets::Finds filled_secrets(std::string_view searched, source::Location place,
                              const DocumentLoader& loader) {
  return place.has_place()
             ? loader.caches.templates.secrets_in(searched, loader.context.files.text(place))
             : secrets::Finds();
}

// Each find is put in its place among the others, unless it overlaps one.
void add_finds(const secrets::Finds& more, secrets::Finds& finds) {
  for (const secrets::Found& found : more) {
    const auto next = std::ranges::find_if(finds, [&](const secrets::Found& other) {
      return other.value.data() + other.value.size() > found.value.data();
    });
    if (next == finds.end() || next->value.data() >= found.value.data() + found.value.size()) {
      finds.insert(next, found);
    }
  }
}

}  // namespace

std::string name_for_secrets(const xml::Element& application, const Submission& submission) {
  constexpr auto usual_files =
      std::to_array<std::string_view>({"job", "bundle", "coordinator", "workflow"});

  // Properties may refer to each other in a circle.
  constexpr int most_properties = 50;

  std::string name = application.attribute("name").value;
  Placeholder next = find_placeholder(name);

  for (int count = 0; count < most_properties && next.is_found(); ++count) {
    const std::string key(next.name);
    const Setting* setting = submission.unresolved.find(key);
    const bool is_usable = setting != nullptr &&
                           !spells_out_secret(key, *setting, submission.loader) &&
                           !is_release_version(key, ir::without_holes(setting->value));

    name.replace(next.begin, next.end - next.begin,
                 is_usable ? ir::without_holes(setting->value) : "");
    next = find_placeholder(name, next.begin);
  }

  const std::string file =
      submission.start.has_place() ? submission.loader.path_of(submission.start).stem() : "job";
  const bool adds_nothing = file == name || secrets::is_among(file, usual_files);
  return without_expressions(name) + (adds_nothing ? "" : " " + file);
}

std::string file_name_for_secrets(const std::filesystem::path& file, const Submission& submission) {
  const std::filesystem::path within = file.lexically_relative(submission.folder);
  return within.empty() ? file.filename() : within;
}

void leave_out_secret_properties(Configuration unresolved, Submission& submission) {
  const auto is_secret = [&](const auto& entry) {
    return spells_out_secret(entry.first, entry.second, submission.loader);
  };
  if (std::ranges::none_of(submission.configuration.settings(), is_secret)) {
    return;
  }

  for (const auto& [name, setting] : unresolved.settings()) {
    unresolved.set(name, without_secret(name, setting, submission));
  }
  resolve_without_secrets(unresolved, submission);
  submission.configuration = std::move(unresolved);
}

Setting without_secret(std::string_view name, const EvaluatedText& evaluated,
                       Submission& submission) {
  const secrets::Collector& collector = submission.loader.context.secrets;
  const source::Location origin = evaluated.origin();
  const auto search = [&](std::span<const std::string_view> values) {
    return collector.find_in_property(std::string(name), values.front(), origin);
  };

  EvaluatedText result = evaluated;
  leave_out_secrets(std::array{&result}, search, submission);
  return {std::move(result.value.text), origin, evaluated.is_known(), evaluated.location};
}

Setting without_secret(std::string_view name, const Setting& setting, Submission& submission) {
  if (!setting.is_known) {
    return setting;
  }

  Setting result = without_secret(
      name, EvaluatedText{el::Value::of_string(setting.value), setting.location}, submission);
  result.written = setting.written;
  return result;
}

void leave_out_secrets(std::span<EvaluatedText* const> texts, const SecretSearch& search,
                       Submission& submission) {
  secrets::Collector& collector = submission.loader.context.secrets;

  std::vector<std::string> searched;
  searched.reserve(texts.size());
  for (const EvaluatedText* evaluated : texts) {
    searched.push_back(ir::MaskedText(evaluated->value.text).bytes());
  }

  secrets::Finds finds = search(std::vector<std::string_view>(searched.begin(), searched.end()));
  secrets::number_namesakes(finds);

  auto next = finds.begin();
  for (std::size_t index = 0; index < texts.size(); ++index) {
    EvaluatedText& evaluated = *texts[index];
    const source::Location place = evaluated.origin();

    secrets::Finds own;
    for (; next != finds.end() && secrets::lies_in(*next, searched[index]); ++next) {
      submission.loader.budget.spend(cost::record + cost::of_search(evaluated.sources.size()));
      mark_source_as_secret(*next, searched[index], evaluated, collector);

      if (next->is_in_script) {
        collector.point_out(*next, place);
      } else {
        own.push_back(*next);
      }
    }

    add_finds(filled_secrets(searched[index], place, submission.loader), own);

    const auto stand_in = [&](const secrets::Found& found) {
      return collector.leave_out(
          {scope_of(evaluated.location, submission), found.name, std::string(found.value), place});
    };
    if (!own.empty() && evaluated.is_known()) {
      evaluated.value = el::Value::of_string(
          secrets::replace_finds(evaluated.value.text, searched[index], own, stand_in));
    }
  }
}

void resolve_without_secrets(Configuration& configuration, Submission& submission) {
  DocumentLoader& loader = submission.loader;

  std::vector<std::pair<std::string, std::string>> templates;
  for (const auto& [name, setting] : configuration.settings()) {
    if (find_placeholder(ir::without_holes(setting.value)).is_found()) {
      templates.emplace_back(name, ir::without_holes(setting.value));
    }
  }
  configuration.resolve(loader.context.settings.server, loader.budget, loader.context.diagnostics);

  for (const auto& [name, text] : templates) {
    const Setting& setting = *configuration.find(name);
    if (!spells_out_secret(name, setting, loader)) {
      continue;
    }

    EvaluatedText evaluated{el::Value::of_string(setting.value), setting.location};
    for (Placeholder next = find_placeholder(text); next.is_found();
         next = find_placeholder(text, next.end)) {
      if (const Setting* source = configuration.find(next.name)) {
        evaluated.sources.push_back(
            {std::string(next.name), ir::without_holes(source->value), source->location});
      }
    }
    configuration.set(name, without_secret(name, evaluated, submission));
  }
}

bool spells_out_secret(const std::string& name, const Setting& setting,
                       const DocumentLoader& loader) {
  const std::string value = ir::MaskedText(setting.value).bytes();
  return setting.is_known &&
         (!loader.context.secrets.find_in_property(name, value, setting.location).empty() ||
          !filled_secrets(value, setting.location, loader).empty());
}

bool holds_secret(const ir::Text& text) {
  return std::ranges::any_of(text.holes(), [](const ir::Text::Hole& hole) {
    const auto* called = std::get_if<plan::Call>(&hole.piece);
    return called != nullptr && called->function == pwc::el::Function::Secret;
  });
}

}  // namespace pwc::frontend::oozie
