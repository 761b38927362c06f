#include "compiler/frontend/oozie/oozie_files.h"

#include <algorithm>
#include <set>
#include <string>

#include "compiler/frontend/oozie/submission/document_loader.h"
#include "compiler/frontend/oozie/submission/properties_file.h"
#include "compiler/frontend/oozie/xml/sketch.h"

namespace pwc::frontend::oozie {
namespace {

// Only ASCII is kept, which is enough to know a file by, in UTF-16 or any other encoding.
std::string ascii_start(const std::filesystem::path& file, const source::Files& files) {
  std::string bytes = files.read_bytes(file, std::size_t{1} << 16).value_or("");

  std::erase_if(bytes,
                [](unsigned char byte) { return byte == 0 || byte == '\r' || byte >= 0x80; });
  return bytes;
}

bool sets_application_path(std::string_view configuration) {
  return configuration.find(".application.path") != std::string_view::npos &&
         std::ranges::any_of(xml::property_names(configuration), [](std::string_view name) {
           return std::ranges::count(application_kinds, name, &ApplicationKind::path_property) > 0;
         });
}

using List = std::vector<std::filesystem::path> OozieFiles::*;

List list_for_xml(const std::filesystem::path& path, std::string_view text) {
  const std::string root = xml::root_name(text);

  // Oozie reads a file of defaults only once it has found the application.
  if (root == "configuration") {
    const bool starts_job =
        sets_application_path(text) && !path.native().ends_with(workflow_kind.defaults_file);
    return starts_job ? &OozieFiles::properties : nullptr;
  }

  // A fault before the root, such as a comment that is never closed, hides it.
  const auto has_root = [&](const ApplicationKind& kind) {
    return root == kind.root ||
           (root.empty() && text.find("<" + std::string(kind.root)) != std::string_view::npos);
  };

  if (has_root(bundle_kind)) {
    return &OozieFiles::bundles;
  }
  if (has_root(coordinator_kind)) {
    return &OozieFiles::coordinators;
  }
  if (has_root(workflow_kind)) {
    return &OozieFiles::workflows;
  }
  return root == "datasets" && text.find("uri-template") != text.npos ? &OozieFiles::datasets
                                                                      : nullptr;
}

bool is_unread(const source::File& file) {
  return file.fault && (file.fault->kind == source::Fault::Kind::Unreadable ||
                        file.fault->kind == source::Fault::Kind::Outside);
}

struct Classified {
  // The list is null for a file that is not Oozie's.
  List list = nullptr;

  std::size_t bytes = 0;
};

Classified classify(const std::filesystem::path& path, source::Files files,
                    xml::Documents* documents) {
  const source::File& file = files[files.load(path)];
  if (is_unread(file)) {
    return {};
  }

  const bool is_whole = file.is_readable() || file.was_utf16;
  const std::string salvaged = is_whole ? "" : ascii_start(path, files);
  const std::string_view text = is_whole ? file.text : salvaged;
  if (path.extension() != ".xml") {
    return {names_application(text) ? &OozieFiles::properties : nullptr, text.size()};
  }

  const List list = list_for_xml(path, text);
  if (list != nullptr && documents != nullptr) {
    documents->parsed(files, file.id);
  }
  return {list, text.size()};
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

bool may_be_oozies(const std::filesystem::path& file) {
  return file.native().ends_with(".xml") || file.native().ends_with(".properties");
}

OozieFiles find_oozie_files(const Context& context, const Workers& workers,
                            xml::Documents* documents) {
  std::vector<const std::filesystem::path*> paths;
  for (const project::Input& input : context.inputs.files) {
    if (may_be_oozies(input.path)) {
      paths.push_back(&input.path);
    }
  }

  const auto make = [&](std::size_t index, const std::stop_token& /*stop*/) {
    return classify(*paths[index], context.files.branch(), documents);
  };

  OozieFiles found;
  const auto take = [&](std::size_t index, const Classified& classified) {
    const source::FileId id = context.files.load(*paths[index]);
    if (is_unread(context.files[id])) {
      diagnostics::check_usable(context.files, id, context.diagnostics);
      context.program.mark_incomplete(ir::MissingJobs::any_coordinators());
    }

    if (classified.list != nullptr) {
      (found.*classified.list).push_back(*paths[index]);
      found.bytes += classified.bytes;
    }
    return true;
  };

  workers.run(paths.size(), make, take);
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

std::vector<std::filesystem::path> find_poms(const Context& context,
                                             const project::Inputs& unchosen) {
  std::vector<std::filesystem::path> poms;

  for (const project::Inputs* inputs : {&context.inputs, &unchosen}) {
    for (const project::Input& input : inputs->files) {
      if (input.path.native().ends_with("/pom.xml")) {
        poms.push_back(input.path);
      }
    }
  }

  // With no pwc.toml, the root is the PATH, which is often a folder within a module.
  const source::FileSystem& file_system = context.file_system();
  for (std::filesystem::path folder = context.settings.root;
       folder.has_relative_path() && file_system.is_within_boundary(folder.parent_path());) {
    folder = folder.parent_path();
    if (file_system.is_file(folder / "pom.xml")) {
      poms.push_back(folder / "pom.xml");
    }
  }

  std::ranges::sort(poms);
  poms.erase(std::unique(poms.begin(), poms.end()), poms.end());
  return poms;
}

}  // namespace pwc::frontend::oozie
