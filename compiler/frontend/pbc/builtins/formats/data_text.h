#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/frontend/pbc/builtins/files/marked_text.h"
#include "compiler/frontend/pbc/builtins/files/reading.h"
#include "compiler/frontend/pbc/builtins/text/strings.h"
#include "compiler/frontend/pbc/ruby/procs.h"

namespace pwc::frontend::pbc::formats {

using strings::Extent;

// A data text is a string that is about to be parsed, with where its bytes are written.
class DataText : public files::MarkedText {
 public:
  DataText(Machine& machine, const String& string, std::string_view special,
           const std::vector<plan::Piece>& opened = {});

  // The string is as it was read from a file, or rendered from one.
  bool is_from_file() const { return sources_ != nullptr; }

  bool is_rendered() const { return is_from_file() && sources_->is_rendered; }

  // The result is nowhere unless the text is from a file.
  source::Location place_of(Extent extent) const;

  source::Position position_of(std::size_t offset) const;

 private:
  const SourceMap* sources_ = nullptr;
};

// While a reading lives, the machine's place can be in the data. Whatever is then reported or made
// stands there, and a finding has a note at the call. No Ruby code may run meanwhile.
class Reading {
 public:
  Reading(Machine& machine, const DataText& text)
      : machine_(machine), text_(text), call_(machine.place), note_(machine, files::reading_lead) {}

  ~Reading() { machine_.place = call_; }

  Reading(const Reading&) = delete;
  Reading& operator=(const Reading&) = delete;

  void move_to(Extent extent);

  // If the text is not from a file, the message says where in it the reading is.
  diagnostics::Diagnostic finding(const diagnostics::Rule& rule, std::string message) const;

 private:
  Machine& machine_;
  const DataText& text_;
  source::Location call_;
  CallerNote note_;
  std::size_t offset_ = 0;
};

// The extent is that of the character at an offset, and is empty at the end of a line.
Extent character_at(std::string_view bytes, std::size_t offset);

}  // namespace pwc::frontend::pbc::formats
