#include "compiler/lsp/rename.h"

#include <algorithm>
#include <map>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "compiler/driver/outline.h"
#include "compiler/lsp/names.h"

namespace pwc::lsp {
namespace {

// The result is null unless the cursor is on the name of a dataset.
const ir::Name* dataset_at(const Request& request) {
  const ir::Name* name = name_at(request.analysis, request.place);
  return name != nullptr && name->kind == ir::Name::Kind::Dataset ? name : nullptr;
}

ProductRenaming product_at(const Request& request) {
  const JobEntries entries = entries_at(request.analysis, request.place);
  if (entries.empty() || !driver::may_be_ruby(request.file())) {
    refuse_renaming("only a PBC job's product, or the name of a dataset, can be renamed");
  }
  return {request, entries};
}

// These are the names of Oozie's schemas.
bool is_dataset_name(const std::string& name) {
  const auto is_allowed = [](char byte) {
    return absl::ascii_isalnum(byte) || byte == '_' || byte == '-';
  };
  return !name.empty() && absl::ascii_isalpha(name.front()) &&
         std::ranges::all_of(name, is_allowed);
}

std::vector<const ir::Name*> mentions_of_dataset(Analysis& analysis, const ir::Name& dataset) {
  if (definitions_of(analysis, dataset).empty()) {
    refuse_renaming(fmt::format("the project does not declare the dataset `{}`", dataset.text));
  }

  // No include of a coordinator is followed while it has errors.
  for (const project::Input& input : analysis.compilation().project.inputs.files) {
    if (input.path.extension() != ".xml") {
      continue;
    }

    for (const ir::Name& use : analysis.outline(analysis.load(input.path).id).names) {
      if (use.kind == dataset.kind && use.text == dataset.text &&
          definitions_of(analysis, use).empty()) {
        refuse_renaming(fmt::format("nothing tells which `{}` is meant at {}", use.text,
                                    analysis.describe(use.place)));
      }
    }
  }
  return namesakes_of(analysis, dataset);
}

// Only the name changes. The URI says where the data is, and no edit of the sources would move
// that.
std::vector<source::Edit> rename_dataset(const Request& request, const ir::Name& dataset,
                                         const std::string& new_name) {
  Analysis& analysis = request.analysis;
  if (!is_dataset_name(new_name)) {
    refuse_renaming("a dataset's name is a letter, and then letters, digits, `_` and `-`");
  }

  std::vector<source::Edit> edits;
  for (const ir::Name* mention : mentions_of_dataset(analysis, dataset)) {
    const Places others = definitions_of(analysis, {dataset.kind, new_name, mention->place});
    if (!others.empty() && new_name != dataset.text) {
      refuse_renaming(fmt::format("there is a dataset `{}` already, at {}", new_name,
                                  analysis.describe(*others.begin())));
    }
    edits.push_back({mention->place, dataset.text, new_name});
  }

  compile_renamed(request, edits);
  return edits;
}

}  // namespace

void refuse_renaming(const std::string& reason) {
  throw ResponseError(ErrorCode::RequestFailed, "cannot rename: " + reason);
}

Analysis compile_renamed(const Request& request, const std::vector<source::Edit>& edits) {
  Analysis renamed = request.try_edits(edits);

  // A message may quote the name, so errors are only counted.
  std::map<const diagnostics::Rule*, int> allowed;
  for (const auto& finding :
       request.analysis.compilation().reported.sorted(request.analysis.files())) {
    ++allowed[finding.rule];
  }
  for (const auto& finding : renamed.compilation().reported.sorted(renamed.files())) {
    if (finding.severity == diagnostics::Severity::Error && --allowed[finding.rule] < 0) {
      refuse_renaming(fmt::format(
          "that would give the error `{}`{}", finding.rule->name,
          finding.location.has_place() ? " at " + renamed.describe(finding.location) : ""));
    }
  }

  const plan::Plan& before = request.analysis.program().plan();
  const plan::Plan& after = renamed.program().plan();
  const auto is_alike = [&](const plan::Job& one, const plan::Job& other) {
    return before.expressions.strings[one.name] == after.expressions.strings[other.name] &&
           one.needs.size() == other.needs.size() && one.products.size() == other.products.size();
  };
  if (!std::ranges::equal(before.jobs, after.jobs, is_alike)) {
    refuse_renaming("that would change the jobs themselves");
  }
  return renamed;
}

Json prepare_rename(const Request& request) {
  const ir::Name* dataset = dataset_at(request);
  if (dataset != nullptr) {
    mentions_of_dataset(request.analysis, *dataset);
  }

  const source::Location place = dataset != nullptr ? dataset->place : product_at(request).place();
  return {{"range", request.range_of(place)},
          {"placeholder", request.analysis.files().text(place)}};
}

Json rename(const Request& request) {
  const std::string& new_name = string_member(request.params, {"newName"});
  const ir::Name* dataset = dataset_at(request);

  return request.client.workspace_edit(
      request.analysis.files(), dataset != nullptr ? rename_dataset(request, *dataset, new_name)
                                                   : product_at(request).edits(new_name));
}

}  // namespace pwc::lsp
