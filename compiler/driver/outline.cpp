#include "compiler/driver/outline.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "compiler/frontend/oozie/outline.h"
#include "compiler/frontend/pbc/outline.h"
#include "compiler/frontend/workers.h"

namespace pwc::driver {
namespace {

bool is_oozie_file(const source::File& file) {
  return file.path.extension() == ".xml" || file.path.extension() == ".properties";
}

ir::Outline outline_of(const source::File& file) {
  if (is_oozie_file(file)) {
    return frontend::oozie::outline_of(file);
  }
  return may_be_ruby(file) ? frontend::pbc::outline_of(file) : ir::Outline();
}

}  // namespace

bool may_be_ruby(const source::File& file) {
  constexpr auto others = std::to_array<std::string_view>(
      {".toml", ".yaml", ".yml", ".json", ".csv", ".tsv", ".txt", ".sql", ".hql", ".sh", ".py"});
  return !is_oozie_file(file) && std::ranges::count(others, file.path.extension().native()) == 0;
}

std::vector<ir::Outline> outlines_of(const std::vector<const source::File*>& files) {
  std::vector<ir::Outline> outlines;

  frontend::Workers(std::min(files.size(), frontend::usable_cores()))
      .run(
          files.size(),
          [&](std::size_t index, const std::stop_token&) { return outline_of(*files[index]); },
          [&](std::size_t, ir::Outline& outline) {
            outlines.push_back(std::move(outline));
            return true;
          });
  return outlines;
}

ir::Expectation expectation_at(const source::File& file, std::uint32_t offset,
                               const project::Settings& settings) {
  if (is_oozie_file(file)) {
    return frontend::oozie::expectation_at(file, offset, settings);
  }
  return may_be_ruby(file) ? frontend::pbc::expectation_at(file, offset) : ir::Expectation();
}

}  // namespace pwc::driver
