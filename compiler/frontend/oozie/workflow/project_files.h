// A plan carries files of the project for its actions, and each is read once.

#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compiler/frontend/oozie/submission/submission.h"
#include "compiler/secrets/files.h"
#include "runtime/support/memo.h"

namespace pwc::frontend::oozie::workflow {

// This is a file that has been searched for secrets.
struct ScannedFile {
  // This is null if the file cannot be read, is too large or holds keys.
  std::shared_ptr<const std::string> bytes;

  secrets::Finds finds;

  // The key is where the value of a find starts in the bytes.
  std::map<const char*, source::Location> locations;

  // Only another profile of Maven would fill these names in.
  std::vector<xml::Text> unfilled;

  source::ReadRecord reads;
};

// All the units of a project share this. The key is the path.
using ScannedFiles = support::Memo<std::string, ScannedFile>;

class ProjectFiles {
 public:
  ProjectFiles(DocumentLoader& loader, ScannedFiles& scanned)
      : loader_(loader), scanned_(scanned) {}

  // The path belongs to an application in `folder`. The result is empty if the project lacks the
  // file.
  std::optional<std::filesystem::path> find(const ir::Text& path,
                                            const std::filesystem::path& folder,
                                            const Configuration& configuration);

  // The result is empty for a file that is too large, or that holds keys or a secret that cannot be
  // replaced. Those are fetched when a run needs them. In a file of settings, each secret gives way
  // to a variable of the job.
  std::optional<plan::TextId> content_of(const std::filesystem::path& file, Submission& submission);

  // The result is null for a file that cannot be read, is too large or holds keys.
  std::shared_ptr<const std::string> bytes_of(const std::filesystem::path& file);

  // Only the files directly in the folder are listed, by name.
  std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder) const;

 private:
  std::shared_ptr<const ScannedFile> scanned_file(const std::filesystem::path& file);

  std::optional<plan::TextId> store(const std::filesystem::path& file, const ScannedFile& scanned,
                                    Submission& submission);

  DocumentLoader& loader_;
  ScannedFiles& scanned_;
  std::map<std::filesystem::path, std::optional<plan::TextId>> contents_;
};

}  // namespace pwc::frontend::oozie::workflow
