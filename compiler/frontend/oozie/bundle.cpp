#include "compiler/frontend/oozie/bundle.h"

#include <map>
#include <utility>

#include <absl/strings/match.h>
#include <fmt/core.h>

#include "compiler/diagnostics/rules/oozie.h"
#include "compiler/frontend/oozie/coordinator/times.h"
#include "compiler/frontend/oozie/submission/secrets.h"

namespace pwc::frontend::oozie {
namespace {

class BundleReader {
 public:
  BundleReader(Submission& submission, const Configuration& configuration)
      : reader_(submission, configuration) {}

  std::vector<coordinator::Start> read(const xml::Element& bundle) {
    evaluate(bundle.attribute("name"));
    read_kick_off(bundle["controls"]["kick-off-time"].text);

    for (const xml::Element* entry : bundle.all("coordinator")) {
      read_entry(*entry);
    }
    return std::move(starts_);
  }

 private:
  using Properties = std::vector<std::pair<std::string, Setting>>;

  void read_kick_off(const xml::Text& text) {
    const Written time = evaluate_fully(text);
    if (time.word().empty()) {
      return;
    }

    if (const auto timestamp = coordinator::read_timestamp(time, reader_)) {
      kick_off_ = timestamp->instant;
    }
  }

  // Oozie evaluates the whole bundle, the entries that are not enabled too.
  void read_entry(const xml::Element& entry) {
    const Properties properties = read_properties(entry["configuration"]);
    Written name = evaluate_fully(entry.attribute("name"));
    const Written path = evaluate_fully(entry["app-path"].text);
    const Written enabled = evaluate(entry.attribute("enabled"));
    const Written critical = evaluate(entry.attribute("critical"));

    append_missing(reader_.submission.missing, reader_.missing);
    reader_.missing.clear();

    Session& session = reader_.session();
    const xml::Element* coordinator =
        session.find_application(path, coordinator_kind, session.folder_of(entry.span));
    const bool is_enabled =
        !entry.has_attribute("enabled") || absl::EqualsIgnoreCase(enabled.word(), "true");

    if (!has_new_name(name) || coordinator == nullptr || !enabled.is_known()) {
      reader_.program.mark_incomplete();
      return;
    }
    if (!is_enabled) {
      return;
    }

    if (coordinator->space == "uri:oozie:coordinator:0.1") {
      reader_
          .report(diagnostics::rules::schema, coordinator->span,
                  "a bundle cannot start a coordinator of schema 0.1")
          .note(path.span, "it is started here")
          .help("use `uri:oozie:coordinator:0.2` or later");
    }

    Configuration configuration = reader_.configuration;
    for (const auto& [key, setting] : properties) {
      configuration.set(key, setting);
    }
    configuration.set(std::string(coordinator_kind.path_property), path.as_setting());
    starts_.push_back(coordinator::start(*coordinator, std::move(configuration), reader_.submission,
                                         std::move(name)));
    starts_.back().kick_off = kick_off_;
    starts_.back().is_critical = absl::EqualsIgnoreCase(critical.word(), "true");
  }

  Properties read_properties(const xml::Element& configuration) {
    Properties properties;

    for (const xml::Element& property : configuration.children) {
      const Written name = evaluate(property["name"].text);
      const Written value = evaluate(property["value"].text);
      properties.emplace_back(name.word(), without_secret(name.word(), value, reader_.submission));
    }
    return properties;
  }

  bool has_new_name(const Written& name) {
    const auto [first, is_new] = names_.try_emplace(name.word(), name.span);

    if (!is_new && name.is_known()) {
      reader_
          .report(diagnostics::rules::duplicate_name, name.span,
                  fmt::format("two coordinators of the bundle are named `{}`", name.word()))
          .note(first->second, "the first is here");
      return false;
    }
    return true;
  }

  Written evaluate(const xml::Text& text) { return reader_.evaluate(text, el::Place::Bundle); }

  Written evaluate_fully(const xml::Text& text) {
    return reader_.evaluate_fully(text, el::Place::Bundle);
  }

  Reader reader_;
  std::optional<plan::Instant> kick_off_;
  std::map<std::string, source::Span> names_;
  std::vector<coordinator::Start> starts_;
};

}  // namespace

std::vector<coordinator::Start> start_bundle(const xml::Element& bundle, Submission& submission) {
  Configuration configuration = submission.configuration;

  append_missing(submission.missing,
                 apply_defaults(submission, bundle, bundle_kind, configuration));

  return BundleReader(submission, configuration).read(bundle);
}

}  // namespace pwc::frontend::oozie
