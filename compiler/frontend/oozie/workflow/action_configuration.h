// An action's Hadoop properties, layered as Oozie layers them.

#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/frontend/oozie/submission/evaluated_text.h"
#include "compiler/ir/text.h"
#include "compiler/source/span.h"

namespace pwc::frontend::oozie::workflow {

class Action;

struct Property {
  std::string name;
  ir::Text value;

  // Where the value was written. Nowhere for one that Oozie adds.
  source::Span span;

  // The properties of the job that went into a value from a file.
  std::vector<EvaluatedText::Source> sources;
};

using Properties = std::vector<Property>;

// A `<job-xml>` that the project lacks is read only by the client. So such files cut the
// properties into layers, one more than there are files, and each file lies between two layers.
class ActionConfiguration {
 public:
  // In the top layer. As in Oozie, an empty value sets nothing.
  void set(Property property);

  // In the bottom layer, unless the property is set.
  void set_default(Property property);

  void add_remote_file(const EvaluatedText& path) { remote_files_.push_back(path); }

  // In any layer, under any of Hadoop's names for it.
  const Property* find(std::string_view name) const;

  // Empty if it is not set.
  ir::Text value_of(std::string_view name) const;

  bool is_true(std::string_view name) const;

  void erase(std::string_view name);

  const std::vector<EvaluatedText>& remote_files() const { return remote_files_; }

  // In the order in which they were set, since a client may know two names as one.
  Properties layer(std::size_t index) const;

  Properties top_layer() const { return layer(remote_files_.size()); }

 private:
  struct Entry {
    Property property;
    std::size_t layer = 0;
    std::size_t turn = 0;
  };

  std::map<std::string, Entry, std::less<>> entries_;
  std::vector<EvaluatedText> remote_files_;
  std::size_t turns_ = 0;
};

inline constexpr std::string_view file_system_property = "fs.defaultFS";
inline constexpr std::string_view resource_manager_property = "yarn.resourcemanager.address";
inline constexpr std::string_view input_property = "mapreduce.input.fileinputformat.inputdir";
inline constexpr std::string_view output_property = "mapreduce.output.fileoutputformat.outputdir";

// From the bottom: the `<job-xml>` files, `config-default.xml`, `<global>`, the action's own
// `<launcher>` and `<configuration>`, and its credentials.
ActionConfiguration configuration_of(const Action& action);

}  // namespace pwc::frontend::oozie::workflow
