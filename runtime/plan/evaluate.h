// These functions give the value of a time expression at one moment. A call that would take more
// than `max_evaluation_steps` throws el::EvaluationError.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/el/errors.h"
#include "runtime/plan/expression.h"

namespace pwc::plan {

// One operation is applied to operands that are known already. Variables have no such value.
std::int64_t apply(const Expressions& expressions, const Node& node, std::int64_t left,
                   std::int64_t right);

std::int64_t evaluate(const Expressions& expressions, NumberId number, const Moment& moment);

// `Item` takes these values in turn.
struct Items {
  std::int64_t first = 0;
  std::int64_t step = 1;
  std::int64_t count = 0;

  std::int64_t operator[](std::int64_t index) const { return first + index * step; }
};

Items evaluate(const Expressions& expressions, const Span& span, const Moment& moment);

void append_digits(std::string& out, std::int64_t value, int width, char pad);
void append_piece(std::string& out, const Expressions& expressions, const Piece& piece,
                  const Moment& moment);
void append_text(std::string& out, const Expressions& expressions, TextId text,
                 const Moment& moment);

std::string render(const Expressions& expressions, TextId text, const Moment& moment);
std::vector<std::string> render(const Expressions& expressions, const List& list,
                                const Moment& moment);

}  // namespace pwc::plan
