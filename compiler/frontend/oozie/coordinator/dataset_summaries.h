// Many jobs include one large file of datasets, mostly with the same values for the few properties
// that it reads, and each uses a few of its datasets. So the whole file is evaluated once for each
// set of those values, to learn which parts a job may leave alone until it uses them.

#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "compiler/frontend/oozie/coordinator/dataset.h"
#include "runtime/support/memo.h"

namespace pwc::frontend::oozie::coordinator {

// This has the `<dataset>` of each name.
using Declarations = std::map<std::string, const xml::Element*>;

// A summary holds no value and no place of a property, so it is the same for every job that gets
// it.
struct DatasetSummary {
  // If this is false, each job has to evaluate the whole file for itself.
  bool is_sound = false;

  Declarations declarations;

  // Each job evaluates these at once: the includes, and the datasets that may have findings.
  std::vector<const xml::Element*> eager_elements;
};

// Any number of threads may use this at once.
class DatasetSummaries {
 public:
  // The reader's budget pays for it.
  std::shared_ptr<const DatasetSummary> of(const xml::Element& root,
                                           const ProcessingZone& processing_zone,
                                           ApplicationReader& reader);

 private:
  struct Entry {
    std::shared_ptr<const DatasetSummary> summary;
    std::size_t steps = 0;
  };

  // A file's entries are by the names of the properties that were read, and then by their values.
  struct OfFile {
    std::mutex mutex;
    std::map<std::vector<std::string>, std::map<std::string, Entry>> entries;
  };

  support::Memo<source::FileId, std::unique_ptr<OfFile>> files_;
};

// Oozie does not see the datasets of an included file that has a namespace.
inline bool is_included_dataset(const xml::Element& element) {
  return element.name == "dataset" && element.space.empty();
}

}  // namespace pwc::frontend::oozie::coordinator
