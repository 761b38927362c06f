#include <algorithm>
#include <string>

#include <fmt/core.h>

#include "compiler/frontend/oozie/coordinator/lints.h"
#include "compiler/ir/rules.h"
#include "runtime/plan/schemes.h"
#include "runtime/support/uri.h"

namespace pwc::frontend::oozie::coordinator {

void check_uri_scheme(const Dataset& dataset, ApplicationReader& reader) {
  const std::string_view start = dataset.uri_template.value.text.literal_before(0);
  const project::Settings& settings = reader.loader().context.settings;

  if (plan::can_look_for(start, settings.mounts, settings.probes)) {
    return;
  }

  // The scheme usually comes from one property that many datasets share.
  const std::string scheme = support::scheme_of(start);
  EvaluatedText culprit = dataset.uri_template;
  for (const EvaluatedText::Source& source : culprit.sources) {
    if (support::scheme_of(source.value) == scheme) {
      culprit.value.text = source.value;
    }
  }

  diagnostics::Diagnostic& found =
      reader
          .report(diagnostics::rules::uri_scheme, culprit,
                  fmt::format("nothing can look for `{}:` data", scheme))
          .note("an action that waits for it never starts");

  if (scheme != "hdfs" && std::ranges::is_permutation(scheme, std::string_view("hdfs"))) {
    found.suggest(scheme, "hdfs");
  } else {
    found.help(std::string(plan::ways_to_look));
  }
}

}  // namespace pwc::frontend::oozie::coordinator
