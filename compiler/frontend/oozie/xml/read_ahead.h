#pragma once

#include <future>
#include <map>
#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

#include "compiler/frontend/oozie/xml/parse.h"
#include "compiler/source/files.h"

namespace pwc::frontend::oozie::xml {

// Parses on a second core the files that are going to be wanted. It reports nothing, so findings
// do not depend on how far it has got. The elements that it gives point into it.
class ReadAhead {
 public:
  ReadAhead(const source::Files& files, std::vector<source::FileId> wanted);

  // Nothing if the file has a fault, has not been reached or was not named: the caller parses it.
  std::optional<Element> take(source::FileId file);

 private:
  struct Slot {
    std::string_view text;

    std::mutex mutex;
    std::optional<Element> root;
    bool is_taken = false;
  };

  void parse_all(const std::vector<source::FileId>& wanted);

  Parser parser_;
  std::map<source::FileId, Slot> slots_;

  // Last, so that it is waited for before the rest goes.
  std::future<void> work_;
};

}  // namespace pwc::frontend::oozie::xml
