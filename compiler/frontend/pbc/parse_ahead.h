#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <mutex>
#include <string>
#include <vector>

#include "compiler/frontend/pbc/large_stack.h"
#include "compiler/frontend/pbc/syntax/parse.h"

namespace pwc::frontend::pbc {

// Parses on a second core while the caller evaluates. Evaluation itself stays on one, since all
// files share one store of expressions.
class ParseAhead {
 public:
  // The text must outlive this.
  struct Source {
    const std::string* text = nullptr;
    source::FileId file{};
  };

  explicit ParseAhead(std::vector<Source> sources);
  ~ParseAhead();

  ParseAhead(const ParseAhead&) = delete;
  ParseAhead& operator=(const ParseAhead&) = delete;

  // The result for each of the sources in turn.
  Parsed next();

 private:
  struct Result {
    Parsed parsed;
    std::size_t code_size = 0;
  };

  void parse_all(const std::vector<Source>& sources);
  bool hand_over(Result result);
  void close();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Result> ready_;
  std::size_t ready_size_ = 0;
  bool is_closed_ = false;

  // Last, so that it is joined before the rest goes.
  LargeStackThread parser_;
};

}  // namespace pwc::frontend::pbc
