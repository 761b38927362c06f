#include "compiler/frontend/oozie/submission/document_loader.h"

#include <fmt/core.h>

#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/submission/missing_jobs.h"
#include "compiler/frontend/oozie/submission/symbols.h"
#include "compiler/frontend/oozie/submission/unfilled.h"
#include "compiler/frontend/oozie/xml/sketch.h"

namespace pwc::frontend::oozie {
namespace {

// Oozie's substitution stops at a name without a value. Here that may be only the user's, which the
// client would have supplied, so the names after it still count.
std::optional<std::string> search_text_of(const EvaluatedText& path,
                                          const Configuration& configuration) {
  std::optional<std::string> text = path_for_search(path.value.text);
  Placeholder next = text ? find_placeholder(*text) : Placeholder();

  for (std::size_t count = 0; text && next.is_found() && count < max_substitutions; ++count) {
    const Setting* setting = configuration.find(next.name);
    const bool is_set = setting != nullptr && setting->is_known && setting->value.is_constant();
    if (is_set) {
      text->replace(next.begin, next.end - next.begin, setting->value.expect_constant());
    }
    next = find_placeholder(*text, is_set ? next.begin : next.end);
  }
  return text;
}

}  // namespace

DocumentLoader::DocumentLoader(const Context& unit, Budget& steps, Locator& paths,
                               SourceCaches& shared)
    : context(unit),
      budget(steps),
      locator(paths),
      caches(shared),
      expression_parser(shared.expressions, [&steps](std::string_view expression) {
        // Each start of ANTLR costs as much as a few records.
        steps.spend_once(expression, 6 * cost::record + cost::value * expression.size());
      }) {}

const xml::Document& DocumentLoader::load(source::FileId file) {
  const auto [entry, is_new] = documents_.try_emplace(file);
  if (!is_new) {
    return *entry->second;
  }

  entry->second = &caches.documents.parsed(context.files, file);
  context.diagnostics.add_all(entry->second->findings);
  for (const xml::Text& token : entry->second->unfilled) {
    report_missing({unfilled_variable(token)}, {}, context);
  }
  return *entry->second;
}

const xml::Element* DocumentLoader::document(const std::filesystem::path& file) {
  const std::optional<xml::Element>& root = load(context.files.load(file)).root;
  return root ? &*root : nullptr;
}

const xml::Element* DocumentLoader::application(const std::filesystem::path& file) {
  const xml::Document& document = load(context.files.load(file));
  started.insert(file.native());

  if (!document.is_whole_application) {
    context.program.mark_incomplete(jobs_sketched_in(file, context));
    return nullptr;
  }
  return &*document.root;
}

void DocumentLoader::claim(const EvaluatedText& path, const ApplicationKind& kind,
                           const std::filesystem::path& base, const Configuration& configuration,
                           bool is_from_properties) {
  if (const std::optional<std::string> spelt = search_text_of(path, configuration)) {
    locator.claim(reference_to(*spelt, kind.default_name, base, configuration), kind,
                  is_from_properties);
  }
}

const xml::Element* DocumentLoader::find_application(const EvaluatedText& path,
                                                     const ApplicationKind& kind,
                                                     const std::filesystem::path& base,
                                                     const Configuration& configuration) {
  const std::optional<std::string> spelt = search_text_of(path, configuration);
  if (!spelt) {
    if (&kind != &workflow_kind) {
      context.program.mark_incomplete(ir::MissingJobs::any_coordinators());
    }
    return nullptr;
  }

  const Reference reference = reference_to(*spelt, kind.default_name, base, configuration);
  const Resolution resolution = locate_known_part(reference);
  note_lookup(path, reference, &kind, resolution);

  const bool is_found = resolution.kind == Resolution::Kind::Found;
  if (is_found) {
    record_link(path.location, resolution.file, context);
  }
  const xml::Element* root = is_found ? application_of_kind(resolution.file, path, kind) : nullptr;

  const bool is_remote = resolution.kind == Resolution::Kind::Remote && path.is_known();
  const bool is_known_coordinator = &kind == &coordinator_kind && is_found;
  if (root == nullptr && &kind != &workflow_kind && !is_remote && !is_known_coordinator) {
    has_lost_starts = true;
  }

  // A file that is in the project is checked by itself, if a slip in the path keeps it from
  // starting.
  if (root == nullptr && &kind != &workflow_kind) {
    context.program.mark_incomplete(is_remote ? ir::MissingJobs::any_coordinators()
                                              : ir::MissingJobs{.ids = {"*@*"}});
  }
  return root;
}

const xml::Element* DocumentLoader::find_datasets(const EvaluatedText& path,
                                                  const Configuration& configuration) {
  const Reference reference =
      reference_to(path.word(), "", folder_of(path.location), configuration);
  const Resolution resolution = locate_known_part(reference);
  note_lookup(path, reference, nullptr, resolution);

  if (resolution.kind != Resolution::Kind::Found) {
    return nullptr;
  }
  record_include(path.location, resolution.file, context);
  return document(resolution.file);
}

// Of a path such as `${nameNode}/apps/load`, the rest may lie under a prefix.
Resolution DocumentLoader::locate_known_part(Reference reference) const {
  Resolution whole = locate(reference);

  const std::size_t scheme = reference.path.find("://");
  const std::size_t rest = reference.path.find('/', scheme == std::string::npos ? 0 : scheme + 3);
  if (whole.kind == Resolution::Kind::Found || rest == std::string::npos ||
      reference.path.find("${") > rest) {
    return whole;
  }

  reference.path.erase(0, rest);
  reference.name_node.clear();
  const Resolution part = locate(reference);
  return part.kind == Resolution::Kind::Found ? part : whole;
}

const xml::Element* DocumentLoader::application_of_kind(const std::filesystem::path& file,
                                                        const EvaluatedText& path,
                                                        const ApplicationKind& kind) {
  const xml::Element* root = document(file);
  if (root == nullptr || root->name == kind.root) {
    return application(file);
  }

  path.report(context.diagnostics, diagnostics::rules::invalid_value,
              fmt::format("`{}` is not a {}", shown_path(file), kind.noun))
      .note(root->location, fmt::format("its root would be `<{}>`", kind.root));
  return nullptr;
}

source::FileId DocumentLoader::defaults_file(source::Location application,
                                             const ApplicationKind& kind) {
  const auto [entry, is_new] = defaults_.try_emplace({application.file, kind.defaults_file});

  if (is_new) {
    const std::filesystem::path file = folder_of(application) / kind.defaults_file;
    entry->second =
        context.file_system().is_file(file) ? context.files.load(file) : source::FileId::None;
  }
  return entry->second;
}

const xml::Element* DocumentLoader::defaults_beside(source::Location application,
                                                    const ApplicationKind& kind) {
  const source::FileId file = defaults_file(application, kind);
  return file != source::FileId::None ? document(context.files[file].path) : nullptr;
}

std::vector<std::string_view> DocumentLoader::lost_defaults(source::Location application,
                                                            const ApplicationKind& kind) {
  const source::FileId file = defaults_file(application, kind);
  if (file == source::FileId::None || load(file).root) {
    return {};
  }
  return xml::property_names(context.files[file].text);
}

std::vector<const xml::Element*> DocumentLoader::properties_in(const xml::Element& configuration) {
  std::vector<const xml::Element*> properties;
  std::vector<const xml::Element*> pending{&configuration};
  std::set<const xml::Element*> included{&configuration};

  while (!pending.empty()) {
    const xml::Element& element = *pending.back();
    pending.pop_back();

    if (element.name == "property") {
      budget.spend(cost::value + cost::of_bytes(element["value"].text.value.size()));
      properties.push_back(&element);
    } else if (element.name == "include" && element.space == "http://www.w3.org/2001/XInclude") {
      if (const xml::Element* root = included_by(element); root && included.insert(root).second) {
        pending.push_back(root);
      }
    } else if (element.name == "configuration" || element.name == "fallback" ||
               &element == &configuration) {
      for (auto child = element.children.rbegin(); child != element.children.rend(); ++child) {
        pending.push_back(&*child);
      }
    }
  }
  return properties;
}

// A file that is not in the project may be on the machine that reads the configuration.
const xml::Element* DocumentLoader::included_by(const xml::Element& include) {
  const xml::Text& path = include.attribute("href");
  const std::filesystem::path file = (folder_of(include.location) / path.value).lexically_normal();
  if (context.file_system().is_within_boundary(file) && context.file_system().is_file(file)) {
    return document(file);
  }

  const xml::Element* fallback = include.find("fallback");
  if (fallback == nullptr) {
    context.diagnostics
        .report(
            diagnostics::rules::not_honoured, include.location,
            fmt::format("`{}` is not in the project, so its properties are not set", path.value))
        .help("give them with `-D`, or name the file by its path from this one");
  }
  return fallback;
}

const std::filesystem::path& DocumentLoader::path_of(source::Location location) const {
  return context.files[location.file].path;
}

std::string DocumentLoader::shown_path(const std::filesystem::path& file) const {
  return file.lexically_relative(context.settings.root);
}

void DocumentLoader::note_lookup(const EvaluatedText& path, const Reference& reference,
                                 const ApplicationKind* kind, const Resolution& resolution) {
  if (path.is_known() && (resolution.kind != Resolution::Kind::Found || resolution.is_inferred())) {
    lookups.push_back({path, reference, kind, resolution});
  }
}

}  // namespace pwc::frontend::oozie
