#include "compiler/frontend/oozie/coordinator/datasets.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "compiler/diagnostics/near_match.h"
#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/ir/without_holes.h"

namespace pwc::frontend::oozie::coordinator {
namespace {

// Of two datasets with one name in a coordinator, the last wins.
void add_declarations(const xml::Element& parent, bool is_included,
                      const ProcessingZone& processing_zone, ApplicationReader& reader,
                      DatasetFile& file) {
  for (const xml::Element& element : parent.children) {
    if (element.name == "include") {
      file.includes.push_back(reader.evaluate_fully(element.text, el::Phase::Setting));
    }
    if (element.name != "dataset" || (is_included && !element.space.empty())) {
      continue;
    }

    Dataset dataset = read_dataset(element, processing_zone, reader);
    const std::string name = dataset.name;
    if (const auto first = file.datasets.find(name); is_included && first != file.datasets.end()) {
      reader
          .report(diagnostics::rules::duplicate_name, element.attribute("name").span,
                  fmt::format("two included datasets are named `{}`", name))
          .note(first->second.span, "the other is here");
    }
    file.datasets.insert_or_assign(name, std::move(dataset));
  }
}

void check_distinct(const DatasetFile& earlier, const DatasetFile& later,
                    const EvaluatedText& include, ApplicationReader& reader) {
  const bool is_smaller = earlier.datasets.size() < later.datasets.size();
  reader.budget().spend(1 + std::min(earlier.datasets.size(), later.datasets.size()));

  for (const auto& [name, dataset] : (is_smaller ? earlier : later).datasets) {
    if (!(is_smaller ? later : earlier).datasets.contains(name)) {
      continue;
    }

    diagnostics::Diagnostic& found =
        reader.report(diagnostics::rules::duplicate_name, include.span,
                      fmt::format("this includes a second dataset named `{}`", name));
    if (earlier.root == later.root) {
      found.note(dataset.span, "its file has been included already");
    } else {
      found.note(earlier.datasets.at(name).span, "the first is here")
          .note(later.datasets.at(name).span, "the second is here");
    }
    return;
  }
}

const xml::Element* find_included(const EvaluatedText& path, ApplicationReader& reader) {
  const xml::Element* root = reader.loader().find_datasets(path, reader.configuration);

  if (root == nullptr && path.is_known()) {
    reader.submission.blamed.insert(path.origin());
  }
  return root;
}

std::optional<std::string> value_of(const std::string& name, const Configuration& configuration) {
  const Setting* setting = configuration.find(name);
  return setting == nullptr ? std::nullopt : std::optional(ir::without_holes(setting->value));
}

}  // namespace

const Dataset* Datasets::find(const std::string& name) const {
  for (const auto& file : files) {
    if (const auto found = file->datasets.find(name); found != file->datasets.end()) {
      return &found->second;
    }
  }
  return nullptr;
}

void Datasets::report_undeclared(const EvaluatedText& name, ApplicationReader& reader) const {
  std::vector<std::string> names;
  const xml::Element* hidden = nullptr;

  for (const auto& file : files) {
    reader.budget().spend(cost::operation * (file->datasets.size() + file->root->children.size()));
    for (const auto& [declared, dataset] : file->datasets) {
      names.push_back(declared);
    }
    for (const xml::Element* element : file->root->all("dataset")) {
      hidden = element->attribute("name").value == name.word() ? file->root : hidden;
    }
  }

  if (hidden != nullptr) {
    reader
        .report(diagnostics::rules::undeclared_dataset, hidden->span,
                "Oozie does not see the datasets of an included file that has a namespace")
        .note(name.span, fmt::format("`{}` is needed here", name.word()))
        .help("remove the `xmlns`");
    return;
  }

  diagnostics::Diagnostic& found =
      reader.report(diagnostics::rules::undeclared_dataset, name,
                    fmt::format("there is no dataset `{}`", name.word()));
  if (const std::optional<std::string> near = diagnostics::near_match(name.word(), names)) {
    found.suggest(name.word(), *near);
  }
}

Datasets DatasetLibrary::read(const xml::Element& coordinator,
                              const ProcessingZone& processing_zone, ApplicationReader& reader) {
  const auto own = std::make_shared<DatasetFile>(DatasetFile{&coordinator});
  add_declarations(coordinator["datasets"], false, processing_zone, reader, *own);
  add_declarations(coordinator, false, processing_zone, reader, *own);

  // The files that are being included, each with how many of its own includes are done.
  std::vector<std::pair<const DatasetFile*, std::size_t>> open{{own.get(), 0}};
  Datasets result{{own}};

  while (!open.empty()) {
    auto& [file, done] = open.back();
    if (done == file->includes.size()) {
      open.pop_back();
      continue;
    }

    const EvaluatedText& path = file->includes[done++];
    const xml::Element* root = find_included(path, reader);
    const auto has_root = [&](const auto& entry) { return entry.first->root == root; };

    if (root == nullptr) {
      result.is_complete = false;
      reader.has_failed = true;
    } else if (std::ranges::any_of(open, has_root)) {
      reader.report(diagnostics::rules::include_loop, path.span,
                    fmt::format("`{}` includes itself",
                                reader.loader().shown_path(reader.loader().path_of(root->span))));
    } else {
      const std::shared_ptr<const DatasetFile> included = include(*root, processing_zone, reader);
      bool is_new = true;
      for (std::size_t index = 1; index < result.files.size(); ++index) {
        check_distinct(*result.files[index], *included, path, reader);
        is_new = is_new && result.files[index]->root != root;
      }

      if (is_new) {
        result.files.push_back(included);
        open.emplace_back(included.get(), 0);
      }
    }
  }
  return result;
}

std::shared_ptr<const DatasetFile> DatasetLibrary::include(const xml::Element& root,
                                                           const ProcessingZone& processing_zone,
                                                           ApplicationReader& reader) {
  const auto is_unchanged = [&](const auto& property) {
    return value_of(property.first, reader.configuration) == property.second;
  };

  std::vector<Evaluation>& evaluations = evaluations_[&root];
  for (const Evaluation& earlier : evaluations) {
    reader.budget().spend(1);
    if (earlier.clock_suffix == processing_zone.suffix &&
        std::ranges::all_of(earlier.properties, is_unchanged)) {
      return earlier.file;
    }
  }

  ApplicationReader file_reader(reader.submission, reader.configuration);
  const auto file = std::make_shared<DatasetFile>(DatasetFile{&root});
  add_declarations(root, true, processing_zone, file_reader, *file);

  // A failure has to be put to every job that it stops.
  if (file_reader.has_failed) {
    reader.has_failed = true;
    append_missing(reader.missing, file_reader.missing);
    return file;
  }

  Evaluation& evaluation = evaluations.emplace_back(Evaluation{processing_zone.suffix, {}, file});
  for (const std::string& name : file_reader.names_read) {
    evaluation.properties.try_emplace(name, value_of(name, reader.configuration));
  }
  return file;
}

}  // namespace pwc::frontend::oozie::coordinator
