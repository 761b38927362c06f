#include "compiler/frontend/oozie/xml/well_formed.h"

#include <algorithm>
#include <memory>
#include <vector>

#include <expat.h>
#include <fmt/core.h>

#include "compiler/diagnostics/rules/common.h"

namespace pwc::frontend::oozie::xml {
namespace {

namespace rules = diagnostics::rules;

// This bounds every recursion over the tree.
constexpr std::size_t max_depth = 100;

struct Scan {
  XML_Parser parser = nullptr;
  std::vector<XML_Index> open_tags;
  bool has_doctype = false;
};

void on_start(void* data, const XML_Char* /*name*/, const XML_Char** /*attributes*/) {
  Scan& scan = *static_cast<Scan*>(data);

  scan.open_tags.push_back(XML_GetCurrentByteIndex(scan.parser));
  if (scan.open_tags.size() > max_depth) {
    XML_StopParser(scan.parser, XML_FALSE);
  }
}

void on_end(void* data, const XML_Char* /*name*/) {
  static_cast<Scan*>(data)->open_tags.pop_back();
}

void on_doctype(void* data, const XML_Char* /*name*/, const XML_Char* /*system_id*/,
                const XML_Char* /*public_id*/, int /*has_subset*/) {
  Scan& scan = *static_cast<Scan*>(data);

  scan.has_doctype = true;
  XML_StopParser(scan.parser, XML_FALSE);
}

source::Span point_at(std::string_view text, source::FileId file, XML_Index index) {
  const auto offset = static_cast<std::uint32_t>(std::clamp<XML_Index>(index, 0, std::ssize(text)));
  return {file, offset, offset};
}

void report_malformed(const Scan& scan, std::string_view text, source::FileId file,
                      diagnostics::Diagnostics& out) {
  const source::Span place = point_at(text, file, XML_GetCurrentByteIndex(scan.parser));
  const XML_Error error = XML_GetErrorCode(scan.parser);

  if (scan.has_doctype) {
    out.report(rules::syntax, place, "Oozie does not accept a DOCTYPE");
    return;
  }
  if (error == XML_ERROR_ABORTED) {
    out.report(rules::limit, place, fmt::format("elements nest more than {} deep", max_depth));
    return;
  }

  const bool is_cut_short = error == XML_ERROR_NO_ELEMENTS && !scan.open_tags.empty();
  diagnostics::Diagnostic& found =
      out.report(rules::syntax, place,
                 fmt::format("malformed XML: {}",
                             is_cut_short ? "the file ends too soon" : XML_ErrorString(error)));

  if (is_cut_short || error == XML_ERROR_TAG_MISMATCH) {
    found.note(point_at(text, file, scan.open_tags.back()), "this element is still open");
  } else if (error == XML_ERROR_INVALID_TOKEN) {
    found.help("write `&` as `&amp;` and `<` as `&lt;` in text, and keep `--` out of comments");
  }
}

}  // namespace

bool check_well_formed(std::string_view text, source::FileId file, diagnostics::Diagnostics& out) {
  const std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser(
      XML_ParserCreateNS("UTF-8", '\n'), XML_ParserFree);

  Scan scan{parser.get()};
  XML_SetUserData(parser.get(), &scan);
  XML_SetElementHandler(parser.get(), on_start, on_end);
  XML_SetStartDoctypeDeclHandler(parser.get(), on_doctype);

  if (XML_Parse(parser.get(), text.data(), static_cast<int>(text.size()), XML_TRUE) ==
      XML_STATUS_OK) {
    return true;
  }

  report_malformed(scan, text, file, out);
  return false;
}

}  // namespace pwc::frontend::oozie::xml
