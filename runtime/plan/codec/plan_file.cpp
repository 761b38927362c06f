#include "runtime/plan/codec/plan_file.h"

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "runtime/plan/codec/envelope.h"
#include "runtime/plan/limits.h"

namespace pwc::plan {
namespace {

// Reading stops once `enough` says so, since a path may name something huge or endless.
template <class Enough>
std::string read_until(const std::filesystem::path& path, Enough enough) {
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rbe"));
  if (!file) {
    throw PlanError(std::string("cannot read the plan: ") + std::strerror(errno));
  }

  std::string bytes;
  std::array<char, 1 << 16> block;
  do {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    if (std::ferror(file.get()) != 0) {
      throw PlanError(std::string("cannot read the plan: ") + std::strerror(errno));
    }
  } while (std::feof(file.get()) == 0 && !enough(bytes));
  return bytes;
}

}  // namespace

Plan read_plan(const std::filesystem::path& path) {
  return read_plan_file(path).plan;
}

PlanFile read_plan_file(const std::filesystem::path& path) {
  try {
    PlanFile file{read_until(path, [](std::string_view bytes) {
      return !bytes.starts_with(plan_magic) || bytes.size() > max_plan_bytes;
    })};
    file.plan = decode_plan(file.bytes);
    return file;
  } catch (const PlanError& error) {
    throw PlanError(path.string() + ": " + error.what());
  }
}

bool is_plan_file(const std::filesystem::path& path) {
  try {
    return read_until(path, [](std::string_view) { return true; }).starts_with(plan_magic);
  } catch (const PlanError&) {
    return false;
  }
}

}  // namespace pwc::plan
