// An action's Hadoop properties are layered as Oozie layers them.

#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/frontend/oozie/submission/evaluated_text.h"
#include "compiler/ir/text.h"
#include "compiler/source/location.h"

namespace pwc::frontend::oozie::workflow {

class Action;

struct Property {
  std::string name;
  ir::Text value;

  // The location is where the value was written, and has no place for one that Oozie adds.
  source::Location location;

  // For a value from a file, these are the properties of the job that went into it.
  std::vector<EvaluatedText::Source> sources;
};

using Properties = std::vector<Property>;

// A `<job-xml>` that the project lacks is read only by the client. So such files cut the
// properties into layers, one more than there are files, and each file lies between two layers.
class ActionConfiguration {
 public:
  // The property goes into the top layer. As in Oozie, an empty value sets nothing.
  void set(Property property);

  // A default goes into the bottom layer, unless the property is set.
  void set_default(Property property);

  void add_remote_file(const EvaluatedText& path) { remote_files_.push_back(path); }

  // A property is found in any layer, under any of Hadoop's names for it.
  const Property* find(std::string_view name) const;

  // The value is empty if the property is not set.
  ir::Text value_of(std::string_view name) const;

  bool is_true(std::string_view name) const;

  void erase(std::string_view name);

  const std::vector<EvaluatedText>& remote_files() const { return remote_files_; }

  // Properties come in the order in which they were set, since a client may know two names as one.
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

// From the bottom, the order is the `<job-xml>` files, `config-default.xml`, `<global>`, the
// action's own `<launcher>` and `<configuration>`, and its credentials.
ActionConfiguration configuration_of(const Action& action);

}  // namespace pwc::frontend::oozie::workflow
