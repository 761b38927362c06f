#include "compiler/frontend/oozie/coordinator/dataset_summaries.h"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "compiler/frontend/unit_builder.h"
#include "compiler/ir/importer.h"
#include "compiler/ir/without_holes.h"

namespace pwc::frontend::oozie::coordinator {
namespace {

// Whether `{name}` lacks its `$` depends on which properties a job has, whatever their values.
bool has_bare_brace(const xml::Element& element) {
  const auto is_in = [](const xml::Text& text) {
    const std::string& value = text.value;
    for (std::size_t at = 0; (at = value.find('{', at)) != std::string::npos; ++at) {
      if (at == 0 || value[at - 1] != '$') {
        return true;
      }
    }
    return false;
  };

  return is_in(element.text) ||
         std::ranges::any_of(element.attributes, is_in, &xml::Attribute::text) ||
         std::ranges::any_of(element.children, has_bare_brace);
}

DatasetSummary summarise(const xml::Element& root, const ProcessingZone& processing_zone,
                         ApplicationReader& reader) {
  const diagnostics::Diagnostics& findings = reader.loader().context.diagnostics;
  DatasetSummary summary;

  for (const xml::Element& element : root.children) {
    if (element.name == "include") {
      EvaluatedText path = reader.evaluate_fully(element.text, el::Phase::Setting);
      reader.require_value(path);
      summary.eager_elements.push_back(&element);
    }
    if (!is_included_dataset(element)) {
      continue;
    }

    const std::size_t findings_before = findings.size();
    const std::string name = read_dataset(element, processing_zone, reader).name;
    if (reader.has_failed || !summary.declarations.emplace(name, &element).second) {
      return {};
    }
    if (findings.size() > findings_before || has_bare_brace(element)) {
      summary.eager_elements.push_back(&element);
    }
  }

  // The values of properties that hold secrets are not compared.
  summary.is_sound = !reader.has_failed && std::ranges::all_of(reader.names_read, [&](auto& name) {
    const Setting* setting = reader.configuration.find(name);
    return setting == nullptr || setting->value.is_constant();
  });
  return summary;
}

struct Trial {
  DatasetSummary summary;
  std::vector<std::string> names_read;
  std::size_t steps = 0;
};

// This works in a unit that is thrown away, so that the job which happens to ask first is left as
// the others are.
Trial try_out(const xml::Element& root, const ProcessingZone& processing_zone,
              const ApplicationReader& asking) {
  const DocumentLoader& asker = asking.loader();
  const UnitBuilder scratch(asker.context.environment, asker.context.stop);
  Budget budget(asker.context.stop);
  DocumentLoader loader(scratch.context(), budget, asker.locator, asker.caches);

  ir::Importer importer(asking.program, scratch.context().program);
  Submission submission(loader);
  submission.configuration = asking.configuration;
  submission.configuration.import_values(importer);

  ApplicationReader reader(submission, submission.configuration);
  Trial trial;
  try {
    trial.summary = summarise(root, processing_zone, reader);
    trial.steps = trial.summary.is_sound ? budget.spent() : 0;
  } catch (const Budget::Exhausted&) {
    trial.summary = {};
  }

  const std::set<std::string> names(reader.names_read.begin(), reader.names_read.end());
  trial.names_read.assign(names.begin(), names.end());
  return trial;
}

std::string key_of(const xml::Element& root, const ProcessingZone& processing_zone,
                   const std::vector<std::string>& names, const Configuration& configuration) {
  std::string key =
      fmt::format("{} {}", support::index_of(root.location.file), processing_zone.suffix);

  for (const std::string& name : names) {
    if (const Setting* setting = configuration.find(name)) {
      const std::string& value = ir::without_holes(setting->value);
      key += fmt::format(" {} {} {} {}", setting->is_known, setting->value.is_constant(),
                         value.size(), value);
    } else {
      key += " unset";
    }
  }
  return key;
}

}  // namespace

std::shared_ptr<const DatasetSummary> DatasetSummaries::of(const xml::Element& root,
                                                           const ProcessingZone& processing_zone,
                                                           ApplicationReader& reader) {
  OfFile& file = **files_.get(root.location.file, [] { return std::make_unique<OfFile>(); });
  const std::lock_guard lock(file.mutex);

  for (const auto& [names, by_values] : file.entries) {
    const std::string key = key_of(root, processing_zone, names, reader.configuration);
    if (const auto known = by_values.find(key); known != by_values.end()) {
      reader.budget().spend_once(key, known->second.steps);
      return known->second.summary;
    }
  }

  Trial trial = try_out(root, processing_zone, reader);
  const std::string key = key_of(root, processing_zone, trial.names_read, reader.configuration);
  const Entry& entry = file.entries[trial.names_read][key] = {
      std::make_shared<const DatasetSummary>(std::move(trial.summary)), trial.steps};

  reader.budget().spend_once(key, entry.steps);
  return entry.summary;
}

}  // namespace pwc::frontend::oozie::coordinator
