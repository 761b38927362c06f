#include "compiler/frontend/oozie/submission/missing_jobs.h"

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "compiler/frontend/oozie/submission/configuration.h"
#include "compiler/frontend/oozie/xml/sketch.h"
#include "runtime/plan/shape.h"
#include "runtime/support/uri.h"

namespace pwc::frontend::oozie {
namespace {

using xml::SketchedElement;

using UriPatterns = std::map<std::string_view, std::set<std::string>>;

void add_datasets(const xml::Sketch& sketch, UriPatterns& patterns) {
  std::string_view dataset;

  for (const SketchedElement& element : sketch.elements) {
    if (element.name == "dataset") {
      dataset = element.word_of("name");
    } else if (element.name == "uri-template") {
      patterns[dataset].insert(pattern_of_uri(element.first_text()));
    }
  }
}

// The values in an include's path are not known, so every file of its name counts.
void add_included_datasets(std::string_view path, const Context& context, UriPatterns& patterns) {
  const std::string_view name = path.substr(path.rfind('/') + 1);

  for (const project::Input& input : context.inputs.files) {
    if (input.path.native().ends_with(name) && input.path.filename() == name) {
      add_datasets(xml::sketch(context.files[context.files.load(input.path)].text), patterns);
    }
  }
}

}  // namespace

std::string pattern_of(std::string_view text) {
  std::string pattern;

  for (std::size_t open = 0; (open = text.find("${")) != text.npos;) {
    const std::size_t close = std::min(text.find('}', open), text.size());
    const bool is_number = is_time_field(text.substr(open + 2, close - open - 2));

    pattern.append(text.substr(0, open)).push_back(is_number ? plan::digits_hole : '*');
    text.remove_prefix(std::min(close + 1, text.size()));
  }
  return pattern.append(text);
}

std::string pattern_of_uri(std::string_view uri_template) {
  const std::string path = support::split_uri(support::normal_uri(pattern_of(uri_template))).path;
  return path.find('/') == std::string::npos ? "*/*" : "*" + path;
}

ir::MissingJobs jobs_sketched_in(const std::filesystem::path& file, const Context& context) {
  const xml::Sketch sketch = xml::sketch(context.files[context.files.load(file)].text);
  const auto has = [&](std::string_view name) {
    return std::ranges::count(sketch.elements, name, &SketchedElement::name) > 0;
  };

  if (has("workflow-app")) {
    return {};
  }
  if (!has("coordinator-app") && !has("bundle-app")) {
    return ir::MissingJobs::any_coordinators();
  }

  UriPatterns patterns;
  add_datasets(sketch, patterns);

  std::set<std::string_view> included;
  for (const SketchedElement& element : sketch.elements) {
    if (element.name == "include" && included.insert(element.first_text()).second) {
      add_included_datasets(element.first_text(), context, patterns);
    }
  }

  // A bundle may give its coordinators any names.
  ir::MissingJobs jobs{.ids = {"*@*"}};
  const std::set<std::string> any_uri{"*/*"};
  std::set<std::pair<bool, std::string_view>> events;

  for (const SketchedElement& element : sketch.elements) {
    // An output's tag may be what is misspelt.
    const std::string_view dataset = element.word_of("dataset");
    const bool is_input = element.name == "data-in";
    if ((dataset.empty() && element.name != "data-out") ||
        !events.emplace(is_input, dataset).second) {
      continue;
    }

    const auto known = patterns.find(dataset);
    const std::set<std::string>& uris = known != patterns.end() ? known->second : any_uri;
    (is_input ? jobs.needs : jobs.products).insert(uris.begin(), uris.end());
  }
  return jobs;
}

}  // namespace pwc::frontend::oozie
