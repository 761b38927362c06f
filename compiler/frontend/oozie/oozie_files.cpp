#include "compiler/frontend/oozie/oozie_files.h"

#include <algorithm>
#include <set>
#include <string>

#include "compiler/frontend/oozie/submission/document_loader.h"
#include "compiler/frontend/oozie/submission/properties_file.h"
#include "compiler/frontend/oozie/xml/root_name.h"

namespace pwc::frontend::oozie {
namespace {

// Leaves only ASCII, which is enough to know a file by, in UTF-16 or any other encoding.
std::string ascii_start(const std::filesystem::path& file, const source::Files& files) {
  std::string bytes = files.read_bytes(file, std::size_t{1} << 16).value_or("");

  std::erase_if(bytes,
                [](unsigned char byte) { return byte == 0 || byte == '\r' || byte >= 0x80; });
  return bytes;
}

bool names_application(std::string_view text) {
  if (text.find(".application.path") == std::string_view::npos) {
    return false;
  }

  // Stray characters around the key are for the lints to point out.
  const auto has_path_key = [](const PropertyLine& line) {
    return std::ranges::any_of(application_kinds, [&](const ApplicationKind* kind) {
      return line.key.starts_with(kind->path_property) || line.key.ends_with(kind->path_property);
    });
  };

  const PropertiesFile file = parse_properties(text, {});
  return file.first_excess || std::ranges::any_of(file.lines, has_path_key);
}

std::vector<std::filesystem::path>* list_for_xml(std::string_view text, OozieFiles& found) {
  const std::string root = xml::root_name(text);

  // A fault before the root, such as a comment that is never closed, hides it.
  const auto has_root = [&](const ApplicationKind& kind) {
    return root == kind.root ||
           (root.empty() && text.find("<" + std::string(kind.root)) != std::string_view::npos);
  };

  if (has_root(bundle_kind)) {
    return &found.bundles;
  }
  if (has_root(coordinator_kind)) {
    return &found.coordinators;
  }
  if (has_root(workflow_kind)) {
    return &found.workflows;
  }
  return root == "datasets" && text.find("uri-template") != text.npos ? &found.datasets : nullptr;
}

}  // namespace

const std::filesystem::path* OozieFiles::first() const {
  for (const auto* files : {&properties, &bundles, &coordinators, &workflows, &datasets}) {
    if (!files->empty()) {
      return &files->front();
    }
  }
  return nullptr;
}

OozieFiles find_oozie_files(const Context& context) {
  OozieFiles found;

  for (const project::Input& input : context.inputs.files) {
    const bool is_xml = input.path.extension() == ".xml";
    if (!is_xml && input.path.extension() != ".properties") {
      continue;
    }

    const source::FileId id = context.files.load(input.path);
    const source::File& file = context.files[id];
    if (file.fault && (file.fault->kind == source::Fault::Kind::Unreadable ||
                       file.fault->kind == source::Fault::Kind::Outside)) {
      diagnostics::check_usable(context.files, id, context.diagnostics);
      context.program.mark_incomplete();
      continue;
    }

    const std::string salvaged = file.fault ? ascii_start(input.path, context.files) : "";
    const std::string_view text = file.fault ? salvaged : file.text;

    std::vector<std::filesystem::path>* list = nullptr;
    if (is_xml) {
      list = list_for_xml(text, found);
    } else if (names_application(text)) {
      list = &found.properties;
    }

    if (list != nullptr) {
      list->push_back(input.path);
      found.bytes += text.size();
    }
  }
  return found;
}

project::Inputs unchosen_inputs(const Context& context) {
  const project::Inputs& chosen = context.inputs;

  std::set<std::string> files;
  for (const std::filesystem::path& folder : chosen.search_folders) {
    if (!chosen.listed.contains(folder)) {
      const std::vector<std::filesystem::path> below =
          project::files_below(folder, context.settings, context.file_system());
      files.insert(below.begin(), below.end());
    }
  }
  for (const project::Input& input : chosen.files) {
    files.erase(input.path.native());
  }

  project::Inputs unchosen{.search_folders = chosen.search_folders};
  for (const std::string& file : files) {
    unchosen.files.push_back({file});
  }
  return unchosen;
}

}  // namespace pwc::frontend::oozie
