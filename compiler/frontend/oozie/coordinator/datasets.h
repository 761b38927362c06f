// The datasets that a coordinator declares and includes.

#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/frontend/oozie/coordinator/dataset.h"

namespace pwc::frontend::oozie::coordinator {

// What one file contributes.
struct DatasetFile {
  const xml::Element* root = nullptr;
  std::map<std::string, Dataset> datasets;
  std::vector<EvaluatedText> includes;
};

struct Datasets {
  // The coordinator's own first, since those override.
  std::vector<std::shared_ptr<const DatasetFile>> files;

  // False when an include could not be read, so that a name may be declared out of sight.
  bool is_complete = true;

  const Dataset* find(const std::string& name) const;

  // Reports that no dataset has this name.
  void report_undeclared(const EvaluatedText& name, ApplicationReader& reader) const;
};

// Many coordinators include one large file, mostly with the same values for the few properties
// that it reads. So it is evaluated once for each set of those values.
class DatasetLibrary {
 public:
  Datasets read(const xml::Element& coordinator, const ProcessingZone& processing_zone,
                ApplicationReader& reader);

 private:
  struct Evaluation {
    std::string clock_suffix;
    std::map<std::string, std::optional<std::string>> properties;
    std::shared_ptr<const DatasetFile> file;
  };

  std::shared_ptr<const DatasetFile> include(const xml::Element& root,
                                             const ProcessingZone& processing_zone,
                                             ApplicationReader& reader);

  std::map<const xml::Element*, std::vector<Evaluation>> evaluations_;
};

}  // namespace pwc::frontend::oozie::coordinator
