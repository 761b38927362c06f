// Oozie reads an application or a file of datasets as UTF-8, whatever it declares, and replaces the
// bytes that are not. A `<configuration>` goes to an XML parser as bytes, so its declaration and
// its byte-order mark count.

#pragma once

#include <cstddef>
#include <optional>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/frontend/oozie/templates/filled_text.h"
#include "compiler/frontend/oozie/xml/element.h"
#include "compiler/project/settings.h"
#include "compiler/source/files.h"

namespace pwc::frontend::oozie::xml {

// The result is the text that Oozie would parse. If there is none, a finding says why.
std::optional<templates::FilledText> text_to_parse(const source::Files& files, source::FileId id,
                                                   diagnostics::Diagnostics& out);

// The value is one that the file gives to a job.
void check_replaced_bytes(const Text& value, const source::File& file,
                          diagnostics::Diagnostics& out);

// This does the same for all the values below an element.
void check_replaced_bytes(const Element& element, const source::File& file,
                          diagnostics::Diagnostics& out);

// `consequence` says what Oozie makes of the mark.
void report_byte_order_mark(source::FileId file, std::string consequence,
                            diagnostics::Diagnostics& out);

// The size is that of the workflow's file as it is deployed.
void check_length(const Element& workflow, std::size_t size, const project::Settings& settings,
                  diagnostics::Diagnostics& out);

}  // namespace pwc::frontend::oozie::xml
