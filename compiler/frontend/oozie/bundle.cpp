#include "compiler/frontend/oozie/bundle.h"

#include <map>
#include <utility>

#include <absl/strings/match.h>
#include <fmt/core.h>

#include "compiler/frontend/oozie/coordinator/times.h"
#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/submission/missing_jobs.h"
#include "compiler/frontend/oozie/submission/secrets.h"

namespace pwc::frontend::oozie {
namespace {

class BundleReader {
 public:
  BundleReader(Submission& submission, Bundle& bundle)
      : reader_(submission, bundle.configuration), bundle_(bundle) {}

  void read() {
    const xml::Element& root = *bundle_.root;
    evaluate(root.attribute("name"));
    read_kick_off(root["controls"]["kick-off-time"].text);

    for (const xml::Element* entry : root.all("coordinator")) {
      read_entry(*entry);
    }
  }

 private:
  using Properties = std::vector<std::pair<std::string, Setting>>;

  void read_kick_off(const xml::Text& text) {
    const EvaluatedText time = evaluate_fully(text);
    if (time.word().empty()) {
      return;
    }

    if (const auto timestamp = coordinator::read_timestamp(time, reader_)) {
      bundle_.kick_off = timestamp->instant;
    }
  }

  // Oozie evaluates the whole bundle, the entries that are not enabled too.
  void read_entry(const xml::Element& element) {
    Bundle::Entry& entry = bundle_.entries.emplace_back();
    entry.properties = read_properties(element["configuration"]);
    entry.name = evaluate_fully(element.attribute("name"));
    entry.path = evaluate_fully(element["app-path"].text);
    reader_.require_value(entry.path);
    const EvaluatedText enabled = evaluate(element.attribute("enabled"));
    const EvaluatedText critical = evaluate(element.attribute("critical"));

    append_missing(reader_.submission.missing, reader_.missing);
    reader_.missing.clear();

    entry.is_critical = absl::EqualsIgnoreCase(critical.word(), "true");
    if (has_new_name(entry.name) && enabled.is_known()) {
      entry.is_enabled =
          !element.has_attribute("enabled") || absl::EqualsIgnoreCase(enabled.word(), "true");
    }

    DocumentLoader& loader = reader_.loader();
    loader.claim(entry.path, coordinator_kind, loader.folder_of(element.location),
                 bundle_.configuration);
  }

  Properties read_properties(const xml::Element& configuration) {
    Properties properties;

    for (const xml::Element& property : configuration.children) {
      const EvaluatedText name = evaluate(property["name"].text);
      const EvaluatedText value = evaluate(property["value"].text);
      properties.emplace_back(name.word(), without_secret(name.word(), value, reader_.submission));
    }
    return properties;
  }

  bool has_new_name(const EvaluatedText& name) {
    const auto [first, is_new] = names_.try_emplace(name.word(), name.location);

    if (!is_new && name.is_known()) {
      reader_
          .report(diagnostics::rules::duplicate_name, name.location,
                  fmt::format("two coordinators of the bundle are named `{}`", name.word()))
          .note(first->second, "the first is here")
          .help("rename one of them");
      return false;
    }
    return true;
  }

  EvaluatedText evaluate(const xml::Text& text) {
    return reader_.evaluate(text, el::Phase::Bundle);
  }

  EvaluatedText evaluate_fully(const xml::Text& text) {
    return reader_.evaluate_fully(text, el::Phase::Bundle);
  }

  ApplicationReader reader_;
  Bundle& bundle_;
  std::map<std::string, source::Location> names_;
};

coordinator::StartedCoordinator start_entry(const Bundle& bundle, const Bundle::Entry& entry,
                                            const xml::Element& coordinator,
                                            Submission& submission) {
  if (coordinator.space == "uri:oozie:coordinator:0.1") {
    submission.loader.context.diagnostics
        .report(diagnostics::rules::schema, coordinator.location,
                "a bundle cannot start a coordinator of schema 0.1")
        .note(entry.path.location, "it is started here")
        .help("use `uri:oozie:coordinator:0.2` or later");
  }

  Configuration configuration = bundle.configuration;
  for (const auto& [key, setting] : entry.properties) {
    configuration.set(key, setting);
  }
  configuration.set(std::string(coordinator_kind.path_property), entry.path.as_setting());

  coordinator::StartedCoordinator start =
      coordinator::start(coordinator, std::move(configuration), submission, entry.name);
  start.kick_off = bundle.kick_off;
  start.is_critical = entry.is_critical;
  return start;
}

}  // namespace

Bundle read_bundle(const xml::Element& root, Submission& submission) {
  Bundle bundle{&root, submission.configuration};

  append_missing(submission.missing,
                 apply_defaults(submission, root, bundle_kind, bundle.configuration));

  BundleReader(submission, bundle).read();
  return bundle;
}

std::vector<coordinator::StartedCoordinator> start_bundle(const Bundle& bundle,
                                                          Submission& submission) {
  DocumentLoader& loader = submission.loader;
  const std::filesystem::path folder = loader.folder_of(bundle.root->location);
  std::vector<coordinator::StartedCoordinator> starts;

  for (const Bundle::Entry& entry : bundle.entries) {
    const xml::Element* coordinator =
        loader.find_application(entry.path, coordinator_kind, folder, bundle.configuration);

    if (coordinator == nullptr) {
      continue;
    }

    if (!entry.is_enabled.has_value()) {
      loader.context.program.mark_incomplete(
          jobs_sketched_in(loader.path_of(coordinator->location), loader.context));
    } else if (*entry.is_enabled) {
      starts.push_back(start_entry(bundle, entry, *coordinator, submission));
    }
  }
  return starts;
}

}  // namespace pwc::frontend::oozie
