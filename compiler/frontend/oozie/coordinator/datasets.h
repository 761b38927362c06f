// A coordinator has the datasets that it declares and those that it includes.

#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "compiler/frontend/oozie/coordinator/dataset_summaries.h"

namespace pwc::frontend::oozie::coordinator {

struct DatasetFile {
  const xml::Element* root = nullptr;
  std::shared_ptr<const Declarations> declarations;

  // These are the datasets that have been evaluated so far.
  std::map<const xml::Element*, Dataset> datasets;

  std::vector<EvaluatedText> includes;
};

struct Datasets {
  // The coordinator's own first, since those override.
  std::vector<std::shared_ptr<DatasetFile>> files;

  // This is false when an include could not be read, so that a name may be declared out of sight.
  bool is_complete = true;

  const Dataset* find(const std::string& name, const ProcessingZone& processing_zone,
                      ApplicationReader& reader) const;

  void report_undeclared(const EvaluatedText& name, ApplicationReader& reader) const;
};

// The coordinators of one unit read their datasets through this.
class DatasetLibrary {
 public:
  explicit DatasetLibrary(DatasetSummaries& summaries) : summaries_(summaries) {}

  Datasets read(const xml::Element& coordinator, const ProcessingZone& processing_zone,
                ApplicationReader& reader);

 private:
  std::shared_ptr<DatasetFile> include(const xml::Element& root,
                                       const ProcessingZone& processing_zone,
                                       ApplicationReader& reader);

  DatasetSummaries& summaries_;
  std::map<std::shared_ptr<const DatasetSummary>, std::shared_ptr<DatasetFile>> included_;
};

}  // namespace pwc::frontend::oozie::coordinator
