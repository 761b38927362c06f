#pragma once

#include <array>
#include <string_view>

namespace pwc::frontend::oozie {

struct ApplicationKind {
  std::string_view noun;
  std::string_view root;
  std::string_view default_name;
  std::string_view defaults_file;
  std::string_view path_property;
};

inline constexpr ApplicationKind bundle_kind{"bundle", "bundle-app", "bundle.xml",
                                             "bundle-config-default.xml",
                                             "oozie.bundle.application.path"};

inline constexpr ApplicationKind coordinator_kind{"coordinator", "coordinator-app",
                                                  "coordinator.xml", "coord-config-default.xml",
                                                  "oozie.coord.application.path"};

inline constexpr ApplicationKind workflow_kind{"workflow", "workflow-app", "workflow.xml",
                                               "config-default.xml", "oozie.wf.application.path"};

// The outermost kind comes first.
inline constexpr std::array application_kinds{&bundle_kind, &coordinator_kind, &workflow_kind};

}  // namespace pwc::frontend::oozie
