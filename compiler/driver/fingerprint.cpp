#include "compiler/driver/fingerprint.h"

#include <filesystem>
#include <ranges>
#include <string>
#include <utility>

#include <xxhash.h>

namespace pwc::driver {
namespace {

// Abseil's hashes differ from one process to the next.
class Hasher {
 public:
  std::uint64_t hash_of(const auto&... values) {
    (add(values), ...);
    return hash_;
  }

 private:
  void add(std::uint64_t number) { hash_ = XXH3_64bits_withSeed(&number, sizeof number, hash_); }

  void add(const std::string& text) {
    hash_ = XXH3_64bits_withSeed(text.data(), text.size(), hash_);
  }

  void add(const std::filesystem::path& path) { add(path.native()); }

  void add(source::Location place) {
    hash_of(static_cast<std::uint64_t>(place.file), place.begin, place.end);
  }

  void add(const std::shared_ptr<const source::File>& file) { hash_of(file->path, file->text); }

  void add(const project::SourceMapping& mapping) { hash_of(mapping.prefix, mapping.folder); }

  void add(const project::Input& input) { hash_of(input.path, input.is_named); }

  template <class First, class Second>
  void add(const std::pair<First, Second>& pair) {
    hash_of(pair.first, pair.second);
  }

  void add(const std::ranges::sized_range auto& items) {
    add(items.size());
    for (const auto& item : items) {
      add(item);
    }
  }

  std::uint64_t hash_ = 0;
};

}  // namespace

std::uint64_t fingerprint_of_settings(const project::Request& request, const Compilation& opened,
                                      const Options& options) {
  const project::Project& project = opened.project;

  return Hasher().hash_of(opened.files.all(), request.properties, project.settings.sources,
                          project.settings.root, project.inputs.search_folders,
                          std::filesystem::current_path(), options.keeps_oozie_sources,
                          options.keeps_symbols, options.keeps_survey, request.is_only_checked);
}

std::uint64_t with_secrets(std::uint64_t fingerprint, const secrets::Learnt& learnt) {
  return Hasher().hash_of(fingerprint, learnt.properties.places, learnt.properties.names,
                          learnt.left_out);
}

std::uint64_t with_inputs(std::uint64_t fingerprint, const project::Inputs& inputs) {
  return Hasher().hash_of(fingerprint, inputs.files, inputs.listed);
}

}  // namespace pwc::driver
