#include "compiler/frontend/oozie/coordinator/datasets.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "compiler/frontend/oozie/rules/rules.h"
#include "runtime/support/near_match.h"

namespace pwc::frontend::oozie::coordinator {
namespace {

void evaluate_part(const xml::Element& element, const ProcessingZone& processing_zone,
                   ApplicationReader& reader, DatasetFile& file) {
  if (element.name == "include") {
    reader.require_value(
        file.includes.emplace_back(reader.evaluate_fully(element.text, el::Phase::Setting)));
  } else {
    file.datasets.emplace(&element, read_dataset(element, processing_zone, reader));
  }
}

// Of two datasets with one name in a coordinator, the last wins.
void add_declarations(const xml::Element& parent, bool is_included,
                      const ProcessingZone& processing_zone, ApplicationReader& reader,
                      DatasetFile& file, Declarations& declarations) {
  for (const xml::Element& element : parent.children) {
    const bool is_dataset = is_included ? is_included_dataset(element) : element.name == "dataset";
    if (is_dataset || element.name == "include") {
      evaluate_part(element, processing_zone, reader, file);
    }
    if (!is_dataset) {
      continue;
    }

    const xml::Text& name = element.attribute("name");
    const xml::Element* other = std::exchange(declarations[name.value], &element);
    if (is_included && other != nullptr) {
      reader
          .report(diagnostics::rules::duplicate_name, name.location,
                  fmt::format("two included datasets are named `{}`", name.value))
          .note(other->location, "the other is here")
          .help("rename one of them, or remove it");
    }
  }
}

std::shared_ptr<DatasetFile> evaluate_whole(const xml::Element& root, bool is_included,
                                            const ProcessingZone& processing_zone,
                                            ApplicationReader& reader) {
  const auto declarations = std::make_shared<Declarations>();
  auto file = std::make_shared<DatasetFile>(DatasetFile{&root, declarations});

  if (!is_included) {
    add_declarations(root["datasets"], false, processing_zone, reader, *file, *declarations);
  }
  add_declarations(root, is_included, processing_zone, reader, *file, *declarations);
  return file;
}

void check_distinct(const DatasetFile& earlier, const DatasetFile& later,
                    const EvaluatedText& include, ApplicationReader& reader) {
  const Declarations& first = *earlier.declarations;
  const Declarations& second = *later.declarations;
  const bool is_smaller = first.size() < second.size();
  reader.budget().spend(1 + std::min(first.size(), second.size()));

  for (const auto& [name, dataset] : is_smaller ? first : second) {
    if (!(is_smaller ? second : first).contains(name)) {
      continue;
    }

    diagnostics::Diagnostic& found =
        reader.report(diagnostics::rules::duplicate_name, include.location,
                      fmt::format("this includes a second dataset named `{}`", name));
    if (earlier.root == later.root) {
      found.note(dataset->location, "its file has been included already")
          .help("remove this `<include>`");
    } else {
      found.note(first.at(name)->location, "the first is here")
          .note(second.at(name)->location, "the second is here")
          .help("rename one of them, or remove it");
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

}  // namespace

const Dataset* Datasets::find(const std::string& name, const ProcessingZone& processing_zone,
                              ApplicationReader& reader) const {
  for (const auto& file : files) {
    const auto declared = file->declarations->find(name);
    if (declared == file->declarations->end()) {
      continue;
    }

    if (!file->datasets.contains(declared->second)) {
      evaluate_part(*declared->second, processing_zone, reader, *file);
    }
    return &file->datasets.at(declared->second);
  }
  return nullptr;
}

void Datasets::report_undeclared(const EvaluatedText& name, ApplicationReader& reader) const {
  std::vector<std::string> names;
  const xml::Element* hidden = nullptr;

  for (const auto& file : files) {
    reader.budget().spend(cost::operation *
                          (file->declarations->size() + file->root->children.size()));
    for (const auto& [declared, dataset] : *file->declarations) {
      names.push_back(declared);
    }
    for (const xml::Element* element : file->root->all("dataset")) {
      hidden = element->attribute("name").value == name.word() ? file->root : hidden;
    }
  }

  if (hidden != nullptr) {
    reader
        .report(diagnostics::rules::undeclared_dataset, hidden->location,
                "Oozie does not see the datasets of an included file that has a namespace")
        .note(name.location, fmt::format("`{}` is needed here", name.word()))
        .help("remove the `xmlns`");
    return;
  }

  diagnostics::Diagnostic& found =
      reader.report(diagnostics::rules::undeclared_dataset, name,
                    fmt::format("there is no dataset `{}`", name.word()));
  if (const std::optional<std::string> near = support::near_match(name.word(), names)) {
    found.suggest(name.word(), *near);
  }
}

Datasets DatasetLibrary::read(const xml::Element& coordinator,
                              const ProcessingZone& processing_zone, ApplicationReader& reader) {
  const std::shared_ptr<DatasetFile> own =
      evaluate_whole(coordinator, false, processing_zone, reader);

  // Each file that is being included is paired with how many of its own includes are done.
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
      reader
          .report(diagnostics::rules::include_loop, path.location,
                  fmt::format("`{}` includes itself",
                              reader.loader().shown_path(reader.loader().path_of(root->location))))
          .help("remove this `<include>`");
    } else {
      const std::shared_ptr<DatasetFile> included = include(*root, processing_zone, reader);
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

std::shared_ptr<DatasetFile> DatasetLibrary::include(const xml::Element& root,
                                                     const ProcessingZone& processing_zone,
                                                     ApplicationReader& reader) {
  const std::shared_ptr<const DatasetSummary> summary =
      summaries_.of(root, processing_zone, reader);
  ApplicationReader file_reader(reader.submission, reader.configuration);

  // A failure has to be put to every job that it stops.
  if (!summary->is_sound) {
    std::shared_ptr<DatasetFile> file = evaluate_whole(root, true, processing_zone, file_reader);
    reader.has_failed = reader.has_failed || file_reader.has_failed;
    append_missing(reader.missing, file_reader.missing);
    return file;
  }

  std::shared_ptr<DatasetFile>& file = included_[summary];
  if (!file) {
    file = std::make_shared<DatasetFile>(DatasetFile{&root, {summary, &summary->declarations}});
    for (const xml::Element* element : summary->eager_elements) {
      evaluate_part(*element, processing_zone, file_reader, *file);
    }
  }
  return file;
}

}  // namespace pwc::frontend::oozie::coordinator
