#include "runtime/support/json.h"

#include "compiler/diagnostics/print/place.h"
#include "compiler/diagnostics/print/print.h"

namespace pwc::diagnostics {
namespace {

using support::Json;

void add_message(Json& object, const std::string& message, source::Location location,
                 const source::Files& files) {
  object["message"] = message;
  object["file"] = nullptr;
  object["line"] = nullptr;
  object["column"] = nullptr;

  if (location.has_place()) {
    const Place place = place_of(location, files);
    object["file"] = place.path;
    object["line"] = place.begin.line;
    object["column"] = place.begin.column;
  }
}

Json edit_object(const source::Edit& edit, const source::Files& files) {
  const Place place = place_of(edit.location, files);

  Json object;
  object["file"] = place.path;
  object["line"] = place.begin.line;
  object["column"] = place.begin.column;
  object["original"] = edit.original;
  object["replacement"] = edit.replacement;
  if (edit.makes_unix_text) {
    object["unix_text"] = true;
  }
  return object;
}

Json fix_object(const Fix& fix, const source::Files& files) {
  Json object;
  object["title"] = fix.title;
  object["safe"] = fix.safety == Safety::Safe;
  for (const source::Edit& edit : fix.edits) {
    object["edits"].push_back(edit_object(edit, files));
  }
  return object;
}

Json finding_object(const Diagnostic& found, const source::Files& files) {
  Json object;
  object["rule"] = found.rule->name;
  object["severity"] = name_of(found.severity);
  add_message(object, found.message, found.location, files);

  Json& notes = object["notes"] = Json::array();
  if (!found.caret_label.empty()) {
    add_message(notes.emplace_back(), found.caret_label, found.location, files);
  }
  for (const Note& note : found.notes) {
    add_message(notes.emplace_back(), note.message, note.location, files);
  }

  for (const Fix& fix : found.fixes) {
    object["fixes"].push_back(fix_object(fix, files));
  }
  return object;
}

}  // namespace

std::string to_json(Findings findings, const source::Files& files) {
  Json list = Json::array();
  for (const Diagnostic& found : findings) {
    list.push_back(finding_object(found, files));
  }
  return support::to_json_text(list, 2) + "\n";
}

}  // namespace pwc::diagnostics
