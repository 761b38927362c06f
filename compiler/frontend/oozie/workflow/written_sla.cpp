#include "compiler/frontend/oozie/workflow/written_sla.h"

namespace pwc::frontend::oozie::workflow {

const EvaluatedText* WrittenSla::term(std::string_view name) const {
  const auto found = terms.find(name);
  return found != terms.end() ? &found->second : nullptr;
}

WrittenSla evaluate_sla(const xml::Element& info,
                        const std::function<EvaluatedText(const xml::Text&)>& evaluate) {
  WrittenSla sla{&info};

  for (const char* name : {"nominal-time", "should-start", "should-end", "max-duration",
                           "alert-events", "alert-contact"}) {
    if (const xml::Element* element = info.find(name)) {
      // An element that is empty has no text to point at.
      EvaluatedText term = evaluate(element->text);
      term.location = term.location.has_place() ? term.location : element->location;
      sla.terms.emplace(name, std::move(term));
    }
  }
  return sla;
}

}  // namespace pwc::frontend::oozie::workflow
